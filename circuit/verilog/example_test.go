package verilog_test

import (
	"context"
	"log"
	"os"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/verilog"
)

func ExampleWrite() {
	b := circuit.NewBuilder(context.Background(), circuit.Limits{})
	x := b.NewInputs(2)
	b.Input(circuit.BinaryPort("x", x))
	b.Output(circuit.BitPort("one", b.Spells(x, circuit.NewInt(1))))
	c, err := b.Build(circuit.Family)
	if err != nil {
		log.Fatal(err)
	}
	if err := verilog.Write(context.Background(), os.Stdout, "decoder", c); err != nil {
		log.Fatal(err)
	}
	// Output:
	// // Written by tczero.
	// module \decoder (
	//   \x[0] ,
	//   \x[1] ,
	//   \one );
	//   input \x[0] ;
	//   input \x[1] ;
	//   output \one ;
	//   wire n3;
	//   assign n3 = \x[0]  & ~\x[1] ;
	//   assign \one  = n3;
	// endmodule
}
