# The project's own claims. "tczero check" decides them, and so does CI.
#
# The executable holds this file and examples/, so a claim names only built-ins and
# files in examples/. Ranges are kept short enough for the whole to take well under a minute.
version: 1
claims:
  # Towers of Hanoi

  - name: Hanoi's closed form equals the recursion
    equivalent: [hanoi.move, hanoi.recursive]
    n: 1..64, 128..1024*2

  - name: Hanoi's closed form equals the recursion, towards peg 1
    equivalent: ["hanoi.move:target=1", "hanoi.recursive:target=1"]
    n: 1..32

  - name: Hanoi's closed form equals the Go solver's moves
    equivalent: [hanoi.move, hanoi.trace]
    n: 1..12

  - name: Hanoi's closed form equals the Go solver's moves, towards peg 1
    equivalent: ["hanoi.move:target=1", "hanoi.trace:target=1"]
    n: 1..12

  - name: Hanoi's closed form is uniform, with depth 3 and linear size
    family: hanoi.move
    n: 1..64, 128..1024*2
    at_most: {depth: 3, gates: 3*n + 20}
    uniform: true
    polynomial_in_input: true

  - name: Algorithm 1 is wrong as printed
    different: [hanoi.move.printed, "hanoi.recursive:target=1"]
    n: 2

  # Checker jumping

  - name: The checkers move equals the backtracking solver's
    equivalent: [checkers.move, checkers.recursive]
    n: 1..32, 64, 200

  - name: The checkers move is uniform, with depth 2 and linear size
    family: checkers.move
    n: 1..64, 128, 256
    at_most: {depth: 2, gates: 6*n + 10}
    uniform: true

  - name: Comparing prefix sums equals counting down
    equivalent: [checkers.prefix, checkers.scan]
    n: 1..4

  - name: The prefix-sum circuit is uniform, with depth 4
    family: checkers.prefix
    n: 1..32
    at_most: {depth: 4}
    uniform: true
    polynomial_in_input: true

  # Transformers

  - name: The 8-disk transformer makes the right move
    equivalent: [hanoi.move, "examples/hanoi_move_n8.safetensors:bits=i,fields=disk+src+dst"]
    n: 8

  - name: With one weight changed, the 8-disk transformer is caught
    different: [hanoi.move, "examples/hanoi_move_n8_fault_weight.safetensors:bits=i,fields=disk+src+dst"]
    n: 8
