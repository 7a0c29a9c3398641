package tc0_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/tc0"
)

func Example() {
	family, err := tc0.Parse("parity.tc0", []byte(`
param n in 1..
input x[k in 1..n]
output odd = sum(x[k] for k in 1..n) % 2 == 1
`), tc0.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := family.Build(context.Background(), map[string]int{"n": 7}, circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	m := c.Measure()
	fmt.Printf("depth %d, %d gates, %s\n", m.Depth, m.Gates, family.Shows().Sentence())
	// Output: depth 2, 8 gates, logspace-uniform TC0
}

func ExampleError() {
	family, err := tc0.Parse("rise.tc0", []byte(`param n in 1..
input x[k in 1..n]
output rise[k in 1..n] = x[k] > x[k-1]
`), tc0.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = family.Build(context.Background(), map[string]int{"n": 4}, circuit.Limits{})
	fmt.Println(err)
	// Output:
	// rise.tc0:3:33: the subscript of x[0] is out of range: k is in 1..4 (n = 4, k = 1)
	//     output rise[k in 1..n] = x[k] > x[k-1]
	//                                     ^
}
