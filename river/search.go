package river

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrUnsolvable reports that the search met every position within reach, and not the goal.
var ErrUnsolvable = errors.New("there is no solution")

// The most that a search may have to keep and to try.
const (
	maxPositions = 2_000_000
	maxLoads     = 1_000_000_000
)

// Solve returns a shortest solution, by breadth-first search, or [ErrUnsolvable].
// The rules treat all pairs alike, so it searches counts of pairs and names the people
// afterwards. A search that could be too large is refused before it starts.
func Solve(ctx context.Context, puzzle Puzzle) ([]Move, error) {
	if err := puzzle.CheckSize(); err != nil {
		return nil, err
	}
	everyone := [4]int{together: puzzle.Pairs}
	start := position{pairs: everyone, waiting: waiting{agents: true, met: puzzle.Pairs}}
	cameBy := map[position]arrival{start: {}}
	for queue := []position{start}; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := queue[0]
		for l := range from.loads(puzzle.Boat) {
			to, legal := from.cross(l, puzzle.Rule)
			if !legal {
				continue
			}
			if _, seen := cameBy[to]; !seen {
				cameBy[to] = arrival{from, l}
				queue = append(queue, to)
			}
			if to.across && to.pairs == everyone {
				return namePeople(puzzle.Pairs, route(cameBy, start, to)), nil
			}
		}
	}
	return nil, ErrUnsolvable
}

// CheckSize returns the error with which [Solve] would refuse the puzzle, if any.
func (p Puzzle) CheckSize() error {
	if p.Pairs < 1 || p.Boat < 1 {
		return fmt.Errorf("a puzzle needs at least one pair and a boat for one, not %d and %d", p.Pairs, p.Boat)
	}
	n := float64(p.Pairs)
	boat := min(float64(p.Boat), 2*n)
	// With the boat on either side, all agents are on one bank or each pair is together.
	positions := 2 * 3 * (n + 1)
	if p.Rule == StayAboard {
		// Or the boat holds the lone actors or all the agents; and it matters how many pairs came whole.
		positions = 2 * (n + 1) * (boat + 8) * (boat/2 + 1)
	}
	if loads := positions * 2 * (boat + 1) * (boat + 1); positions > maxPositions || loads > maxLoads {
		return fmt.Errorf("the search may meet %.0f positions and try %.0f loads; the limits are %d and %d",
			positions, loads, maxPositions, maxLoads)
	}
	return nil
}

type arrival struct {
	from position
	load load
}

func route(cameBy map[position]arrival, start, goal position) []load {
	var loads []load
	for at := goal; at != start; at = cameBy[at].from {
		loads = append(loads, cameBy[at].load)
	}
	slices.Reverse(loads)
	return loads
}

// namePeople picks pairs for the counts in the loads. Pairs that came whole are the
// first to leave whole, which is the choice that [position.landsSafely] counts on.
func namePeople(n int, loads []load) []Move {
	var pairs [4][]int // by place; the last is picked first
	for pair := n; pair >= 1; pair-- {
		pairs[together] = append(pairs[together], pair)
	}
	moves := make([]Move, len(loads))
	for t, l := range loads {
		var picked [len(groups)][]int
		for k, g := range groups {
			rest := len(pairs[g.from]) - l[k]
			pairs[g.from], picked[k] = pairs[g.from][:rest], slices.Clone(pairs[g.from][rest:])
		}
		slices.Reverse(pairs[:]) // the view from the other bank
		for k, g := range slices.Backward(groups[:]) {
			pairs[g.to()] = append(pairs[g.to()], picked[k]...)
		}
		for k, g := range groups {
			for _, pair := range slices.Backward(picked[k]) {
				if g.riders&agentOnly != 0 {
					moves[t] = append(moves[t], agent(pair))
				}
				if g.riders&actorOnly != 0 {
					moves[t] = append(moves[t], actor(pair))
				}
			}
		}
	}
	return moves
}
