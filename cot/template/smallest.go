package template

import (
	"context"
	"errors"
	"math/bits"
)

// ErrNoChoice reports that no choice of bits is sufficient.
var ErrNoChoice = errors.New("no choice of bits is sufficient")

// Smallest returns a sufficient choice, in rising order, and proves that none has fewer
// bits. Of several such, it is the lexicographically first. It may be empty.
func (s *Space) Smallest(ctx context.Context) ([]int, error) {
	banned := newSet(s.bits)
	// Different answers need different final notes.
	for size := bits.Len(uint(max(len(s.sample.answers), 1) - 1)); size <= s.bits-banned.len(); size++ {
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
