package template_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/cot/template"
	"github.com/tczero/tczero/tc0"
)

// To tell whether there are three ones, a unary counter needs its three lowest bits.
func ExampleSpace_Smallest() {
	ctx := context.Background()
	family, err := tc0.Parse("three.tc0", []byte(`param n in 1..
input w[k in 1..n]
output note[t in 0..n, b in 1..5] = sum(w[k] for k in 1..t) >= b
output answer = note[n, 3]`), tc0.Options{})
	if err != nil {
		log.Fatal(err)
	}
	c, err := family.Build(ctx, map[string]int{"n": 10}, circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	space, err := template.NewSpace(ctx, c, circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(space.Smallest(ctx))
	// Output: [1 2 3] <nil>
}
