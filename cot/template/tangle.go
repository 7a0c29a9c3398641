package template

import (
	"context"
	"slices"
)

// A tangle is the groups of runs that a step cannot tell apart, although each holds
// two that differ on one of its goals.
type tangle struct {
	step   int
	bits   set // of the goals; nil at the last step
	groups [][]*run
}

// refute returns two runs that kept confuses on one of the goals, or nil. Goals of one
// step must stand together.
func (s *sample) refute(ctx context.Context, goals []goal, kept set) (*pair, error) {
	for len(goals) > 0 && ctx.Err() == nil {
		end := 1
		for end < len(goals) && goals[end].step == goals[0].step {
			end++
		}
		if found := s.tangle(kept, goals[:end]...).pair(); found != nil {
			return found, nil
		}
		goals = goals[end:]
	}
	return nil, ctx.Err()
}

// tangle returns what the symbol and the given bits leave confused about goals of one step.
func (s *sample) tangle(given set, goals ...goal) tangle {
	t := tangle{step: goals[0].step}
	own := newSet(s.bits)
	if t.step != s.last() {
		for _, g := range goals {
			own.add(g.bit)
		}
		t.bits = slices.Clone(own)
	}
	for _, group := range s.bySymbol[t.step] {
		t.addGroup(slices.Clone(group))
	}
	// A bit's own last value is the likeliest to settle it.
	for _, bits := range []set{own.and(given), slices.Clone(given).andNot(own)} {
		for bit := range bits.all() {
			t = t.split(bit)
		}
	}
	return t
}

// parting returns the first goal on which two runs differ, or -1.
func (t *tangle) parting(x, y *run) int {
	if t.bits == nil && x.answer != y.answer {
		return 0
	}
	for k, word := range t.bits {
		if word &= x.notes[t.step][k] ^ y.notes[t.step][k]; word != 0 {
			return 64*k + set{word}.first()
		}
	}
	return -1
}

// other returns a run of the group that differs from the first, or nil.
func (t *tangle) other(group []*run) *run {
	for k := 1; k < len(group); k++ {
		if t.parting(group[0], group[k]) >= 0 {
			return group[k]
		}
	}
	return nil
}

func (t *tangle) addGroup(group []*run) {
	if t.other(group) != nil {
		t.groups = append(t.groups, group)
	}
}

// split returns what is left when one more bit is given. It reorders t's groups within themselves.
func (t tangle) split(bit int) tangle {
	rest := tangle{step: t.step, bits: t.bits}
	for _, group := range t.groups {
		ones := 0
		for k, r := range group {
			if r.notes[t.step-1].has(bit) {
				group[ones], group[k] = r, group[ones]
				ones++
			}
		}
		rest.addGroup(group[:ones])
		rest.addGroup(group[ones:])
	}
	return rest
}

// pair returns two confused runs, or nil.
func (t tangle) pair() *pair {
	if len(t.groups) == 0 {
		return nil
	}
	x, y := t.groups[0][0], t.other(t.groups[0])
	return &pair{goal{t.step, t.parting(x, y)}, [2]*run{x, y}}
}

// core returns few of the kept bits that determine the goal on the sample, as all of them must.
func (s *sample) core(g goal, kept set) set {
	core := newSet(s.bits)
	if g.step != s.last() && kept.has(g.bit) {
		core.add(g.bit)
	}
	for t := s.tangle(core, g); t.groups != nil; {
		runs := t.pair().runs
		bit := runs[0].apart(runs[1], g.step-1).and(kept).first()
		core.add(bit)
		t = t.split(bit)
	}
	for bit := range slices.Clone(core).all() {
		if core.remove(bit); s.tangle(core, g).groups != nil {
			core.add(bit)
		}
	}
	return core
}
