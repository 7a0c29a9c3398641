package transformer_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/transformer"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleView() {
	ctx, limits := context.Background(), circuit.Limits{}
	file := must(os.ReadFile("../examples/hanoi_move_n8.safetensors"))
	model := must(transformer.Read(bytes.NewReader(file), limits))
	view := must(transformer.NewView(model, transformer.Options{Bits: "i", Fields: []string{"disk", "src", "dst"}}))

	c := must(view.Circuit(ctx, limits))
	fmt.Println("depth", c.Measure().Depth)
	fmt.Println(must(c.Eval(circuit.Values{circuit.Scalar("i", "128")})))
	fmt.Println("softmax agrees on every input:", must(view.Bound(ctx, nil, limits)).Holds)
	// Output:
	// depth 6
	// disk=8 src=0 dst=2
	// softmax agrees on every input: true
}

// A model that gives the share of the token x among all positions, BOS included.
func ExampleModel() {
	model := &transformer.Model{
		Vocabulary: []transformer.Symbol{{Text: "x"}, {Text: "y"}, {Text: transformer.BOS}, {Text: transformer.PAD}},
		MaxLength:  2, Width: 2, Heads: 1, KeySize: 1,
		Layers: make([]transformer.Layer, 1),
	}
	model.Tokens.Add(0, 0, 1)
	model.Layers[0].Value.Weights.Add(0, 0, 1)
	model.Layers[0].Output.Weights.Add(0, 1, 1)
	model.Unembed.Add(1, 0, 1)

	view := must(transformer.NewView(model, transformer.Options{}))
	fmt.Println(must(view.Exact(context.Background(), circuit.Values{{Port: "token", Items: []string{"x", "y"}}})))
	// Output: out=1/3,1/3
}
