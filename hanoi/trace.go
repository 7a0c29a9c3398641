package hanoi

import (
	"context"
	"slices"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/internal/lookup"
)

// MaxTrace is the most disks that [Trace] takes.
const MaxTrace = 16

// Trace returns the moves of [Solve] as a look-up circuit, with the ports and the
// domain of hanoi.move. It has a gate for every move.
func Trace(ctx context.Context, n, target int, limits circuit.Limits) (*circuit.Circuit, error) {
	if err := checkSize(n, MaxTrace, target); err != nil {
		return nil, err
	}
	moves := slices.Collect(Solve(n, target))
	table, err := lookup.New(ctx, limits, 1, len(moves), 3)
	if err != nil {
		return nil, err
	}
	pegs := circuit.NumberLabels(0, 3)
	table.Output("disk", circuit.NumberLabels(1, n), func(row int) int { return moves[row].Disk - 1 })
	table.Output("src", pegs, func(row int) int { return moves[row].Src })
	table.Output("dst", pegs, func(row int) int { return moves[row].Dst })
	return table.Build()
}
