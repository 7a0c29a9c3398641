package dot_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/dot"
)

func TestColumnsAndSharedSums(t *testing.T) {
	b := circuit.NewBuilder(context.Background(), circuit.Limits{})
	x := b.NewInputs(3)
	b.Input(circuit.BinaryPort("x", x))
	b.Output(circuit.BitPort("one", b.ExactlyOne(x...)))
	c, err := b.Build(circuit.Family)
	require.NoError(t, err)

	var text strings.Builder
	require.NoError(t, dot.Write(t.Context(), &text, "one", c))
	for _, want := range []string{
		`column0; n1 [label="x[0]"`, `column1; n4 [label="≥ 1"`, `column1; n5 [label="≥ 2"`,
		`column2; n6 [label="and"`, `column3; out0 [label="one"`, "n5 -> n6 [arrowhead=odot",
	} {
		require.Contains(t, text.String(), want)
	}
	require.Equal(t, 1, strings.Count(text.String(), " n1 -> "), "both gates read the input through one sum")
}
