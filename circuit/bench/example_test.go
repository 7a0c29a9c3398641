package bench_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/bench"
)

func ExampleRead() {
	const text = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = XOR(a, b)\n"
	c, err := bench.Read(context.Background(), "xor.bench", []byte(text), circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Eval(circuit.Values{circuit.Scalar("a", "1"), circuit.Scalar("b", "0")}))
	// Output: y=1 <nil>
}
