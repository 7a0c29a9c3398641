package aiger_test

import (
	"context"
	"log"
	"os"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/aiger"
)

// Binary AIGER is made readable.
func Example() {
	const binary = "aig 3 2 0 1 1\n7\n\x02\x02o0 nand\n"
	c, err := aiger.Read(context.Background(), "nand.aig", []byte(binary), circuit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if err := aiger.WriteASCII(context.Background(), os.Stdout, "nand", c); err != nil {
		log.Fatal(err)
	}
	// Output:
	// aag 3 2 0 1 1
	// 2
	// 4
	// 7
	// 6 4 2
	// o0 nand
	// c
	// nand
	// Written by tczero.
}
