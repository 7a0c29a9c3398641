package bench

import (
	"context"
	"io"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/sink"
)

// ABC reads only ASCII, and takes any line that starts with INPUT or OUTPUT for a declaration.
var syntax = sink.Syntax{Special: "#=(),", ASCII: true, Prefixes: []string{"INPUT", "OUTPUT"}}

// Write writes c with its threshold gates expanded to adders and without its
// assumptions. The model's name goes into a comment.
func Write(ctx context.Context, w io.Writer, model string, c *circuit.Circuit) error {
	net, names, err := sink.Logic(ctx, c, syntax)
	if err != nil {
		return err
	}
	out := sink.New(ctx, w)
	out.Print("# ", names.Title(), "\n# ", sink.ModelName(model), "\n")
	for _, name := range names.Inputs {
		out.Print("INPUT(", name, ")\n")
	}
	for _, name := range names.Outputs {
		out.Print("OUTPUT(", name, ")\n")
	}
	inverted := make([]bool, 1+net.Inputs+len(net.Gates))
	operand := func(wire circuit.Wire) string {
		node := wire.Node()
		if !wire.Negated() {
			return names.Node(node)
		}
		name := names.Inner(node) + "_not"
		if !inverted[node] {
			inverted[node] = true
			out.Print(name, " = NOT(", names.Node(node), ")\n")
		}
		return name
	}
	for k := 0; k < len(net.Gates) && !out.Failed(); k++ {
		g, kind := net.Gates[k], "AND"
		switch {
		case g.Xor:
			kind = "XOR"
		case g.X.Negated() && g.Y.Negated():
			kind, g.X, g.Y = "NOR", g.X.Not(), g.Y.Not()
		}
		x, y := operand(g.X), operand(g.Y)
		out.Print(names.Node(net.Wire(k).Node()), " = ", kind, "(", x, ", ", y, ")\n")
	}
	for k, wire := range net.Outputs {
		writeOutput(out, names.Outputs[k], names.Node(wire.Node()), wire)
	}
	return out.Flush()
}

func writeOutput(out sink.Writer, name, driver string, wire circuit.Wire) {
	switch {
	case wire == circuit.False:
		out.Print(name, " = gnd\n")
	case wire == circuit.True:
		out.Print(name, " = vdd\n")
	case wire.Negated():
		out.Print(name, " = NOT(", driver, ")\n")
	case name != driver:
		out.Print(name, " = BUFF(", driver, ")\n")
	}
}
