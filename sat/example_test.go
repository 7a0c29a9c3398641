package sat_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/sat"
)

// Two of three is not quite "the first, and one of the others".
func ExampleEquivalent() {
	ctx := context.Background()
	withWeights := func(threshold int, weights ...int) *circuit.Circuit {
		b := circuit.NewBuilder(ctx, circuit.Limits{})
		x := b.NewInputs(len(weights))
		b.Input(circuit.BinaryPort("x", x))
		var sum circuit.Sum
		for k, weight := range weights {
			sum.Add(x[k], circuit.NewInt(weight))
		}
		b.Output(circuit.BitPort("y", b.AtLeast(&sum, circuit.NewInt(threshold))))
		c, err := b.Build(circuit.Family)
		if err != nil {
			log.Fatal(err)
		}
		return c
	}
	result, err := sat.Equivalent(ctx, withWeights(2, 1, 1, 1), withWeights(3, 2, 1, 1), sat.Options{})
	if err != nil {
		log.Fatal(err)
	}
	example := result.Counterexample
	fmt.Println(result.Verdict, example.Inputs, example.Left, example.Right)
	// Output: refuted x=6 y=1 y=0
}
