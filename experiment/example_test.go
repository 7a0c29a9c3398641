package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/experiment"
)

func ExampleGrade() {
	instance := experiment.Instance{Task: experiment.Hanoi, N: 2}
	result, err := experiment.Grade(context.Background(), instance, "moves = [[1, 0, 2], [2, 0, 2]]")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, *result.FirstIllegalMove, result.Reason)
	// Output: illegal 2 larger_on_smaller
}

func ExampleDesign_Each() {
	design := experiment.Design{Task: experiment.Checkers, Ns: []int{1}, Samples: 1}
	err := design.Each(context.Background(), func(p experiment.Prompt) error {
		fmt.Println(p.ID, p.Answer)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// checkers/1/plain/1 moves = ['S', 'j', 'S']
	// checkers/1/backtracking/1 moves = ['S', 'j', 'S']
	// checkers/1/prefix-sums/1 moves = ['S', 'j', 'S']
}
