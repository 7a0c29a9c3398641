package template

import (
	"cmp"
	"context"
	"slices"
)

// extend returns a sufficient choice made of kept and at most room more bits, none of
// them banned. It returns nil only when the rules show that there is none.
//
// This is branch and bound over the rules. Where a choice breaks none, it is either
// proved sufficient or yields a new rule, and the search goes on from there.
func (s *Space) extend(ctx context.Context, kept, banned set, room int) (set, error) {
	b := branching{Space: s, kept: slices.Clone(kept), allowed: fullSet(s.bits).andNot(banned), standings: make([]standing, room+1)}
	s.rules.assess(&b.standings[room], kept)
	if found, err := b.search(ctx, room); !found {
		return nil, err
	}
	return b.kept, nil
}

// A branching is the state of one call of extend.
type branching struct {
	*Space
	kept, allowed set
	standings     []standing // of the choices on the way to kept, by the room that they left
}

// search reports whether it made kept sufficient. If not, it leaves kept and allowed as they were.
func (b *branching) search(ctx context.Context, room int) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	now := &b.standings[room]
	if now.broken.first() < 0 {
		if ok, err := b.accept(ctx, b.kept); ok || err != nil {
			return ok, err
		}
		b.rules.assess(now, b.kept)
	}
	candidates := b.candidates(now.broken, room)
	for k, bit := range candidates {
		// The rules alone excluded each earlier bit, so they exclude any that it can replace.
		if !slices.ContainsFunc(candidates[:k], func(earlier int) bool { return b.rules.replaces(earlier, bit) }) {
			if now.known < len(b.rules.list) {
				b.rules.assess(now, b.kept)
			}
			b.kept.add(bit)
			b.rules.advance(&b.standings[room-1], now, bit)
			if found, err := b.search(ctx, room-1); found || err != nil {
				return found, err
			}
			b.kept.remove(bit)
		}
		b.allowed.remove(bit)
	}
	for _, bit := range candidates {
		b.allowed.add(bit)
	}
	return false, nil
}

// candidates returns bits of which one must be added to mend the broken rules, those
// that mend most first. It returns none if room more bits cannot mend them all.
func (b *branching) candidates(broken set, room int) []int {
	switch room {
	case 0:
		return nil
	case 1:
		common := slices.Clone(b.allowed)
		for k := range broken.all() {
			if common.and(b.rules.list[k].needs).first() < 0 {
				return nil
			}
		}
		return slices.Collect(common.all())
	}
	needs := b.narrowest(broken)
	if !b.mayMend(slices.Clone(broken), needs, room) {
		return nil
	}
	mends := make([]int, b.bits)
	for bit := range needs.all() {
		mends[bit] = broken.lenIn(b.rules.meets[bit])
	}
	return slices.SortedStableFunc(needs.all(), func(x, y int) int { return cmp.Compare(mends[y], mends[x]) })
}

// narrowest returns the allowed bits of a broken rule that has fewest.
func (b *branching) narrowest(broken set) set {
	best, least := 0, b.bits+1
	for k := range broken.all() {
		if width := b.rules.list[k].needs.lenIn(b.allowed); width < least {
			best, least = k, width
		}
	}
	return slices.Clone(b.rules.list[best].needs).and(b.allowed)
}

// mayMend is false if more than room broken rules share no bit, starting with the one
// whose bits are needs. It uses up broken.
func (b *branching) mayMend(broken, needs set, room int) bool {
	for ; room > 0 && needs.first() >= 0; room-- {
		for bit := range needs.all() {
			broken.andNot(b.rules.meets[bit])
		}
		if broken.first() < 0 {
			return true
		}
		needs = b.narrowest(broken)
	}
	return false
}
