package transformer

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// A variable is a function of the input with finitely many states, numbered from
// 0. It is in exactly one state on each input; some states may never occur.
//
// It has no gates of its own. They are built when something asks whether it is
// in a set of states, so the circuit holds only the distinctions that it needs.
type variable struct {
	id, size int
	build    func(set stateSet) circuit.Wire
	atLeast  func(state int) circuit.Wire // for state >= 1; nil unless the states are ordered
	mean     *quotient                    // set if the states are the values of a mean
	wires    map[string]circuit.Wire      // by set
}

// A stateSet has a 1 for each state in it and a 0 for each other.
type stateSet []byte

func statesWhere(size int, in func(state int) bool) stateSet {
	set := make(stateSet, size)
	for state := range set {
		if in(state) {
			set[state] = 1
		}
	}
	return set
}

func (s stateSet) members() (states []int) {
	for state, in := range s {
		if in == 1 {
			states = append(states, state)
		}
	}
	return states
}

func (x *extractor) newVariable(size int, build func(stateSet) circuit.Wire) *variable {
	x.variables++
	return &variable{id: x.variables, size: size, build: build}
}

// within returns a wire that is 1 when v is in the set.
func (x *extractor) within(v *variable, set stateSet) circuit.Wire {
	x.spend(v.size)
	switch count := len(set.members()); {
	case count == 0:
		return circuit.False
	case 2*count > v.size || 2*count == v.size && set[0] == 1:
		return x.within(v, statesWhere(v.size, func(s int) bool { return set[s] == 0 })).Not()
	}
	wire, ok := v.wires[string(set)]
	if !ok {
		if v.wires == nil {
			v.wires = map[string]circuit.Wire{}
		}
		wire = v.build(set)
		v.wires[string(set)] = wire
	}
	return wire
}

// oneHot returns the variable whose state is the wire that is 1.
func (x *extractor) oneHot(wires ...circuit.Wire) *variable {
	return x.newVariable(len(wires), func(set stateSet) circuit.Wire {
		var chosen []circuit.Wire
		for _, state := range set.members() {
			chosen = append(chosen, wires[state])
		}
		return x.builder.Or(chosen...)
	})
}

// ordered returns a variable given by the tests "the state is at least s". A set
// of states is one gate that adds up the tests at the ends of its runs.
func (x *extractor) ordered(size int, atLeast func(state int) circuit.Wire) *variable {
	tests := map[int]circuit.Wire{}
	v := x.newVariable(size, nil)
	v.atLeast = func(state int) circuit.Wire {
		if _, ok := tests[state]; !ok {
			tests[state] = atLeast(state)
		}
		return tests[state]
	}
	v.build = func(set stateSet) circuit.Wire {
		var sum circuit.Sum
		for state := 1; state < size; state++ {
			if step := int(set[state]) - int(set[state-1]); step != 0 {
				sum.Add(v.atLeast(state), circuit.NewInt(step))
			}
		}
		return x.builder.AtLeast(&sum, circuit.NewInt(1-int(set[0])))
	}
	return v
}

// A grid is the joint states of up to two variables. Row s*width+t stands for
// the first in state s and the second in state t. A nil variable has one state.
type grid struct{ first, second *variable }

func states(v *variable) int {
	if v == nil {
		return 1
	}
	return v.size
}

func (g grid) width() int { return states(g.second) }
func (g grid) rows() int  { return states(g.first) * g.width() }

// state returns the state of v in a row, or false if v is not in the grid.
func (g grid) state(v *variable, row int) (int, bool) {
	switch v {
	case g.first:
		return row / g.width(), true
	case g.second:
		return row % g.width(), true
	}
	return 0, false
}

// A junction is a variable made from a grid by merging its rows into states.
type junction struct {
	states   []int32 // by row
	variable *variable
}

// join takes a class in 0..classes-1 for each row of a grid. It returns a variable
// that determines the class, and the class of each of its states. The variable is
// nil if there is one class.
func (x *extractor) join(g grid, class []int32, classes int) (*variable, []int32) {
	width, byFirst, bySecond := g.width(), true, true
	for row, c := range class {
		byFirst = byFirst && c == class[row-row%width]
		bySecond = bySecond && c == class[row%width]
	}
	switch {
	case byFirst && bySecond:
		return nil, class[:1]
	case bySecond:
		return g.second, class[:width]
	case byFirst:
		return g.first, tabulate(g.first.size, func(s int) int32 { return class[s*width] })
	}
	identity := tabulate(classes, func(c int) int32 { return int32(c) })
	for _, known := range x.junctions[g] {
		if x.spend(1); slices.Equal(known.states, class) {
			return known.variable, identity
		}
	}
	v := x.newVariable(classes, func(set stateSet) circuit.Wire {
		return x.rectangles(g, statesWhere(len(class), func(row int) bool { return set[class[row]] == 1 }))
	})
	x.junctions[g] = append(x.junctions[g], junction{class, v})
	return v, identity
}

// rectangles returns a wire that is 1 in the given rows of a grid. It is an OR of
// ANDs, with one AND for all states of the first variable that ask the same of the second.
func (x *extractor) rectangles(g grid, rows stateSet) circuit.Wire {
	x.spend(len(rows))
	var seconds []stateSet
	firsts := map[string]stateSet{}
	for s := range g.first.size {
		second := rows[s*g.width() : (s+1)*g.width()]
		if !slices.Contains(second, 1) {
			continue
		}
		if firsts[string(second)] == nil {
			firsts[string(second)] = make(stateSet, g.first.size)
			seconds = append(seconds, second)
		}
		firsts[string(second)][s] = 1
	}
	return x.builder.Or(tabulate(len(seconds), func(k int) circuit.Wire {
		return x.builder.And(x.within(g.first, firsts[string(seconds[k])]), x.within(g.second, seconds[k]))
	})...)
}

// A classifier numbers distinct keys in the order in which it meets them.
type classifier map[string]int32

func (c classifier) classOf(key []byte) (class int32, isNew bool) {
	class, known := c[string(key)]
	if !known {
		class = int32(len(c))
		c[string(key)] = class
	}
	return class, !known
}

// tabulate returns f(0), ..., f(size-1).
func tabulate[T any](size int, f func(int) T) []T {
	table := make([]T, size)
	for k := range table {
		table[k] = f(k)
	}
	return table
}
