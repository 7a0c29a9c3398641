package sat

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// SAT sweeping (Kuehlmann and others, 2002) rebuilds a graph from the inputs up. Where
// simulation suggests that a node equals an earlier one, a small query proves it and
// the two become one, so later queries stay small; or it gives an input that tells
// them apart, and that splits other false candidates too. Here equalities need hold
// only within the domain.
//
// gini has no conflict limit, so effort is measured in time. Each round sweeps with a
// limit on each query, then tries the goals directly, and the next is more patient.

// A sweeper holds what lasts from round to round.
type sweeper struct {
	tuning
	random *rand.Rand
	blocks [][]uint64 // inputs worth simulating, 64 to a block
	counts struct{ rounds, byWindow, bySolver, refuted, undecided int }
}

// solve is the SAT engine.
func (p *prover) solve(ctx context.Context, q problem, t *task) (_ assignment, err error) {
	const largestToImitate = 1 << 20 // nodes, each of which gets a signature of 128 bytes
	if t.hasCounts && t.graph.Len() <= largestToImitate && !p.opts.tuning.noImitation {
		if t, err = p.encode(ctx, q, t.graph); err != nil {
			return nil, err
		}
	}
	s := &sweeper{tuning: p.opts.tuning, random: rand.New(rand.NewPCG(3, 4))}
	done := p.start(string(SAT))
	defer func() {
		done(fmt.Sprintf("%d rounds; merged %d by truth table and %d by gini; %d candidates refuted, %d left open",
			s.counts.rounds, s.counts.byWindow, s.counts.bySolver, s.counts.refuted, s.counts.undecided))
	}()
	if inhabited := s.seed(ctx, t); !inhabited {
		return nil, ctx.Err()
	}
	for patience := 10 * time.Millisecond; len(t.goals) > 0 && ctx.Err() == nil; patience *= 4 {
		s.counts.rounds++
		started, size := time.Now(), t.graph.Len()
		var found assignment
		if !s.noSweeping {
			t, found = s.sweep(ctx, t, patience)
		}
		share := time.Since(started)
		if t.graph.Len() < size-size/50 {
			share /= 4 // sweeping still pays, so get back to it soon
		}
		if found == nil && ctx.Err() == nil {
			t, found = s.attack(ctx, t, max(10*patience, share))
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, ctx.Err()
}

// seed makes the first blocks of inputs. It reports false if there is no input in the domain, or ctx ended.
func (s *sweeper) seed(ctx context.Context, t *task) bool {
	oracle := newSolver(t.graph)
	if oracle.solve(ctx, forever, t.domain) != satisfiable {
		return false
	}
	s.blocks = append(s.blocks, s.neighbours(oracle))
	source := newSampler(t.radices)
	// Drawing a block costs about 64 times as much for an input as simulating it does for a node.
	for range min(64, 4+t.graph.Len()/(4*t.graph.Inputs()+1)) {
		if !s.noSampling && ctx.Err() == nil {
			s.blocks = append(s.blocks, t.randomInputs(source))
		}
	}
	return true
}

// neighbours returns a block with the solver's model in lane 0, and in each other
// lane the same with one input flipped. Inputs that it did not choose are random.
func (s *sweeper) neighbours(oracle *solver) []uint64 {
	inputs := make([]uint64, oracle.graph.Inputs())
	var chosen []int
	for k := range inputs {
		value, ok := oracle.input(k)
		switch {
		case !ok:
			inputs[k] = s.random.Uint64()
			continue
		case value:
			inputs[k] = math.MaxUint64
		}
		chosen = append(chosen, k)
	}
	for lane := 1; lane < 64 && chosen != nil; lane++ {
		inputs[chosen[s.random.IntN(len(chosen))]] ^= 1 << lane
	}
	return inputs
}
