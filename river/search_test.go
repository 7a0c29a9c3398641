package river

import (
	"context"
	"maps"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shortest returns the length of Solve's answer, which it plays, or 0 if there is none.
func shortest(t *testing.T, puzzle Puzzle) int {
	moves, err := Solve(t.Context(), puzzle)
	if err != nil {
		require.ErrorIs(t, err, ErrUnsolvable)
		return 0
	}
	banks := NewBanks(puzzle)
	made, err := banks.PlayAll(moves)
	require.NoError(t, err, "%+v: move %d of %v", puzzle, made+1, moves)
	require.True(t, banks.Solved())
	return len(moves)
}

func TestShortestLengths(t *testing.T) {
	for boat, lengths := range map[int][]int{
		1: {0, 0, 0, 0, 0, 0, 0},
		2: {1, 5, 11, 0, 0, 0, 0},
		3: {1, 3, 5, 9, 11, 0, 0},
		4: {1, 1, 3, 5, 7, 9, 11},
		5: {1, 1, 3, 3, 5, 7, 7},
		6: {1, 1, 1, 3, 3, 5, 5},
	} {
		for k, want := range lengths {
			assert.Equal(t, want, shortest(t, Puzzle{k + 1, boat, Standard}), "n=%d boat=%d", k+1, boat)
		}
	}
	for n := 1; n <= 20; n++ {
		assert.Equal(t, ScheduleLength(n), shortest(t, Puzzle{n, 2, StayAboard}))
	}
}

// searchPeople is breadth-first search over named people, with Play as its only judge.
// A node is a position with the move that is to be played next.
func searchPeople(puzzle Puzzle) int {
	moves := map[uint]Move{}
	for set := uint(1); set < 1<<(2*puzzle.Pairs); set++ {
		for k := 0; k < 2*puzzle.Pairs && bits.OnesCount(set) <= puzzle.Boat; k++ {
			if set>>k&1 == 1 {
				moves[set] = append(moves[set], Person{k/2 + 1, k%2 == 1})
			}
		}
	}
	type node struct {
		across, move uint
		boatAcross   bool
	}
	level, seen := map[node]*Banks{}, map[node]bool{}
	for set := range moves {
		level[node{move: set}] = NewBanks(puzzle)
	}
	for length := 1; len(level) > 0; length++ {
		deeper := map[node]*Banks{}
		for at, banks := range level {
			for set, next := range moves {
				after := &Banks{puzzle, maps.Clone(banks.across), banks.boatAcross}
				to := node{at.across ^ at.move, set, !at.boatAcross}
				if seen[to] || after.Play(moves[at.move], next) != nil {
					continue
				}
				if after.Solved() {
					return length
				}
				if seen[to] = true; after.checkLoad(next) == nil {
					deeper[to] = after
				}
			}
		}
		level = deeper
	}
	return 0
}

func TestCountingPairsLosesNothing(t *testing.T) {
	for n := 1; n <= 4; n++ {
		for boat := 1; boat <= 3; boat++ {
			for _, rule := range []Rule{Standard, StayAboard} {
				puzzle := Puzzle{n, boat, rule}
				assert.Equal(t, searchPeople(puzzle), shortest(t, puzzle), "%+v", puzzle)
			}
		}
	}
}

func TestStayingAboardNeverLengthensTheCrossing(t *testing.T) {
	for n := 1; n <= 12; n++ {
		for boat := 2; boat <= 12; boat++ {
			relaxed := shortest(t, Puzzle{n, boat, StayAboard})
			assert.Positive(t, relaxed)
			if standard := shortest(t, Puzzle{n, boat, Standard}); standard > 0 {
				assert.LessOrEqual(t, relaxed, standard)
			}
		}
	}
}

func TestAgentsStayAboardToo(t *testing.T) {
	for _, test := range []struct {
		moves   []Move
		illegal Rule
	}{
		// A_2 lands beside a_1, whose agent stays in the boat.
		{[]Move{{actor(1), actor(2)}, {actor(2)}, {agent(1), agent(2), actor(2)}, {agent(1), actor(1)}}, StayAboard},
		// A_2 comes to the bank of a_1, and does not land.
		{[]Move{{actor(1), actor(2)}, {actor(2)}, {agent(2), actor(2)}, {agent(2), actor(2)}}, Standard},
	} {
		for _, rule := range []Rule{Standard, StayAboard} {
			made, err := NewBanks(Puzzle{2, 3, rule}).PlayAll(test.moves)
			if rule == test.illegal {
				assert.Equal(t, UnsafeBank, err)
				assert.Equal(t, 2, made)
			} else {
				assert.NoError(t, err)
			}
		}
	}
}

func TestScheduleUnderBothRules(t *testing.T) {
	for _, n := range []int{2, 3, 4, 5, 10, 50} {
		moves := slices.Collect(ScheduleAfter(n, 0))
		banks := NewBanks(Puzzle{n, 2, StayAboard})
		_, err := banks.PlayAll(moves)
		assert.NoError(t, err)
		assert.True(t, banks.Solved())
		assert.Equal(t, moves[3:], slices.Collect(ScheduleAfter(n, 3)))

		made, err := NewBanks(Puzzle{n, 2, Standard}).PlayAll(moves)
		assert.Equal(t, UnsafeBank, err)
		assert.Equal(t, 1, made)

		made, err = NewBanks(Puzzle{n, 2, StayAboard}).PlayAll(slices.Collect(PrintedSchedule(n)))
		assert.Equal(t, UnknownPerson, err)
		assert.Equal(t, 4*n-2, made)
	}
}

func TestPlayNamesTheBrokenRule(t *testing.T) {
	banks := NewBanks(Puzzle{3, 2, Standard})
	require.NoError(t, banks.Play(Move{actor(1), actor(2)}, nil))
	require.NoError(t, banks.Play(Move{actor(2)}, nil))
	for want, move := range map[Violation]Move{
		EmptyBoat:      {},
		OverloadedBoat: {agent(1), agent(2), agent(3)},
		UnknownPerson:  {actor(4)},
		RepeatedPerson: {actor(2), actor(2)},
		WrongBank:      {actor(1)},
		UnsafeBoat:     {actor(2), agent(1)},
		UnsafeBank:     {actor(2), agent(2)},
	} {
		assert.Equal(t, want, banks.Play(move, nil))
		assert.NotEmpty(t, want.Error())
		assert.Equal(t, map[Person]bool{actor(1): true}, banks.across)
		assert.False(t, banks.BoatAcross())
	}
}

func TestSolveStopsAndRefuses(t *testing.T) {
	_, err := Solve(t.Context(), Puzzle{1_000_000_000, 4, Standard})
	assert.ErrorContains(t, err, "6000000006 positions")
	_, err = Solve(t.Context(), Puzzle{3, 0, Standard})
	assert.ErrorContains(t, err, "at least")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Solve(ctx, Puzzle{3, 2, Standard})
	assert.ErrorIs(t, err, context.Canceled)
}
