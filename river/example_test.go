package river_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/tczero/tczero/river"
)

func ExampleSolve() {
	moves, err := river.Solve(context.Background(), river.Puzzle{Pairs: 3, Boat: 2, Rule: river.Standard})
	fmt.Println(len(moves), err)
	// Output: 11 <nil>
}

func ExampleBanks_PlayAll() {
	banks := river.NewBanks(river.Puzzle{Pairs: 2, Boat: 2, Rule: river.Standard})
	made, err := banks.PlayAll(slices.Collect(river.ScheduleAfter(2, 0)))
	fmt.Printf("move %d: %v\n", made+1, err)
	// Output: move 2: an actor is on a bank with another's agent and without their own
}
