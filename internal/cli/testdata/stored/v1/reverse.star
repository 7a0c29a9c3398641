# The input, reversed.

vocab = ["a", "b", "c"]

def program(n):
    mirror = (rasp.length - rasp.indices - 1).named("mirror")
    opposite = rasp.Select(rasp.indices, mirror, rasp.Comparison.EQ)
    return rasp.Aggregate(opposite, rasp.tokens).named("reversed")
