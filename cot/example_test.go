package cot_test

import (
	"fmt"

	"github.com/tczero/tczero/cot"
)

func ExampleTask_Solve() {
	task, _ := cot.Find("odds")
	fmt.Println(task.Solve([]string{"a", "b", "c", "d"}))
	// Output: bdac <nil>
}
