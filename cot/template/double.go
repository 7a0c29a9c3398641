package template

import (
	"context"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// embed copies to b the gates that the roots depend on, and narrows b to the copy's
// domain. Most questions are about a small part of the circuit.
func (p *ports) embed(b *circuit.Builder, inputs, roots []circuit.Wire) circuit.Image {
	c := p.circuit
	image := make(circuit.Image, c.Nodes())
	if b.Err() != nil {
		return image
	}
	for k, wire := range circuit.PortWires(c.Inputs()) {
		image[wire.Node()] = inputs[k].NotIf(wire.Negated())
	}
	stored := map[*circuit.Form]circuit.Stored{}
	for node, needed := range c.Cone(slices.Concat(roots, p.domain())...) {
		gate, ok := c.Gate(node)
		if !ok || !needed || b.Err() != nil {
			continue
		}
		if _, ok := stored[gate.Form]; !ok {
			var sum circuit.Sum
			for k := range gate.Form.Len() {
				sum.Add(image.Wire(gate.Form.Wire(k)), gate.Form.Weight(k))
			}
			stored[gate.Form] = b.Store(&sum)
		}
		image[node] = b.Threshold(stored[gate.Form], gate.Threshold)
	}
	for _, assumption := range c.Assumptions() {
		b.Assume(image.Wire(assumption.Wire), assumption.Text)
	}
	return image
}

// domain returns the wires that are all 1 on the inputs of the domain.
func (p *ports) domain() []circuit.Wire {
	var wires []circuit.Wire
	for _, assumption := range p.circuit.Assumptions() {
		wires = append(wires, assumption.Wire)
	}
	return wires
}

// A double is two copies of part of the circuit under construction, each in its domain.
type double struct {
	*circuit.Builder
	inputs [2][]circuit.Wire
	images [2]circuit.Image
}

// newDouble copies what the roots depend on. A shared symbol feeds both copies. The
// inputs for the others alternate, an order that keeps decision diagrams narrow.
func (p *ports) newDouble(ctx context.Context, roots []circuit.Wire, shared func(symbol int) bool) double {
	d := double{Builder: circuit.NewBuilder(ctx, p.limits)}
	both := circuit.Port{Name: p.w.Name, Coding: p.w.Coding, Array: true}
	for k, element := range p.w.Elements {
		for side := range d.inputs {
			if side == 0 || !shared(p.symbolOf[k]) {
				element.Index, element.Wires = []int{len(both.Elements)}, d.NewInputs(len(p.w.Elements[k].Wires))
				both.Elements = append(both.Elements, element)
			}
			d.inputs[side] = append(d.inputs[side], element.Wires...)
		}
	}
	d.Input(both)
	for side, inputs := range d.inputs {
		d.images[side] = p.embed(d.Builder, inputs, roots)
	}
	return d
}

// differences returns, for each of the circuit's wires, one that is 1 when its copies differ.
func (d double) differences(wires []circuit.Wire) []circuit.Wire {
	differs := make([]circuit.Wire, len(wires))
	for k, wire := range wires {
		if left, right := d.images[0].Wire(wire), d.images[1].Wire(wire); left != right {
			differs[k] = d.Xor(left, right)
		}
	}
	return differs
}
