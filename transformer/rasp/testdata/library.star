# Well-known RASP programs. A test adds vocab and program, and compares each with what Tracr recorded.

def equals(sequence, wanted):
    return rasp.Map(lambda value: value == wanted, sequence)

def by_index(test):
    return rasp.Select(rasp.indices, rasp.indices, test)

def share(flags, test):
    return rasp.numerical(rasp.Aggregate(by_index(test), rasp.numerical(flags), default = 0))

def back(sequence, places):
    return rasp.Aggregate(by_index(lambda key, query: key + places == query), sequence)

def hist(n):
    return rasp.SelectorWidth(rasp.Select(rasp.tokens, rasp.tokens, rasp.Comparison.EQ))

def length(n):
    return rasp.length

def reverse(n):
    return rasp.Aggregate(rasp.Select(rasp.indices, rasp.length - 1 - rasp.indices, rasp.Comparison.EQ), rasp.tokens)

def sort(n):
    key = rasp.tokens + rasp.indices / n
    rank = rasp.SelectorWidth(rasp.Select(key, key, rasp.Comparison.LT))
    return rasp.Aggregate(rasp.Select(rank, rasp.indices, rasp.Comparison.EQ), rasp.tokens)

def frac_prevs(n):
    return share(equals(rasp.tokens, "x"), rasp.Comparison.LEQ)

def frac_before_empty(n):
    return share(equals(rasp.tokens, "x"), rasp.Comparison.LT)

def shift_empty(n):
    return back(rasp.tokens, 2)

def detect_pattern(n):
    return back(equals(rasp.tokens, "a"), 2) & back(equals(rasp.tokens, "b"), 1) & equals(rasp.tokens, "c")

def balanced(pair):
    opened, closed = [share(equals(rasp.tokens, bracket), rasp.Comparison.LEQ) for bracket in pair]
    depth = rasp.numerical(rasp.LinearSequenceMap(opened, closed, 1, -1))
    dips = share(rasp.Map(lambda x: x < 0, depth), rasp.Comparison.TRUE)
    last = rasp.Select(rasp.indices, rasp.length - 1, rasp.Comparison.EQ)
    return ~dips & rasp.Aggregate(last, equals(depth, 0))

def shuffle_dyck1(n):
    return balanced(["(", ")"])

def shuffle_dyck(n):
    return balanced(["(", ")"]) & balanced(["{", "}"])
