package template

import (
	"context"
	"iter"
	"math/bits"
	"slices"
)

// alike yields pairs of runs that read the same symbol at a step, with the same given bits
// before it. They form a chain through each class of such runs, so if two in a class
// differ on a goal, so do those of some pair. Only one such sequence may run at a time.
func (s *sample) alike(step int, given set) iter.Seq2[*run, *run] {
	return func(yield func(x, y *run) bool) {
		for _, group := range s.bySymbol[step] {
			size := bits.Len(uint(2 * len(group)))
			s.slots = append(s.slots[:0], make([]int32, 1<<size)...)
			for k, r := range group {
				at := int(r.notes[step-1].hashIn(given) >> (64 - size))
				for s.slots[at] != 0 && !r.agrees(group[s.slots[at]-1], step-1, given) {
					at = (at + 1) % len(s.slots)
				}
				if s.slots[at] != 0 && !yield(group[s.slots[at]-1], r) {
					return
				}
				s.slots[at] = int32(k + 1)
			}
		}
	}
}

// classes returns the number of values that a step's symbol and the given bits take together.
func (s *sample) classes(step int, given set) int {
	classes := len(s.inputs)
	for range s.alike(step, given) {
		classes--
	}
	return classes
}

// confusion returns two runs that the given bits confuse on one of the goals of a step, or nil.
func (s *sample) confusion(given set, goals ...goal) *pair {
	step, written := goals[0].step, newSet(s.bits)
	for _, g := range goals {
		written.add(g.bit)
	}
	for x, y := range s.alike(step, given) {
		if step != s.last() && x.agrees(y, step, written) {
			continue
		}
		if k := slices.IndexFunc(goals, func(g goal) bool { return x.differs(y, g) }); k >= 0 {
			return &pair{goals[k], [2]*run{x, y}}
		}
	}
	return nil
}

// refute returns two runs that kept confuses on one of the goals, or nil. Goals of one
// step must stand together.
func (s *sample) refute(ctx context.Context, goals []goal, kept set) (*pair, error) {
	for len(goals) > 0 && ctx.Err() == nil {
		end := 1
		for end < len(goals) && goals[end].step == goals[0].step {
			end++
		}
		if found := s.confusion(kept, goals[:end]...); found != nil {
			return found, nil
		}
		goals = goals[end:]
	}
	return nil, ctx.Err()
}

// closest returns a pair that kept confuses as it does this one, and that few other bits
// tell apart. The fewer those are, the more choices the pair's rule excludes.
func (s *sample) closest(from *pair, kept set) *pair {
	t := from.step - 1
	least := from.runs[0].apart(from.runs[1], t).len()
	for x, y := range s.alike(from.step, kept) {
		if !x.differs(y, from.goal) {
			continue
		}
		if width := x.apart(y, t).len(); width < least {
			from, least = &pair{from.goal, [2]*run{x, y}}, width
		}
	}
	return from
}

// core returns few of the kept bits that determine the goal on the sample, as all of them must.
func (s *sample) core(g goal, kept set) set {
	core := newSet(s.bits)
	if g.step != s.last() && kept.has(g.bit) {
		core.add(g.bit)
	}
	for found := s.confusion(core, g); found != nil; found = s.confusion(core, g) {
		core.add(s.coarsest(g.step, core, found.runs[0].apart(found.runs[1], g.step-1).and(kept)))
	}
	for bit := range slices.Clone(core).all() {
		if core.remove(bit); s.confusion(core, g) != nil {
			core.add(bit)
		}
	}
	return core
}

// coarsest returns the candidate that parts the fewest runs which core leaves alike. That
// leads to a core with few values, such as the bits of one counter, and so to easy proofs.
func (s *sample) coarsest(step int, core, candidates set) int {
	parted, apart := make([]int, s.bits), newSet(s.bits)
	for x, y := range s.alike(step, core) {
		copy(apart, x.notes[step-1])
		for bit := range apart.xor(y.notes[step-1]).and(candidates).all() {
			parted[bit]++
		}
	}
	return slices.MinFunc(slices.Collect(candidates.all()), func(a, b int) int { return parted[a] - parted[b] })
}
