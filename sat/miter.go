package sat

import (
	"context"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// A miter holds two matched circuits as one, over shared inputs.
type miter struct {
	joint       *circuit.Circuit
	left, right side
	domain      circuit.Wire   // both sides take the input
	oneSided    circuit.Wire   // just one side takes it
	differences []circuit.Wire // some is 1 exactly when the outputs differ
}

// A side is a circuit and the copies, in a joint circuit, of what it states.
type side struct {
	original *circuit.Circuit
	image    circuit.Image
	domain   circuit.Wire
	breaches []circuit.Wire // each is 1 when an obligation fails
}

func embedSide(b *circuit.Builder, c *circuit.Circuit, inputs []circuit.Wire) side {
	s := side{original: c, image: b.Embed(c, inputs)}
	var assumed []circuit.Wire
	for _, assumption := range c.Assumptions() {
		assumed = append(assumed, s.image.Wire(assumption.Wire))
	}
	s.domain = b.And(assumed...)
	for _, obligation := range c.Obligations() {
		s.breaches = append(s.breaches, s.image.Wire(obligation.Wire).Not())
	}
	return s
}

func newMiter(ctx context.Context, left, right *circuit.Circuit, opts Options) (*miter, error) {
	left, right, err := Match(ctx, left, right, opts)
	if err != nil {
		return nil, err
	}
	b := circuit.NewBuilder(ctx, jointLimits(opts.Limits))
	inputs := b.InputsLike(left.Inputs())
	var recoded []circuit.Wire
	for k, port := range right.Inputs() {
		for e := range port.Elements {
			recoded = append(recoded, operandOf(inputs[k], e).recode(b, operandOf(port, e))...)
		}
	}
	m := &miter{left: embedSide(b, left, circuit.PortWires(inputs)), right: embedSide(b, right, recoded)}
	m.domain = b.And(m.left.domain, m.right.domain)
	if left.Kind() == circuit.Family && right.Kind() == circuit.Family && !opts.CommonDomain {
		m.oneSided = b.Xor(m.left.domain, m.right.domain)
	}
	for k := range left.Outputs() {
		leftPort, rightPort := m.left.image.Port(left.Outputs()[k]), m.right.image.Port(right.Outputs()[k])
		for e := range leftPort.Elements {
			m.differences = append(m.differences, operandOf(leftPort, e).differences(b, operandOf(rightPort, e))...)
		}
	}
	m.joint, err = b.Build(circuit.Model)
	return m, err
}

// jointLimits leaves room for two circuits that are each within limits, and for their comparison.
func jointLimits(limits circuit.Limits) circuit.Limits {
	const room = 4
	limits = limits.OrDefault()
	limits.Gates = max(limits.Gates, room*limits.Gates)
	limits.Wires = max(limits.Wires, room*limits.Wires)
	return limits
}

// A replay is what an original circuit does on one input.
type replay struct {
	trace      circuit.Trace
	outputs    circuit.Values
	assumption *circuit.Assumption // the first that fails
	obligation *circuit.Assumption // likewise
}

// replay runs the original circuit from port values, so that it checks the joining too.
func (s side) replay(inputs circuit.Values) (replay, error) {
	bits, err := circuit.Encode(s.original.Inputs(), inputs)
	if err != nil {
		return replay{}, errReplay
	}
	trace := s.original.Run(bits)
	firstFailing := func(conditions []circuit.Assumption) *circuit.Assumption {
		k := slices.IndexFunc(conditions, func(c circuit.Assumption) bool { return !trace.Bit(c.Wire) })
		if k < 0 {
			return nil
		}
		return &conditions[k]
	}
	return replay{
		trace:      trace,
		outputs:    circuit.Decode(s.original.Outputs(), trace.Bit),
		assumption: firstFailing(s.original.Assumptions()),
		obligation: firstFailing(s.original.Obligations()),
	}, nil
}

// describeDomain names the inputs that all the circuits take.
func describeDomain(circuits ...*circuit.Circuit) string {
	var texts []string
	for _, c := range circuits {
		for _, assumption := range c.Assumptions() {
			if !slices.Contains(texts, assumption.Text) {
				texts = append(texts, assumption.Text)
			}
		}
	}
	if texts == nil {
		return "all inputs"
	}
	return "inputs with " + strings.Join(texts, "; ")
}
