package checkers_test

import (
	"context"
	"fmt"

	"github.com/tczero/tczero/checkers"
)

func ExampleSolve() {
	fmt.Println(checkers.Solve(context.Background(), 2))
	// Output: [S j s J J s j S] <nil>
}

func ExampleBoardAfter() {
	fmt.Println(checkers.BoardAfter(3, 6))
	// Output: _RBRBRB
}
