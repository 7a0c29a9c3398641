package sat

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tczero/tczero/sat/internal/aig"
	"github.com/tczero/tczero/sat/internal/bdd"
)

// Counters, automata and adders have small decision diagrams under the right order of
// the inputs, however they are built, even where the two sides have no inner signal in
// common for sweeping to find. No order is right for everything, so a few are tried
// side by side, and the one that has come furthest gets most of the work.

// maxDiagramNodes bounds the nodes of all the attempts together, to about 1.5 GiB.
const maxDiagramNodes = 60 << 20

// diagram is the BDD engine. It gives up after so many steps.
func (p *prover) diagram(ctx context.Context, t *task, steps float64) (assignment, error) {
	done := p.start(string(BDD))
	s := newSchedule(t)
	var attempts []*attempt
	for _, order := range candidateOrders(t) {
		attempts = append(attempts, newAttempt(s, order))
	}
	spent, furthest := int64(0), 0
	defer func() { done(fmt.Sprintf("%d steps; reached %d of %d nodes", spent, furthest, len(s.operations))) }()
	for turn := int64(1 << 13); len(attempts) > 0 && float64(spent) < steps; turn += min(turn/2, 1<<22) {
		for k, a := range attempts {
			room := maxDiagramNodes
			for _, other := range attempts[:k] {
				room -= other.manager.Len()
			}
			share := turn
			if k > 0 {
				share, room = turn/8, room/8
			}
			spent += a.advance(ctx, share, room)
			if furthest = max(furthest, a.next); a.found != nil || a.next == len(s.operations) {
				return a.found, nil
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		attempts = slices.DeleteFunc(attempts, func(a *attempt) bool { return a.full })
		slices.SortStableFunc(attempts, func(a, b *attempt) int { return b.next - a.next })
	}
	return nil, fmt.Errorf("%w: its decision diagrams outgrow memory", errGaveUp)
}

// A schedule lists the operations that compute the domain and then the goals.
type schedule struct {
	*task
	operations []operation
	lastUse    []int32 // by node: the last operation that reads it
}

// An operation gives a node the function "then if test, else otherwise". With node 0
// it is the conjunction of the domain and a goal, which has to be empty.
type operation struct {
	node                  int
	test, then, otherwise aig.Lit
}

func newSchedule(t *task) *schedule {
	s := &schedule{task: t, lastUse: make([]int32, t.graph.Len())}
	needed := make([]bool, t.graph.Len())
	add := func(op operation) {
		s.operations = append(s.operations, op)
		needed[op.test.Node()], needed[op.then.Node()], needed[op.otherwise.Node()] = true, true, true
	}
	goals := t.goals
	for node := t.graph.Len() - 1; node >= 0; node-- {
		for len(goals) > 0 && max(goals[len(goals)-1].Node(), t.domain.Node()) >= node {
			add(operation{test: t.domain, then: goals[len(goals)-1]})
			goals = goals[:len(goals)-1]
		}
		if !needed[node] || !t.graph.IsAnd(node) {
			continue
		}
		if test, then, otherwise, ok := t.graph.AsMux(node); ok {
			add(operation{node, test, then, otherwise})
		} else {
			x, y := t.graph.Operands(node)
			add(operation{node: node, test: x, then: y})
		}
	}
	slices.Reverse(s.operations)
	for k, op := range s.operations {
		s.lastUse[op.test.Node()], s.lastUse[op.then.Node()], s.lastUse[op.otherwise.Node()] = int32(k), int32(k), int32(k)
	}
	return s
}

// An attempt runs a schedule under one order of the digits. A digit is a binary
// number in the diagrams, and numbers beyond its radix stand for its last value.
type attempt struct {
	*schedule
	manager   *bdd.Manager
	levels    []int     // by digit: the level of its top bit
	functions []bdd.Ref // by node
	next      int       // the first operation not done
	collectAt int
	stuckAt   int // the last operation that ran out of room
	full      bool
	found     assignment
}

func digitBits(radix int) int { return bits.Len(uint(radix - 1)) }

func newAttempt(s *schedule, order []int) *attempt {
	a := &attempt{
		schedule: s, manager: bdd.New(), levels: make([]int, len(order)),
		functions: make([]bdd.Ref, s.graph.Len()), collectAt: 1 << 17, stuckAt: -1,
	}
	level := 0
	for _, digit := range order {
		a.levels[digit] = level
		level += digitBits(s.radices[digit])
	}
	a.manager.Allow(func() int64 { return 1 << 10 })
	input := 0
	for digit, radix := range s.radices {
		for value := 1; value < radix; value++ {
			a.functions[s.graph.Input(input).Node()] = a.atLeast(digit, value)
			input++
		}
	}
	return a
}

func (a *attempt) atLeast(digit, value int) bdd.Ref {
	width := digitBits(a.radices[digit])
	result := bdd.True
	for place := range width {
		bit := a.manager.Variable(a.levels[digit] + width - 1 - place)
		if value>>place&1 == 1 {
			result = a.manager.Ite(bit, result, bdd.False)
		} else {
			result = a.manager.Ite(bit, bdd.True, result)
		}
	}
	return result
}

func (a *attempt) function(l aig.Lit) bdd.Ref { return a.functions[l.Node()].NotIf(l.Negated()) }

// advance works for about so many steps, in room for so many nodes, and returns the steps spent.
func (a *attempt) advance(ctx context.Context, steps int64, room int) (spent int64) {
	const grant = 1 << 10
	a.manager.Allow(func() int64 {
		if spent >= steps || a.manager.Len() > room || ctx.Err() != nil {
			return 0
		}
		spent += grant
		return grant
	})
	for ; a.next < len(a.operations) && a.found == nil; a.next++ {
		if a.manager.Len() > a.collectAt {
			a.collect()
		}
		op := a.operations[a.next]
		result := a.manager.Ite(a.function(op.test), a.function(op.then), a.function(op.otherwise))
		switch {
		case a.manager.Exhausted():
			if a.manager.Len() > room {
				a.collect()
				a.full = a.manager.Len() > room/2 || a.stuckAt == a.next
				a.stuckAt = a.next
			}
			return spent
		case op.node != 0:
			a.functions[op.node] = result
		case result != bdd.False:
			a.found = a.decodeLevels(a.manager.Witness(result))
		}
	}
	return spent
}

func (a *attempt) collect() {
	for node, last := range a.lastUse {
		if int(last) < a.next {
			a.functions[node] = bdd.False
		}
	}
	a.manager.Collect(a.functions)
	a.collectAt = max(a.collectAt, 2*a.manager.Len(), 2*len(a.functions))
}

func (a *attempt) decodeLevels(set []int) assignment {
	found := make(assignment, len(a.radices))
	for digit, radix := range a.radices {
		for k := range digitBits(radix) {
			found[digit] *= 2
			if _, ok := slices.BinarySearch(set, a.levels[digit]+k); ok {
				found[digit]++
			}
		}
		found[digit] = min(found[digit], radix-1)
	}
	return found
}
