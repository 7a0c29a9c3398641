package hanoi_test

import (
	"fmt"

	"github.com/tczero/tczero/hanoi"
)

func ExampleSolve() {
	for move := range hanoi.Solve(2, 2) {
		fmt.Println(move)
	}
	// Output:
	// disk 1 from 0 to 1
	// disk 2 from 0 to 2
	// disk 1 from 1 to 2
}

func ExampleTowers_Play() {
	towers := hanoi.NewTowers(2)
	fmt.Println(towers.Play(hanoi.Move{Disk: 1, Src: 0, Dst: 2}))
	fmt.Println(towers.Play(hanoi.Move{Disk: 2, Src: 0, Dst: 2}))
	// Output:
	// <nil>
	// a larger disk would lie on a smaller one
}
