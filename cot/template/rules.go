package template

import (
	"context"
	"time"
)

// A rule says that a sufficient choice has one of the bits in needs, if it has one of
// those in when. If when is nil, that goes for every choice.
type rule struct{ when, needs set }

// rules are all that confused pairs have shown, with sets of rule numbers as an index.
type rules struct {
	list     []rule
	always   set
	triggers []set // by bit, the rules that have it in when
	meets    []set // by bit, the rules that have it in needs
}

func newRules(bits int) *rules {
	return &rules{triggers: make([]set, bits), meets: make([]set, bits)}
}

func (r *rules) add(added rule) {
	k := len(r.list)
	r.list = append(r.list, added)
	if k%64 == 0 {
		r.always = append(r.always, 0)
		for bit := range r.meets {
			r.triggers[bit], r.meets[bit] = append(r.triggers[bit], 0), append(r.meets[bit], 0)
		}
	}
	if added.when == nil {
		r.always.add(k)
	}
	for bit := range added.when.all() {
		r.triggers[bit].add(k)
	}
	for bit := range added.needs.all() {
		r.meets[bit].add(k)
	}
}

// broken returns the numbers of the rules that a choice breaks, in the memory of buffer.
func (r *rules) broken(buffer, kept set) set {
	buffer = append(buffer[:0], r.always...)
	for bit := range kept.all() {
		buffer.or(r.triggers[bit])
	}
	for bit := range kept.all() {
		buffer.andNot(r.meets[bit])
	}
	return buffer
}

// replaces reports whether a choice that keeps the rules still does with a in place of b.
func (r *rules) replaces(a, b int) bool {
	return r.meets[b].within(r.meets[a]) && r.triggers[a].within(r.triggers[b])
}

// ban adds to banned each bit that needs a banned one.
func (r *rules) ban(banned set) {
	for grown := true; grown; {
		grown = false
		for _, rule := range r.list {
			if rule.needs.within(banned) && !rule.when.within(banned) {
				banned.or(rule.when)
				grown = true
			}
		}
	}
}

// accept reports whether a choice is sufficient, and learns a rule that it breaks if not.
func (s *Space) accept(ctx context.Context, kept set) (bool, error) {
	found, err := s.refute(ctx, kept)
	if found == nil {
		return err == nil, err
	}
	if found, err = s.tighten(ctx, found, kept); err != nil {
		return false, err
	}
	learnt := rule{needs: found.apart(found.step - 1)}
	if found.step != s.last() {
		learnt.when = found.apart(found.step).andNot(learnt.needs)
	}
	s.rules.add(learnt)
	return false, nil
}

// tightening is the longest that the prover may take to drop one bit from a rule.
const tightening = 10 * time.Millisecond

// tighten returns a pair for the same goal, also confused by kept, that few bits tell
// apart. The fewer they are, the more choices its rule excludes.
func (s *Space) tighten(ctx context.Context, found *pair, kept set) (*pair, error) {
	order := s.sample.rng.Perm(s.bits)
	t := s.sample.tangle(found.goal, kept)
	for _, bit := range order {
		if rest := t.split(bit); rest.groups != nil {
			t = rest
		}
	}
	found = t.pair()
	for _, bit := range order {
		apart := found.apart(found.step - 1)
		if !apart.has(bit) {
			continue
		}
		given := fullSet(s.bits).andNot(apart)
		given.add(bit)
		witness, settled, err := s.prover.try(ctx, found.goal, given, tightening)
		if err != nil || !settled {
			return found, err
		}
		if witness != nil {
			found = s.sample.adopt(found.goal, witness)
		}
	}
	return found, nil
}
