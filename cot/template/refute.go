package template

import (
	"context"
	"slices"
)

// proofs remember which bits were proved to determine which goals. Any superset does too.
type proofs struct {
	// twin[t][bit] is the first bit that is the same wire after t symbols, or its
	// negation. Proofs are about these first bits, and so serve their twins.
	twin   [][]int
	byGoal map[goal][]set
	// byBit holds sets that determine a bit at every step, and then those for the answer.
	byBit [][]set
}

func newProofs(p *ports) *proofs {
	known := &proofs{byGoal: map[goal][]set{}, byBit: make([][]set, p.bits+1)}
	for _, row := range p.notes {
		first, twins := map[int]int{}, make([]int, len(row))
		for bit, wire := range row {
			if _, ok := first[wire.Node()]; !ok {
				first[wire.Node()] = bit
			}
			twins[bit] = first[wire.Node()]
		}
		known.twin = append(known.twin, twins)
	}
	known.twin = append(known.twin, []int{0}) // the answer
	return known
}

// firstTwins restates a question about the first twins.
func (p *proofs) firstTwins(g goal, kept set) (goal, set) {
	given := make(set, len(kept))
	for bit := range kept.all() {
		given.add(p.twin[g.step-1][bit])
	}
	return goal{g.step, p.twin[g.step][g.bit]}, given
}

// subsetOf returns one of the sets that lies within kept, or nil.
func subsetOf(sets []set, kept set) set {
	for _, s := range slices.Backward(sets) {
		if s.within(kept) {
			return s
		}
	}
	return nil
}

// support returns kept bits that are known to determine the goal, or nil.
func (p *proofs) support(g goal, kept set) set {
	first, given := p.firstTwins(g, kept)
	core := subsetOf(p.byGoal[first], given)
	if core == nil {
		return nil
	}
	support, missing := make(set, len(kept)), slices.Clone(core)
	take := func(bit int) {
		if twin := p.twin[g.step-1][bit]; missing.has(twin) {
			missing.remove(twin)
			support.add(bit)
		}
	}
	if kept.has(g.bit) {
		take(g.bit)
	}
	for bit := range kept.all() {
		take(bit)
	}
	return support
}

// goalsOf returns the goals that keeping a bit brings. Bit m stands for the answer.
func (s *Space) goalsOf(bit int) []goal {
	if bit == s.bits {
		return []goal{{step: s.last()}}
	}
	goals := make([]goal, s.last()-1)
	for k := range goals {
		goals[k] = goal{k + 1, bit}
	}
	return goals
}

// refute returns two runs that the choice confuses, or nil once it is proved sufficient.
func (s *Space) refute(ctx context.Context, kept set) (*pair, error) {
	var open []int
	var goals []goal
	for _, bit := range slices.AppendSeq([]int{s.bits}, kept.all()) {
		if subsetOf(s.proofs.byBit[bit], kept) == nil {
			open, goals = append(open, bit), append(goals, s.goalsOf(bit)...)
		}
	}
	goals = slices.DeleteFunc(goals, func(g goal) bool { return s.proofs.support(g, kept) != nil })
	// The answer comes first, and then early steps, at which few bits tell two inputs apart.
	slices.SortStableFunc(goals, func(a, b goal) int { return a.step%s.last() - b.step%s.last() })
	for _, g := range goals {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if found := s.sample.tangle(g, kept).pair(); found != nil {
			return found, nil
		}
	}
	for _, g := range goals {
		if found, err := s.prove(ctx, g, kept); found != nil || err != nil {
			return found, err
		}
	}
	for _, bit := range open {
		support := newSet(s.bits)
		for _, g := range s.goalsOf(bit) {
			support.or(s.proofs.support(g, kept))
		}
		s.proofs.byBit[bit] = append(s.proofs.byBit[bit], support)
	}
	return nil, nil
}

// prove records a proof that kept determines the goal, or returns a pair that shows it
// does not. It uses as few of the bits as it can, since that proof serves more choices.
func (s *Space) prove(ctx context.Context, g goal, kept set) (*pair, error) {
	if s.proofs.support(g, kept) != nil {
		return nil, nil
	}
	first, given := s.proofs.firstTwins(g, kept)
	core := s.guessCore(first, given)
	for {
		witness, err := s.prover.confuse(ctx, first, core)
		if err != nil {
			return nil, err
		}
		if witness == nil {
			s.proofs.byGoal[first] = append(s.proofs.byGoal[first], core)
			return nil, nil
		}
		found := s.sample.adopt(g, witness)
		bit := found.apart(g.step - 1).and(given).first()
		if bit < 0 {
			return found, nil
		}
		core.add(bit)
	}
}

// guessCore returns few of the given bits that do as well as all of them on the sample.
func (s *Space) guessCore(g goal, given set) set {
	core := newSet(s.bits)
	if g.step != s.last() {
		if own := s.proofs.twin[g.step-1][g.bit]; given.has(own) {
			core.add(own)
		}
	}
	for t := s.sample.tangle(g, core); t.pair() != nil; {
		bit := t.pair().apart(g.step - 1).and(given).first()
		if bit < 0 {
			return core
		}
		core.add(bit)
		t = t.split(bit)
	}
	for bit := range slices.Clone(core).all() {
		if core.remove(bit); s.sample.tangle(g, core).pair() != nil {
			core.add(bit)
		}
	}
	return core
}
