package th_test

import (
	"context"
	"log"
	"os"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/th"
)

func ExampleWrite() {
	b := circuit.NewBuilder(context.Background(), circuit.Limits{})
	bits := b.NewInputs(3)
	b.Input(circuit.BinaryPort("i", bits))
	var value circuit.Sum
	for place, bit := range bits {
		value.Add(bit, circuit.PowerOfTwo(place))
	}
	b.Output(circuit.BitPort("small", b.AtLeast(&value, circuit.NewInt(5)).Not()))
	c, err := b.Build(circuit.Family)
	if err != nil {
		log.Fatal(err)
	}
	if err := th.Write(context.Background(), os.Stdout, "below5", c); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Written by tczero.
	// .model below5
	// .input i[0] i[1] i[2]
	// .output small
	// .threshold n4 small
	// -1 0
	// .threshold i[0] i[1] i[2] n4
	// 1 2 4 5
}
