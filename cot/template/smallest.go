package template

import (
	"context"
	"errors"
	"math/bits"
	"slices"
)

// ErrNoChoice reports that no choice of bits is sufficient.
var ErrNoChoice = errors.New("no choice of bits is sufficient")

// Smallest returns a sufficient choice, in rising order, and proves that none has fewer
// bits. Of several such, it is the lexicographically first. It may be empty.
func (s *Space) Smallest(ctx context.Context) ([]int, error) {
	banned := newSet(s.bits)
	// Different answers need different final notes.
	for size := bits.Len(uint(max(s.sample.answers(), 1) - 1)); size <= s.bits-banned.len(); size++ {
		s.atLeast = max(s.atLeast, size)
		best, err := s.extend(ctx, newSet(s.bits), banned, size)
		if err != nil {
			return nil, err
		}
		if best != nil {
			return s.firstLike(ctx, best, banned)
		}
		s.rules.ban(banned)
	}
	return nil, ErrNoChoice
}

// AtLeast returns the number of bits that [Space.Smallest] has so far proved to be needed.
func (s *Space) AtLeast() int { return s.atLeast }

// firstLike returns the first choice that is as small as best, which is a smallest one.
func (s *Space) firstLike(ctx context.Context, best, banned set) ([]int, error) {
	keep, kept := []int{}, newSet(s.bits)
	for bit := 0; len(keep) < best.len(); bit++ {
		kept.add(bit)
		if !best.has(bit) && !banned.has(bit) {
			other, err := s.extend(ctx, kept, banned, best.len()-kept.len())
			if err != nil {
				return nil, err
			}
			if other != nil {
				best = other
			}
		}
		if best.has(bit) {
			keep = append(keep, bit+1)
		} else {
			kept.remove(bit)
			banned.add(bit)
		}
	}
	return keep, nil
}

// extend returns a sufficient choice made of kept and at most room more bits, none of
// them banned. It returns nil only when the rules show that there is none.
func (s *Space) extend(ctx context.Context, kept, banned set, room int) (set, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	broken := s.rules.broken(nil, kept)
	if broken.first() < 0 {
		if ok, err := s.accept(ctx, kept); err != nil {
			return nil, err
		} else if ok {
			return slices.Clone(kept), nil
		}
		broken = s.rules.broken(broken, kept)
	}
	banned = slices.Clone(banned)
	var failed []int
	for bit := range s.candidates(broken, banned, room).all() {
		// The rules alone excluded each failed bit, so they exclude any that it can replace.
		if !slices.ContainsFunc(failed, func(a int) bool { return s.rules.replaces(a, bit) }) {
			kept.add(bit)
			found, err := s.extend(ctx, kept, banned, room-1)
			if kept.remove(bit); found != nil || err != nil {
				return found, err
			}
			failed = append(failed, bit)
		}
		banned.add(bit)
	}
	return nil, nil
}

// candidates returns bits of which one must be added to mend the broken rules, or
// nothing if room more bits cannot mend them all.
func (s *Space) candidates(broken, banned set, room int) set {
	if room == 0 {
		return nil
	}
	if room == 1 {
		common := slices.Clone(s.rules.list[broken.first()].needs).andNot(banned)
		for k := range broken.all() {
			if common.and(s.rules.list[k].needs).first() < 0 {
				break
			}
		}
		return common
	}
	// Rules that share no bit take a bit each. The narrowest are picked first.
	var narrowest set
	needs := newSet(s.bits)
	for ; broken.first() >= 0; room-- {
		best, least := 0, s.bits+1
		for k := range broken.all() {
			copy(needs, s.rules.list[k].needs)
			if width := needs.andNot(banned).len(); width < least {
				best, least = k, width
			}
		}
		if room == 0 || least == 0 {
			return nil
		}
		copy(needs, s.rules.list[best].needs)
		for bit := range needs.andNot(banned).all() {
			broken.andNot(s.rules.meets[bit])
		}
		if narrowest == nil {
			narrowest = slices.Clone(needs)
		}
	}
	return narrowest
}
