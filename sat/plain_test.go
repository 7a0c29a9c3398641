package sat

import (
	"bytes"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/irifrance/gini"
	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/circuit"
)

func TestPlainEncodingsAreSatisfiableExactlyWhenCircuitsDiffer(t *testing.T) {
	for seed := range 300 {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		bp := randomBlueprint(r)
		left, right := bp.pair(t, r)
		truth := bp.truth(left, right)
		if truth == "domains differ" {
			continue
		}
		var cnf, opb bytes.Buffer
		require.NoError(t, WriteDIMACS(t.Context(), &cnf, left, right, Options{}))
		solver, err := gini.NewDimacs(&cnf)
		require.NoError(t, err)
		require.Equal(t, truth == Refuted.String(), outcome(solver.Solve()) == satisfiable, "seed %d", seed)

		if len(bp.inputs()) > 32 {
			continue
		}
		require.NoError(t, WriteOPB(t.Context(), &opb, left, right, Options{}))
		m, err := newMiter(t.Context(), left, right, Options{})
		require.NoError(t, err)
		solved := false
		for _, bits := range bp.inputs() {
			trace := m.joint.Run(bits)
			solved = solved || meetsOPB(t, opb.String(), trace)
			for _, wire := range m.differences { // a gate cannot take the wrong value
				if _, isGate := m.joint.Gate(wire.Node()); isGate {
					trace[wire.Node()] = !trace[wire.Node()]
					require.False(t, meetsOPB(t, opb.String(), trace), "seed %d", seed)
					trace[wire.Node()] = !trace[wire.Node()]
				}
			}
		}
		require.Equal(t, truth == Refuted.String(), solved, "seed %d", seed)
	}
}

func meetsOPB(t *testing.T, text string, trace circuit.Trace) bool {
	for line := range strings.Lines(text) {
		if line[0] == '*' {
			continue
		}
		words, sum := strings.Fields(line), new(big.Int)
		for ; words[0] != ">="; words = words[2:] {
			weight, _ := new(big.Int).SetString(words[0], 10)
			variable, err := strconv.Atoi(words[1][1:])
			require.NoError(t, err)
			if trace[variable-1] {
				sum.Add(sum, weight)
			}
		}
		if bound, _ := new(big.Int).SetString(words[1], 10); sum.Cmp(bound) < 0 {
			return false
		}
	}
	return true
}
