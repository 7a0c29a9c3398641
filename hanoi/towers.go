package hanoi

import "slices"

// A Violation is the rule that a move breaks. Its value is a fixed name for
// programs, and its Error method words it for people.
type Violation string

// The violations, in the order in which [Towers.Play] looks for them.
const (
	BadPeg          Violation = "bad_peg"
	EmptySource     Violation = "empty_source"
	NotTopDisk      Violation = "not_top_disk"
	LargerOnSmaller Violation = "larger_on_smaller"
)

var violationTexts = map[Violation]string{
	BadPeg:          "a move needs two different pegs among 0, 1 and 2",
	EmptySource:     "the source peg is empty",
	NotTopDisk:      "that disk is not on top of the source peg",
	LargerOnSmaller: "a larger disk would lie on a smaller one",
}

func (v Violation) Error() string { return violationTexts[v] }

// Towers are a position of the puzzle.
type Towers struct {
	stacks [3][]int // the disks of each peg, from the bottom up
}

// NewTowers returns n disks on peg 0.
func NewTowers(n int) *Towers { return towersOf(make([]int, n)) }

// towersOf returns the position in which disk k+1 is on pegs[k].
func towersOf(pegs []int) *Towers {
	t := &Towers{}
	for k, peg := range slices.Backward(pegs) {
		t.stacks[peg] = append(t.stacks[peg], k+1)
	}
	return t
}

// Play makes the move, or returns a [Violation] and changes nothing.
func (t *Towers) Play(m Move) error {
	if min(m.Src, m.Dst) < 0 || max(m.Src, m.Dst) > 2 || m.Src == m.Dst {
		return BadPeg
	}
	src, dst := t.stacks[m.Src], t.stacks[m.Dst]
	switch {
	case len(src) == 0:
		return EmptySource
	case src[len(src)-1] != m.Disk:
		return NotTopDisk
	case len(dst) > 0 && dst[len(dst)-1] < m.Disk:
		return LargerOnSmaller
	}
	t.stacks[m.Src], t.stacks[m.Dst] = src[:len(src)-1], append(dst, m.Disk)
	return nil
}

// Solved reports whether every disk is on the target peg.
func (t *Towers) Solved(target int) bool { return len(t.stacks[target]) == t.Disks() }

// Disks returns the number of disks.
func (t *Towers) Disks() int { return len(t.stacks[0]) + len(t.stacks[1]) + len(t.stacks[2]) }

// Stack returns the disks on a peg, from the bottom up.
func (t *Towers) Stack(peg int) []int { return slices.Clone(t.stacks[peg]) }

// Pegs returns the peg of each disk, smallest disk first.
func (t *Towers) Pegs() []int {
	pegs := make([]int, t.Disks())
	for peg, stack := range t.stacks {
		for _, disk := range stack {
			pegs[disk-1] = peg
		}
	}
	return pegs
}
