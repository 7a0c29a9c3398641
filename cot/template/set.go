package template

import (
	"iter"
	"math/bits"
)

// A set holds small numbers. Sets that meet in an operation have the same length.
type set []uint64

func newSet(size int) set { return make(set, (size+63)/64) }

func fullSet(size int) set {
	s := newSet(size)
	for k := range size {
		s.add(k)
	}
	return s
}

func (s set) has(k int) bool { return s[k>>6]>>(k&63)&1 != 0 }
func (s set) add(k int)      { s[k>>6] |= 1 << (k & 63) }
func (s set) remove(k int)   { s[k>>6] &^= 1 << (k & 63) }

func (s set) len() int {
	total := 0
	for _, word := range s {
		total += bits.OnesCount64(word)
	}
	return total
}

// lenIn returns the number of members that other has too.
func (s set) lenIn(other set) int {
	total := 0
	for k, word := range s {
		total += bits.OnesCount64(word & other[k])
	}
	return total
}

// hashIn mixes the members that other has too into the high bits of a word.
func (s set) hashIn(other set) (hash uint64) {
	for k, word := range s {
		hash = (hash ^ word&other[k]) * 0x9e3779b97f4a7c15
		hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	}
	return hash
}

// first returns the least member, or -1.
func (s set) first() int {
	for k := range s.all() {
		return k
	}
	return -1
}

// all yields the members in rising order.
func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for k, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(k<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s set) within(other set) bool {
	for k, word := range s {
		if word&^other[k] != 0 {
			return false
		}
	}
	return true
}

// The operations below change s and return it.

func (s set) or(other set) set {
	for k, word := range other {
		s[k] |= word
	}
	return s
}

func (s set) and(other set) set {
	for k, word := range other {
		s[k] &= word
	}
	return s
}

func (s set) andNot(other set) set {
	for k, word := range other {
		s[k] &^= word
	}
	return s
}

func (s set) xor(other set) set {
	for k, word := range other {
		s[k] ^= word
	}
	return s
}
