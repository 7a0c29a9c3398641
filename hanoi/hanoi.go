// Package hanoi is the Tower of Hanoi: its rules, its recursive solver, its
// configuration graph, and the circuit families that compute its moves and states.
//
// The pegs are 0, 1 and 2, and disk 1 is the smallest. The tower goes from peg 0
// to a target, 1 or 2, in moves numbered 1 to 2^n - 1.
package hanoi

import (
	"embed"
	"fmt"
)

// Sources holds the families: hanoi.move is the file move.tc0, and so on.
//
//go:embed *.tc0
var Sources embed.FS

// A Move takes a disk from peg Src to peg Dst.
type Move struct {
	Disk, Src, Dst int
}

func (m Move) String() string { return fmt.Sprintf("disk %d from %d to %d", m.Disk, m.Src, m.Dst) }

// checkSize holds n and target to their ranges.
func checkSize(n, maxDisks, target int) error {
	if n < 1 || n > maxDisks {
		return fmt.Errorf("n = %d is out of range 1..%d", n, maxDisks)
	}
	if target != 1 && target != 2 {
		return fmt.Errorf("target = %d is out of range 1..2", target)
	}
	return nil
}

// third returns the peg that is neither a nor b.
func third(a, b int) int { return 3 - a - b }
