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
	var attempts []*attempt
	for _, order := range candidateOrders(t) {
		attempts = append(attempts, newAttempt(t, order))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	spent, furthest, total := int64(0), 0, len(attempts[0].operations)
	defer func() { done(fmt.Sprintf("%d steps; reached %d of %d operations", spent, furthest, total)) }()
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
			if furthest = max(furthest, a.next); a.found != nil || a.next == len(a.operations) {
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

// An attempt runs a schedule under one order of the digits. A digit is a binary
// number in the diagrams, and numbers beyond its radix stand for its last value.
type attempt struct {
	*schedule
	manager   *bdd.Manager
	levels    []int // by digit: the level of its top bit
	registers []bdd.Ref
	next      int // the first operation not done
	collectAt int
	stuckAt   int // the last operation that ran out of room
	full      bool
	found     assignment
}

func digitBits(radix int) int { return bits.Len(uint(radix - 1)) }

func newAttempt(t *task, order []int) *attempt {
	a := &attempt{manager: bdd.New(), levels: make([]int, len(order)), collectAt: 1 << 15, stuckAt: -1}
	level := 0
	for _, digit := range order {
		a.levels[digit] = level
		level += digitBits(t.radices[digit])
	}
	a.manager.Allow(func() int64 { return 1 << 10 })
	a.registers = []bdd.Ref{bdd.False}
	var ranks []int
	for digit, radix := range t.radices {
		for value := 1; value < radix; value++ {
			a.registers = append(a.registers, a.atLeast(a.levels[digit], digitBits(radix), value))
			ranks = append(ranks, a.levels[digit])
		}
	}
	a.schedule = newSchedule(t, ranks)
	a.registers = append(a.registers, make([]bdd.Ref, a.registerCount-len(a.registers))...)
	return a
}

// atLeast compares with value the number whose bits, top first, start at level.
func (a *attempt) atLeast(level, width, value int) bdd.Ref {
	result := bdd.True
	for place := range width {
		bit := a.manager.Variable(level + width - 1 - place)
		if value>>place&1 == 1 {
			result = a.manager.Ite(bit, result, bdd.False)
		} else {
			result = a.manager.Ite(bit, bdd.True, result)
		}
	}
	return result
}

func (a *attempt) function(l aig.Lit) bdd.Ref { return a.registers[l.Node()].NotIf(l.Negated()) }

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
		result := a.manager.Ite(a.function(op.operands[0]), a.function(op.operands[1]), a.function(op.operands[2]))
		switch {
		case a.manager.Exhausted():
			if a.manager.Len() > room {
				a.collect()
				a.full = a.manager.Len() > room/2 || a.stuckAt == a.next
				a.stuckAt = a.next
			}
			return spent
		case op.target == 0 && result != bdd.False:
			a.found = a.decodeLevels(a.manager.Witness(result))
		}
		for k, operand := range op.operands {
			if op.lastUse[k] {
				a.registers[operand.Node()] = bdd.False
			}
		}
		a.registers[op.target] = result
	}
	return spent
}

func (a *attempt) collect() {
	a.manager.Collect(a.registers)
	a.collectAt = max(a.collectAt, 3*a.manager.Len(), len(a.registers))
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
