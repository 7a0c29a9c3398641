package bdd

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Random operations on six variables are held to truth tables, while work is cut
// short and nodes are collected all the time.
func TestRefsAreEqualExactlyWhenTruthTablesAre(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	m := New()
	refs, tables := []Ref{False}, []uint64{0}
	for level := range 6 {
		var table uint64
		for row := range 64 {
			table |= uint64(row>>level&1) << row
		}
		refs, tables = append(refs, m.Variable(level)), append(tables, table)
	}
	pick := func() (Ref, uint64) {
		k, negate := r.IntN(len(refs)), r.Uint64N(2)
		return refs[k].NotIf(negate == 1), tables[k] ^ -negate
	}
	cutShort := 0
	for step := range 20_000 {
		f, x := pick()
		g, y := pick()
		h, z := pick()
		grants := r.IntN(12)
		m.Allow(func() int64 { grants--; return int64(max(0, min(grants, 2))) })
		ref, table := m.Ite(f, g, h), x&y|^x&z
		if m.Exhausted() {
			cutShort++
			continue
		}
		for k := range refs {
			if (refs[k] == ref) != (tables[k] == table) {
				t.Fatalf("step %d: refs %d and %d for tables %x and %x", step, refs[k], ref, tables[k], table)
			}
		}
		if ref != False {
			row := 0
			for _, level := range m.Witness(ref) {
				row |= 1 << level
			}
			require.EqualValues(t, 1, table>>row&1)
		}
		if len(refs) < 300 {
			refs, tables = append(refs, ref), append(tables, table)
		} else {
			k := 7 + r.IntN(len(refs)-7)
			refs[k], tables[k] = ref, table
		}
		if step%2000 == 0 {
			m.Collect(refs)
		}
	}
	require.Greater(t, cutShort, 1000)
}
