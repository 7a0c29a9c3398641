# "tczero check" decides these claims. Paths are relative to this file.
version: 1
claims:
  - name: The construction equals the recurrence
    equivalent: [parity.tc0, parity_scan.tc0]
    n: 1..32
    timeout: 1m

  - name: It is uniform, with depth 2 and linear size
    family: parity.tc0
    n: 1..64
    at_most: {depth: 2, gates: n + 1}
    uniform: true

  # Examples from another program catch a mistake that both circuits share.
  - name: It agrees with known answers
    family: parity.tc0
    examples: parity.jsonl
