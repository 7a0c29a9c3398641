// Package lookup turns what a program answered for each move number into a circuit,
// so that the prover can compare a closed form with code that anyone can read.
package lookup

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/tczero/tczero/circuit"
)

// A Table is a circuit under construction, with the binary input i and one gate,
// a row, for each value that i may take.
type Table struct {
	builder *circuit.Builder
	rows    []circuit.Wire
}

// New returns a table whose domain is first <= i <= last. It fails at once if
// the rows and so many one-hot values for each would pass the limits.
func New(ctx context.Context, limits circuit.Limits, first, last, values int) (*Table, error) {
	b := circuit.NewBuilder(ctx, limits)
	width, count := bits.Len(uint(last)), last-first+1
	if !b.Fits(int64(count), int64(count)*int64(width+values)) {
		return nil, b.Err()
	}
	input := b.NewInputs(width)
	b.Input(circuit.BinaryPort("i", input))
	var index circuit.Sum
	for place, wire := range input {
		index.Add(wire, circuit.PowerOfTwo(place))
	}
	if first > 0 {
		b.Assume(b.AtLeast(&index, circuit.NewInt(first)), fmt.Sprintf("i >= %d", first))
	}
	if last < 1<<width-1 {
		b.Assume(b.AtLeast(&index, circuit.NewInt(last+1)).Not(), fmt.Sprintf("i <= %d", last))
	}
	rows := make([]circuit.Wire, count)
	for row := 0; row < count && b.Err() == nil; row++ {
		rows[row] = b.Spells(input, circuit.NewInt(first+row))
	}
	return &Table{b, rows}, b.Err()
}

// Output adds a one-hot output. In each row, counted from 0, its value is labels[choice(row)].
func (t *Table) Output(name string, labels []string, choice func(row int) int) {
	t.builder.Output(circuit.OneHotPort(name, t.oneHot(len(labels), choice), labels))
}

// OutputArray is like Output for an array with the subscripts first..last.
func (t *Table) OutputArray(name string, first, last int, labels []string, choice func(row, element int) int) {
	port := circuit.Port{Name: name, Coding: circuit.OneHot, Array: true}
	for e := first; e <= last && t.builder.Err() == nil; e++ {
		wires := t.oneHot(len(labels), func(row int) int { return choice(row, e) })
		port.Elements = append(port.Elements, circuit.Element{Index: []int{e}, Wires: wires, Labels: labels})
	}
	t.builder.Output(port)
}

func (t *Table) oneHot(count int, choice func(row int) int) []circuit.Wire {
	rowsOf := make([][]circuit.Wire, count)
	for row, wire := range t.rows {
		chosen := choice(row)
		rowsOf[chosen] = append(rowsOf[chosen], wire)
	}
	wires := make([]circuit.Wire, count)
	for k, rows := range rowsOf {
		wires[k] = t.builder.Or(rows...)
	}
	return wires
}

// Build returns the circuit.
func (t *Table) Build() (*circuit.Circuit, error) { return t.builder.Build(circuit.Family) }
