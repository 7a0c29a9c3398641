package blif_test

import (
	"context"
	"fmt"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/blif"
)

func ExampleRead() {
	const text = `.model faulty
.inputs a
.outputs y
.names a b y
11 1
`
	_, err := blif.Read(context.Background(), "faulty.blif", []byte(text), circuit.Limits{})
	fmt.Println(err)
	// Output: faulty.blif:4: signal b is used but never defined
}
