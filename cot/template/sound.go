package template

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/sat"
)

// find returns the trace of an input in the domain of c that sets goal, or nil if it
// proves that there is none.
func (p *ports) find(ctx context.Context, c *circuit.Circuit, goal circuit.Wire) (circuit.Trace, error) {
	result, err := sat.Find(ctx, c, goal, sat.Options{Limits: p.limits})
	switch {
	case err != nil:
		return nil, err
	case result.Verdict == sat.Proved:
		return nil, nil
	case result.Verdict == sat.Undecided:
		return nil, cmp.Or(ctx.Err(), error(&UndecidedError{result.Reason}))
	}
	bits, err := circuit.Encode(c.Inputs(), result.Counterexample.Inputs)
	if err != nil {
		return nil, err
	}
	return c.Run(bits), nil
}

// An UndecidedError reports that the prover gave up before the context ended.
type UndecidedError struct {
	Reason string
}

func (e *UndecidedError) Error() string { return e.Reason }

// checkSound proves that the outputs mean something on the whole domain.
func (p *ports) checkSound(ctx context.Context) error {
	b := circuit.NewBuilder(ctx, p.limits)
	image := p.embed(b, circuit.PortWires(b.InputsLike(p.circuit.Inputs())))
	var faults []circuit.Wire
	for _, obligation := range p.circuit.Obligations() {
		faults = append(faults, image.Wire(obligation.Wire).Not())
	}
	if p.answer.Coding == circuit.OneHot {
		for _, element := range image.Port(p.answer).Elements {
			faults = append(faults, b.ExactlyOne(element.Wires...).Not())
		}
	}
	goal := b.Or(faults...)
	c, err := b.Build(circuit.Family)
	if err != nil {
		return err
	}
	trace, err := p.find(ctx, c, goal)
	if trace == nil {
		return err
	}
	w := circuit.Decode(c.Inputs(), trace.Bit)
	outputs, err := p.circuit.Eval(w)
	if err != nil {
		return fmt.Errorf("on %s: %w", w, err)
	}
	answer, _ := outputs.Get(p.answer.Name)
	return fmt.Errorf("the answer is not one-hot: %s gives %s", w, answer)
}

// embed adds a copy of the circuit to b, and narrows b to the copy's domain.
func (p *ports) embed(b *circuit.Builder, inputs []circuit.Wire) circuit.Image {
	image := b.Embed(p.circuit, inputs)
	for _, assumption := range p.circuit.Assumptions() {
		b.Assume(image.Wire(assumption.Wire), assumption.Text)
	}
	return image
}

// checkCausal proves that no note depends on a later symbol. The wiring shows that
// for most notes, and the prover is asked about the rest.
func (p *ports) checkCausal(ctx context.Context) error {
	latest := p.latestSymbols()
	for t, row := range p.notes {
		if slices.ContainsFunc(row, func(w circuit.Wire) bool { return latest[w.Node()] > t }) {
			if err := p.checkStep(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// latestSymbols returns, by node, the number of the last symbol that is wired to it.
func (p *ports) latestSymbols() []int {
	latest := make([]int, p.circuit.Nodes())
	for k, wires := range p.symbols {
		for _, wire := range wires {
			latest[wire.Node()] = k + 1
		}
	}
	byForm := make([]int, p.circuit.Forms())
	for node := range latest {
		gate, ok := p.circuit.Gate(node)
		if !ok {
			continue
		}
		form := gate.Form
		if byForm[form.ID()] == 0 {
			for k := range form.Len() {
				byForm[form.ID()] = max(byForm[form.ID()], latest[form.Wire(k).Node()])
			}
		}
		latest[node] = byForm[form.ID()]
	}
	return latest
}

// checkStep proves that inputs with the same first t symbols have the same notes after t.
func (p *ports) checkStep(ctx context.Context, t int) error {
	d := p.newDouble(ctx, func(symbol int) bool { return symbol <= t })
	differs := d.differences(p.notes[t])
	goal := d.Or(differs...)
	c, err := d.Build(circuit.Family)
	if err != nil {
		return err
	}
	trace, err := p.find(ctx, c, goal)
	if trace == nil {
		return err
	}
	var w [2]circuit.Values
	for k, image := range d.images {
		w[k] = circuit.Decode([]circuit.Port{image.Port(p.w)}, trace.Bit)
	}
	return fmt.Errorf("note[%d, %d] depends on a later symbol: it may depend on the first %d only, but differs between %s and %s",
		t, slices.IndexFunc(differs, trace.Bit)+1, t, w[0], w[1])
}
