# Move i as a transformer, compiled from a RASP program. The tokens are the bits
# of i, least significant first, and every position answers S, s, J or j.
#
# Attention reads each half of the bits as a number of about n values. One MLP then
# looks the move up. It is a table over the two halves, so its
# width grows as n squared.

vocab = [0, 1]

def input_length(n):
    bits = 1
    while 1 << bits <= n * n + 2 * n:
        bits += 1
    return bits

def number(first, bits):
    """Returns, at every position, the number that so many tokens from the first spell."""
    inside = lambda place: first <= place and place < first + bits
    worth = rasp.SequenceMap(lambda bit, place: bit << (place - first) if inside(place) else 0, rasp.tokens, rasp.indices)
    window = rasp.Select(rasp.indices, rasp.indices, lambda key, query: inside(key))
    mean = rasp.numerical(rasp.Aggregate(window, rasp.numerical(worth.named("worth")), default = 0)).named("mean_worth")
    return rasp.Map(lambda x: min(round(x * bits), (1 << bits) - 1), mean)

def moves(n):
    """Lists the moves, run by run. The first n runs end with a slide, and the last n start with one."""
    letters = []
    for run in range(1, 2 * n + 2):
        slide, jump = ("S", "J") if run % 2 == 1 else ("s", "j")
        if run <= n:
            letters += [jump] * (run - 1) + [slide]
        elif run == n + 1:
            letters += [jump] * n
        else:
            letters += [slide] + [jump] * (2 * n + 1 - run)
    return letters

def program(n):
    low_bits = input_length(n) // 2
    low, high = number(0, low_bits), number(low_bits, input_length(n) - low_bits)
    letters = moves(n)

    def move(high, low):
        i = (high << low_bits) + low
        return letters[i - 1] if 1 <= i and i <= len(letters) else None

    return rasp.SequenceMap(move, high, low).named("move")
