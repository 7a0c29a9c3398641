# Move i as a transformer, compiled from a RASP program. The tokens are the n bits
# of i, least significant first, and every position answers (disk, src, dst).
#
# Three counts are all that it needs: the trailing zeros of i give the disk, and
# the ones at even and at odd places give i modulo 3.

vocab = [0, 1]

def count(flags):
    """Returns, at every position, the number of positions whose flag is set."""
    return rasp.SelectorWidth(rasp.Select(flags, flags, lambda key, query: key))

def ones_at(parity):
    flags = rasp.SequenceMap(lambda bit, place: bit == 1 and place % 2 == parity, rasp.tokens, rasp.indices)
    return count(flags.named("one_at_parity_%d" % parity))

def program(n, target = 2):
    if target not in (1, 2):
        fail("target must be 1 or 2, not", target)

    # 2 is -1 modulo 3. Reducing each count first keeps the table at 3 by 3.
    even, odd = ones_at(0).named("even_ones") % 3, ones_at(1).named("odd_ones") % 3
    rest = rasp.SequenceMap(lambda e, o: (e - o) % 3, even, odd).named("rest")

    # A clear bit stands at place n, so that no position counts it.
    place = rasp.SequenceMap(lambda bit, index: index if bit == 1 else n, rasp.tokens, rasp.indices).named("place")
    ones_so_far = rasp.SelectorWidth(rasp.Select(place, rasp.indices, rasp.Comparison.LEQ)).named("ones_so_far")
    zeros = count(rasp.Map(lambda ones: ones == 0, ones_so_far)).named("trailing_zeros")

    # -1 swaps pegs 1 and 2.
    mirror = 1 if (n + target) % 2 == 1 else -1

    def move(zeros, rest):
        if zeros == n:
            return None  # i = 0 is not a move
        lowest_bit = 1 + zeros % 2  # modulo 3
        return (zeros + 1, mirror * (rest - lowest_bit) % 3, mirror * (rest + lowest_bit) % 3)

    return rasp.SequenceMap(move, zeros, rest).named("move")
