package template

import (
	"context"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// batchLanes is the number of inputs that are simulated at once.
const batchLanes = 256

// A batch runs the circuit on many inputs.
type batch struct {
	*circuit.Simulator
	digits []inputDigit
	domain []circuit.Wire
}

// newBatch simulates the input, the answer, the domain and the further wires.
func (p *ports) newBatch(further []circuit.Wire) *batch {
	b := &batch{digits: p.digits()}
	for _, assumption := range p.circuit.Assumptions() {
		b.domain = append(b.domain, assumption.Wire)
	}
	roots := slices.Concat(circuit.PortWires(p.circuit.Inputs()), p.answerWires(), b.domain, further)
	b.Simulator = circuit.NewSimulator(p.circuit, batchLanes/64, roots...)
	return b
}

// each calls next count times for the digits of an input, and calls visit with the
// value of every wire on those inputs that are in the domain.
func (b *batch) each(ctx context.Context, count int, next func() []int, visit func(bit func(circuit.Wire) bool)) error {
	for ; count > 0; count -= batchLanes {
		for _, digit := range b.digits {
			for _, wire := range digit.wires {
				clear(b.Input(wire))
			}
		}
		lanes := min(count, batchLanes)
		for lane := range lanes {
			for k, value := range next() {
				b.digits[k].set(b.Simulator, lane, value)
			}
		}
		if err := b.Run(ctx); err != nil {
			return err
		}
		for lane := range lanes {
			if err := ctx.Err(); err != nil {
				return err
			}
			bit := func(w circuit.Wire) bool { return b.Word(w, lane/64)>>(lane%64)&1 != 0 }
			if !slices.ContainsFunc(b.domain, func(w circuit.Wire) bool { return !bit(w) }) {
				visit(bit)
			}
		}
	}
	return nil
}

// pack appends the values of the wires to text, eight to a byte.
func pack(text []byte, wires []circuit.Wire, bit func(circuit.Wire) bool) []byte {
	for k, wire := range wires {
		if k%8 == 0 {
			text = append(text, 0)
		}
		if bit(wire) {
			text[len(text)-1] |= 1 << (k % 8)
		}
	}
	return text
}
