package transformer

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// average returns the mean of the values at the selected keys.
func (x *extractor) average(s *selection, values []quantity) quantity {
	var selected total
	for j, value := range values {
		x.add(&selected, x.dot(s.chosen[j:j+1], []quantity{value}), exactly(one))
	}
	sum := selected.quantity()
	switch _, simple := sharedVariable(append([]quantity{sum}, s.chosen...)...); {
	case s.fixed():
		return x.plus(quantity{}, s.count.constant.inverse(), sum)
	case simple || len(sum.terms) == 0:
		return x.apply(sum, x.mustTable(s.count, "the number of selected keys"), func(sum, count fraction) fraction {
			if count.sign() <= 0 {
				return sum // a state that never occurs
			}
			return sum.mul(count.inverse())
		})
	default:
		means := x.possibleMeans(s, values)
		v := x.ordered(len(means), func(state int) circuit.Wire {
			return x.nonNegative(x.plus(sum, means[state].neg(), s.count))
		})
		v.mean = &quotient{sum, s, means}
		return lookup(v, slices.Clone(means), nil)
	}
}

// A quotient says that a variable's state s means sum / selection.count = values[s].
type quotient struct {
	sum       quantity
	selection *selection
	values    []fraction
}

// timesCount multiplies q by the number of keys that a head selects, if q is linear
// in that head's means. The product has the sign of q and no division in it. So two
// means are compared by their sums, with small weights and no list of fractions.
func (x *extractor) timesCount(q quantity) (quantity, bool) {
	var product total
	first, offset := q.terms[0].variable.mean, q.constant
	for _, t := range q.terms {
		mean := t.variable.mean
		if mean == nil || mean.selection != first.selection {
			return q, false
		}
		slope := t.table[1].mul(mean.values[1].sub(mean.values[0]).inverse())
		x.spend(len(t.table) * slope.cost())
		for s, value := range mean.values {
			if !t.table[s].equal(slope.mul(value.sub(mean.values[0]))) {
				return q, false
			}
		}
		x.add(&product, mean.sum, exactly(slope))
		offset = offset.sub(slope.mul(mean.values[0]))
	}
	x.add(&product, first.selection.count, exactly(offset))
	return product.quantity(), true
}

// A role says whether a key is selected in some class of inputs.
type role byte

const (
	never role = iota
	sometimes
	always
)

// cases splits the inputs into classes, and returns the role of every key in each.
// The split is by state if one variable decides the selection, and else by the highest score.
func (x *extractor) cases(s *selection) [][]role {
	if v, ok := sharedVariable(s.chosen...); ok {
		x.spend(states(v) * len(s.chosen))
		return tabulate(states(v), func(state int) []role {
			return tabulate(len(s.chosen), func(j int) role {
				if s.chosen[j].at(state) == one {
					return always
				}
				return never
			})
		})
	}
	return tabulate(len(s.levels), func(level int) []role {
		x.spend(len(s.scores) * s.levels[level].cost())
		return tabulate(len(s.scores), func(j int) role {
			switch rank, found := slices.BinarySearchFunc(s.attained[j], s.levels[level], fraction.compare); {
			case !found:
				return never
			case rank == 0:
				return always
			}
			return sometimes
		})
	})
}

// possibleMeans returns, in order, every value that the mean can have, and perhaps more.
func (x *extractor) possibleMeans(s *selection, values []quantity) []fraction {
	options := tabulate(len(values), func(j int) []fraction {
		if s.chosen[j].isZero() {
			return nil
		}
		options := x.values(values[j], maxStates)
		if options == nil {
			x.failTooMany("a value")
		}
		return options
	})
	var means []fraction
	for _, roles := range x.cases(s) {
		var key []byte
		for j, r := range roles {
			if r == never {
				continue
			}
			for _, option := range options[j] {
				key = option.appendKey(append(key, byte(r)))
			}
			key = append(key, byte(never))
		}
		if _, known := x.means[string(key)]; !known {
			x.means[string(key)] = x.meansInCase(roles, options)
		}
		means = append(means, x.means[string(key)]...)
		x.spend(len(key) + cellSteps*len(x.means[string(key)]))
	}
	if means = distinct(means); len(means) > maxStates {
		x.failTooMany("a mean")
	}
	return means
}

func (x *extractor) meansInCase(roles []role, options [][]fraction) []fraction {
	sums := [][]fraction{{zero}} // by the number of keys selected so far
	for j, r := range roles {
		if r == never {
			continue
		}
		next := make([][]fraction, len(sums)+1)
		for count, before := range sums {
			if next[count+1] = x.sumset(before, options[j]); len(next[count+1]) > maxStates {
				x.failTooMany("a mean")
			}
			if r == sometimes {
				next[count] = distinct(append(next[count], before...))
			}
		}
		sums = next
	}
	var means []fraction
	for count := 1; count < len(sums); count++ {
		for _, sum := range sums[count] {
			means = append(means, sum.mul(whole(count).inverse()))
		}
	}
	return distinct(means)
}
