package encode

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/circuit"
)

// A diagram recurses once a term, and overflowing the stack ends the process.
func TestAVeryWideSumDoesNotOverflowTheStack(t *testing.T) {
	const terms = 20_000
	defer func(most int) { maxDiagramTerms = most }(maxDiagramTerms)
	maxDiagramTerms = terms / 10
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))

	b := circuit.NewBuilder(t.Context(), circuit.Limits{})
	wires := b.NewInputs(terms)
	b.Input(circuit.BinaryPort("x", wires))
	var sum circuit.Sum
	for _, wire := range wires {
		sum.Add(wire, circuit.NewInt(1))
	}
	atLeastTwo := b.AtLeast(&sum, circuit.NewInt(2))
	c, err := b.Build(circuit.Family)
	require.NoError(t, err)
	encoding, err := Encode(t.Context(), c, []circuit.Wire{atLeastTwo}, Options{})
	require.NoError(t, err)

	words := make([]uint64, encoding.Graph.Len())
	words[1], words[terms] = 0b1010, 0b1100
	encoding.Graph.Simulate(words)
	require.Equal(t, uint64(0b1000), encoding.Roots[0].Word(words))
}
