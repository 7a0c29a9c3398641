package river

import (
	"context"
	"errors"
	"fmt"
	"iter"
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
	start := position{pairs: [4]int{together: puzzle.Pairs}}
	goal := position{pairs: start.pairs, across: true}
	cameBy := map[position]arrival{start: {}}
	for queue := []position{start}; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := queue[0]
		if from == goal {
			return namePeople(puzzle.Pairs, route(cameBy, start, goal)), nil
		}
		for l := range from.loads(puzzle.Boat) {
			to, legal := from.cross(l, puzzle.Rule)
			if !legal {
				continue
			}
			if _, seen := cameBy[to]; !seen {
				cameBy[to] = arrival{from, l}
				queue = append(queue, to)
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
	// On either side of the boat, all agents are on one bank or each pair is together.
	positions := 2 * 3 * (n + 1)
	if p.Rule == StayAboard {
		positions += 2 * n * boat // or some lone actors are in the boat
	}
	if loads := positions * 2 * (boat + 1) * (boat + 1); positions > maxPositions || loads > maxLoads {
		return fmt.Errorf("the search may meet %.0f positions and try %.0f loads; the limits are %d and %d",
			positions, loads, maxPositions, maxLoads)
	}
	return nil
}

// A place says where a pair is, seen from the boat: who is on the boat's bank.
type place int

const (
	away      place = 0
	actorOnly place = 1
	agentOnly place = 2
	together        = actorOnly | agentOnly
)

// A position counts the pairs in each place.
type position struct {
	pairs  [4]int
	across bool
}

// A group is the pairs in one place that send the same members over.
type group struct {
	from, riders place
}

var groups = [...]group{
	{together, together}, {together, agentOnly}, {agentOnly, agentOnly}, {together, actorOnly}, {actorOnly, actorOnly},
}

// to returns the group's place after the crossing, seen from the other bank.
func (g group) to() place { return together&^g.from | g.riders }

// A load counts the pairs in each of the groups.
type load [len(groups)]int

type arrival struct {
	from position
	load load
}

// loads returns the safe loads of 1 to boat people.
func (p position) loads(boat int) iter.Seq[load] {
	return func(yield func(load) bool) {
		for parted := range min(p.pairs[together], boat) + 1 {
			for lone := range min(p.pairs[actorOnly], boat-parted) + 1 {
				if parted+lone > 0 && !yield(load{0, 0, 0, parted, lone}) {
					return
				}
			}
		}
		for whole := range min(p.pairs[together], boat/2) + 1 {
			// An agent may leave their actor behind only if every agent goes.
			for _, parted := range slices.Compact([]int{0, p.pairs[together] - whole}) {
				for lone := range min(p.pairs[agentOnly], boat-2*whole-parted) + 1 {
					if whole+parted+lone > 0 && !yield(load{whole, parted, lone, 0, 0}) {
						return
					}
				}
			}
		}
	}
}

// cross returns the position after the load has crossed, and whether the rule allows it.
func (p position) cross(l load, rule Rule) (position, bool) {
	stayed := p.pairs
	to := position{across: !p.across}
	for k, g := range groups {
		stayed[g.from] -= l[k]
		to.pairs[g.to()] += l[k]
	}
	for from, count := range stayed {
		to.pairs[together&^place(from)] += count
	}
	// Where the boat's bank is unsafe, its lone actors never landed and must go on.
	if p.hasAgents() && stayed[actorOnly] > 0 {
		return to, false
	}
	exposed := to.pairs[actorOnly]
	if rule == StayAboard {
		exposed = stayed[agentOnly] // the lone actors who were there before the boat came
	}
	return to, to.farBankSafe() && (exposed == 0 || !to.hasAgents())
}

// hasAgents reports whether an agent is on the boat's bank.
func (p position) hasAgents() bool { return p.pairs[together]+p.pairs[agentOnly] > 0 }

func (p position) farBankSafe() bool {
	return p.pairs[agentOnly] == 0 || p.pairs[away]+p.pairs[actorOnly] == 0
}

func route(cameBy map[position]arrival, start, goal position) []load {
	var loads []load
	for at := goal; at != start; at = cameBy[at].from {
		loads = append(loads, cameBy[at].load)
	}
	slices.Reverse(loads)
	return loads
}

// namePeople picks pairs for the counts in the loads.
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
		for k, g := range groups {
			pairs[g.to()] = append(pairs[g.to()], picked[k]...)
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
