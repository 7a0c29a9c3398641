package sat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// Match returns the two circuits with the same port names in the same order, and
// only the outputs that opts keeps. A netlist that meets typed ports takes them.
// Codings may still differ, but each input has the same values on both sides.
// Ports that cannot be matched give a [*PortError].
func Match(ctx context.Context, left, right *circuit.Circuit, opts Options) (_, _ *circuit.Circuit, err error) {
	leftPorts, rightPorts := [2][]circuit.Port{}, [2][]circuit.Port{}
	m := matcher{leftWires: left.Kind() == circuit.Netlist, rightWires: right.Kind() == circuit.Netlist}
	m.byPosition = opts.ByPosition
	if leftPorts[0], rightPorts[0], err = m.match(left.Inputs(), right.Inputs()); err != nil {
		return nil, nil, err
	}
	m.outputs, m.keep = true, opts.Outputs
	if leftPorts[1], rightPorts[1], err = m.match(left.Outputs(), right.Outputs()); err != nil {
		return nil, nil, err
	}
	if len(circuit.PortWires(leftPorts[1]))+len(circuit.PortWires(rightPorts[1])) == 0 {
		return nil, nil, m.errorf("there are no output wires to compare")
	}
	leftKind, rightKind := matchedKind(left, right), matchedKind(right, left)
	if left, err = left.WithPorts(leftKind, leftPorts[0], leftPorts[1]); err != nil {
		return nil, nil, err
	}
	if right, err = right.WithPorts(rightKind, rightPorts[0], rightPorts[1]); err != nil {
		return nil, nil, err
	}
	return left, right, ctx.Err()
}

func matchedKind(c, other *circuit.Circuit) circuit.Kind {
	if c.Kind() == circuit.Netlist && other.Kind() != circuit.Netlist {
		return circuit.Model
	}
	return c.Kind()
}

// A matcher pairs the inputs, or the outputs, of two circuits.
type matcher struct {
	outputs               bool
	leftWires, rightWires bool // the side is a netlist
	byPosition            bool
	keep                  []string
}

func (m matcher) errorf(format string, args ...any) *PortError {
	return &PortError{Outputs: m.outputs, Reason: fmt.Sprintf(format, args...)}
}

func (m matcher) noun() string {
	noun := "input"
	if m.outputs {
		noun = "output"
	}
	if m.leftWires || m.rightWires {
		return noun + " wire"
	}
	return noun + " port"
}

func (m matcher) match(left, right []circuit.Port) (_, _ []circuit.Port, err error) {
	if m.byPosition || circuit.Unnamed(left) || circuit.Unnamed(right) {
		if left, right, err = m.nameByPosition(left, right); err != nil {
			return nil, nil, err
		}
	}
	if m.keep != nil {
		if left, err = narrow(left, m.keep, m.leftWires, "the left side"); err != nil {
			return nil, nil, err
		}
		if right, err = narrow(right, m.keep, m.rightWires, "the right side"); err != nil {
			return nil, nil, err
		}
	}
	leftNames, rightNames := m.names(left), m.names(right)
	if err := m.sameNames(leftNames, rightNames); err != nil {
		return nil, nil, err
	}
	switch {
	case m.rightWires:
		return left, dress(right, left), nil
	case m.leftWires:
		return dress(left, right), right, nil
	}
	ordered := make([]circuit.Port, len(left))
	for k, port := range left {
		ordered[k] = right[slices.Index(rightNames, port.Name)]
		if err := m.comparable(port, ordered[k]); err != nil {
			return nil, nil, err
		}
	}
	return left, ordered, nil
}

// names returns what is matched: wires if either side has only those, and otherwise ports.
func (m matcher) names(ports []circuit.Port) []string {
	if m.leftWires || m.rightWires {
		return circuit.WireNames(ports)
	}
	return circuit.PortNames(ports)
}

// nameByPosition gives one side the names of the other, which is the more informative.
func (m matcher) nameByPosition(left, right []circuit.Port) (_, _ []circuit.Port, err error) {
	leftNames, rightNames := m.names(left), m.names(right)
	if len(leftNames) != len(rightNames) {
		return nil, nil, m.errorf("the left side has %d %ss and the right side %d, so they cannot be matched by position",
			len(leftNames), m.noun(), len(rightNames))
	}
	if m.leftWires && (!m.rightWires || circuit.Unnamed(left)) {
		return renamed(left, rightNames), right, nil
	}
	return left, renamed(right, leftNames), nil
}

func renamed(ports []circuit.Port, names []string) []circuit.Port {
	ports = slices.Clone(ports)
	for k := range ports {
		ports[k].Name = names[k]
	}
	return ports
}

// narrow keeps the named outputs. In a netlist the name disk also keeps disk[1], disk[2], ...
func narrow(ports []circuit.Port, keep []string, wires bool, owner string) ([]circuit.Port, error) {
	selects := func(name string, port circuit.Port) bool {
		return port.Name == name || wires && strings.HasPrefix(port.Name, name+"[")
	}
	for _, name := range keep {
		if !slices.ContainsFunc(ports, func(port circuit.Port) bool { return selects(name, port) }) {
			return nil, &PortError{Outputs: true, Reason: fmt.Sprintf("%s has no output %q; its outputs are %s",
				owner, name, circuit.Abridge(circuit.PortNames(ports)))}
		}
	}
	return slices.DeleteFunc(slices.Clone(ports), func(port circuit.Port) bool {
		return !slices.ContainsFunc(keep, func(name string) bool { return selects(name, port) })
	}), nil
}

func (m matcher) sameNames(left, right []string) error {
	var parts []string
	if only := missing(left, right); only != nil {
		parts = append(parts, "only the left side has "+circuit.Abridge(only))
	}
	if only := missing(right, left); only != nil {
		parts = append(parts, "only the right side has "+circuit.Abridge(only))
	}
	if parts == nil && len(left) == len(right) {
		return nil
	}
	if parts == nil {
		parts = []string{"two wires of one side have the same name"}
	}
	err := m.errorf("the %s names differ: %s", m.noun(), strings.Join(parts, "; "))
	err.ByName = len(left) == len(right)
	return err
}

// missing returns the names that are not among others.
func missing(names, others []string) []string {
	has := make(map[string]bool, len(others))
	for _, name := range others {
		has[name] = true
	}
	var only []string
	for _, name := range names {
		if !has[name] {
			only = append(only, name)
		}
	}
	return only
}

// dress returns ports like typed over the netlist's wires of the same names.
func dress(netlist, typed []circuit.Port) []circuit.Port {
	byName := make(map[string]circuit.Wire, len(netlist))
	for _, port := range netlist {
		byName[port.Name] = port.Elements[0].Wires[0]
	}
	names := circuit.WireNames(typed)
	dressed := make([]circuit.Port, len(typed))
	for k, port := range typed {
		dressed[k] = port.Rewire(func(circuit.Wire) circuit.Wire {
			wire := byName[names[0]]
			names = names[1:]
			return wire
		})
	}
	return dressed
}

func (m matcher) comparable(left, right circuit.Port) error {
	if len(left.Elements) != len(right.Elements) {
		return m.errorf("%s %s has %d values on the left side and %d on the right",
			m.noun(), left.Name, len(left.Elements), len(right.Elements))
	}
	if m.outputs {
		return nil
	}
	for e := range left.Elements {
		if a, b := operandOf(left, e), operandOf(right, e); !a.sameValues(b) {
			return m.errorf("input %s takes %s on the left side but %s on the right",
				left.ElementName(e), a.describeValues(), b.describeValues())
		}
	}
	return nil
}
