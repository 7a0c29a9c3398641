package rasp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/transformer/rasp"
)

func Example() {
	const text = `
vocab = ["a", "b", "c"]

def program(n):
    return rasp.SelectorWidth(rasp.Select(rasp.tokens, rasp.tokens, rasp.Comparison.EQ))
`
	ctx := context.Background()
	script, err := rasp.Load(ctx, "hist.star", []byte(text), circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	program, err := script.Program(ctx, map[string]int{"n": 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.Interpret(ctx, []string{"a", "b", "a"}))

	compiled, err := program.Compile(ctx, rasp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(compiled.Model.Layers), "layer,", compiled.Model.Heads, "head")
	// Output:
	// [2 1 2] <nil>
	// 1 layer, 1 head
}
