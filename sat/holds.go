package sat

import (
	"context"
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// Holds decides whether, on the whole domain, every output has the value 1 and every
// obligation is met. The outputs must be bits. An empty domain is [ErrEmptyDomain].
func Holds(ctx context.Context, c *circuit.Circuit, opts Options) (Result, error) {
	return answer(opts, func(p *prover, result *Result) error {
		c, err := claimsOf(c, opts.Outputs)
		if err != nil {
			return err
		}
		var failures []circuit.Wire
		for _, wire := range circuit.PortWires(c.Outputs()) {
			failures = append(failures, wire.Not())
		}
		for _, obligation := range c.Obligations() {
			failures = append(failures, obligation.Wire.Not())
		}
		return p.never(ctx, c, failures, result)
	})
}

// Find looks for an input in the domain that sets the wire goal. The verdict is about
// the claim that there is none: [Refuted] comes with such an input. Obligations are
// not checked. An empty domain is [ErrEmptyDomain].
func Find(ctx context.Context, c *circuit.Circuit, goal circuit.Wire, opts Options) (Result, error) {
	return answer(opts, func(p *prover, result *Result) error {
		return p.never(ctx, c, []circuit.Wire{goal}, result)
	})
}

// claimsOf returns c with just the outputs to prove.
func claimsOf(c *circuit.Circuit, keep []string) (_ *circuit.Circuit, err error) {
	outputs := c.Outputs()
	if keep != nil {
		if outputs, err = narrow(outputs, keep, c.Kind() == circuit.Netlist, "the circuit"); err != nil {
			return nil, err
		}
	}
	for _, port := range outputs {
		if port.Coding != circuit.Bit {
			return nil, &PortError{Outputs: true,
				Reason: fmt.Sprintf("output %s is %s, but only a bit can be proved to be 1", port.Name, port.Coding)}
		}
	}
	if len(circuit.PortWires(outputs)) == 0 {
		return nil, &PortError{Outputs: true, Reason: "there are no output wires to prove"}
	}
	return c.WithPorts(c.Kind(), c.Inputs(), outputs)
}

// never decides the claim that none of the goals, which are wires of c, is 1 in its domain.
func (p *prover) never(ctx context.Context, c *circuit.Circuit, goals []circuit.Wire, result *Result) error {
	result.Domain = describeDomain(c)
	b := circuit.NewBuilder(ctx, jointLimits(p.opts.Limits))
	s := embedSide(b, c, circuit.PortWires(b.InputsLike(c.Inputs())))
	joint, err := b.Build(circuit.Model)
	if err != nil {
		return err
	}
	if err := p.checkInhabited(ctx, joint, s.domain); err != nil {
		return err
	}
	copies := make([]circuit.Wire, len(goals))
	for k, goal := range goals {
		copies[k] = s.image.Wire(goal)
	}
	found, err := p.search(ctx, problem{joint, s.domain, copies})
	if err != nil {
		return err
	}
	if found.inputs == nil {
		result.Verdict, result.Method = Proved, found.method
		return nil
	}
	r, err := s.replay(found.inputs)
	if err != nil || r.assumption != nil || !slices.ContainsFunc(goals, r.trace.Bit) {
		return errReplay
	}
	result.Verdict = Refuted
	result.Counterexample = &Counterexample{Inputs: found.inputs, Left: r.outputs}
	if r.obligation != nil {
		result.Counterexample.Obligation = r.obligation.Text
	}
	return nil
}
