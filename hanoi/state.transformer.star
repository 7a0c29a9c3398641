# The peg of every disk after a given step, by the paper's RASP program with its
# formula repaired. The input is n, start, target, step, and n + 1 blanks. Disk d
# is answered at position 4 + d, and the first five positions have no value.
#
# The step is one token, so the vocabulary and the width grow as 2^n.

def vocab(n):
    return list(range(max(pow(2, n), 3))) + ["_"]

def input_length(n):
    return n + 5

def number_at(position):
    """Copies one token to every position, or None if it is a blank."""
    there = rasp.Select(rasp.indices, rasp.indices, lambda key, query: key == position)
    return rasp.Map(lambda token: None if token == "_" else token, rasp.Aggregate(there, rasp.tokens))

def program(n, printed = 0):
    disks, start = number_at(0).named("disks"), number_at(1).named("start")
    target, step = number_at(2).named("target"), number_at(3).named("step")
    disk = rasp.Map(lambda index: index - 4 if index > 4 else None, rasp.indices).named("disk")

    # Disk d has moved step / 2^d times, rounded half up, and always the same way round.
    turns = rasp.SequenceMap(lambda step, d: ((step >> (d - 1)) + 1) // 2 % 3, step, disk).named("turns")
    way = rasp.SequenceMap(lambda disks, d: (disks - d) % 2 + 1, disks, disk).named("way")
    distance = (target % 3 - start % 3).named("distance") % 3
    travel = (turns * distance).named("travel") % 3

    if printed:
        # The listing adds the start peg before it multiplies.
        return (travel * ((way + start % 3) % 3)).named("peg") % 3
    return ((travel * way) % 3 + start % 3).named("peg") % 3
