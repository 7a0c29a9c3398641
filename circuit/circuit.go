// Package circuit holds threshold circuits: it builds, runs and measures them.
//
// A gate is 1 when its weighted sum is at least its threshold. Weights and
// thresholds are exact at any size. The weighted sum, a [Form], is stored once
// however many gates read it, and negation is a free property of a [Wire].
//
// A [Builder] makes a [Circuit], which never changes afterwards and is safe for
// concurrent use. Nothing here recurses over gates, so depth is no obstacle.
package circuit

import "slices"

// A Wire is a node (the constant, an input or a gate) or its negation.
// A gate reads only nodes with lower numbers.
type Wire uint32

// The constant wires, which are node 0 and its negation.
const (
	False Wire = iota
	True
)

// NodeWire returns the wire that carries the value of a node.
func NodeWire(node int) Wire { return Wire(node << 1) }

// Node returns the number of the node that drives w.
func (w Wire) Node() int { return int(w >> 1) }

// Negated reports whether w is the negation of its node.
func (w Wire) Negated() bool { return w&1 == 1 }

// Not returns the negation of w.
func (w Wire) Not() Wire { return w ^ 1 }

// NotIf returns the negation of w if negate is set, and w otherwise.
func (w Wire) NotIf(negate bool) Wire {
	if negate {
		return w.Not()
	}
	return w
}

// A Gate is 1 when its form is at least its threshold. The form has two terms or
// more, and the threshold is above the form's least value and within its range.
type Gate struct {
	Form      *Form
	Threshold Int
}

// Kind says how much a circuit states about its ports and its domain.
type Kind int

const (
	// Family circuits have typed ports and state their domain, which is every
	// input when they assume nothing.
	Family Kind = iota
	// Model circuits have typed ports and state no domain.
	Model
	// Netlist circuits have one Bit port for each wire and state no domain.
	Netlist
)

// An Assumption is a wire that is 1 on the inputs for which a circuit is specified.
type Assumption struct {
	Wire Wire
	Text string // the condition, for people
}

// A Circuit is a set of threshold gates with named ports.
// The slices that its methods return must not be changed.
type Circuit struct {
	kind        Kind
	nodes       []Gate // without a form for the constant and the inputs
	forms       int
	inputs      []Port
	outputs     []Port
	assumptions []Assumption
	obligations []Assumption
}

// Kind returns what the circuit states about itself.
func (c *Circuit) Kind() Kind { return c.kind }

// Inputs returns the input ports in the order of their declaration.
func (c *Circuit) Inputs() []Port { return c.inputs }

// Outputs returns the output ports in the order of their declaration.
func (c *Circuit) Outputs() []Port { return c.outputs }

// Assumptions returns the stated conditions on the inputs. That each one-hot
// input has exactly one wire set goes without saying and is not among them.
func (c *Circuit) Assumptions() []Assumption { return c.assumptions }

// Nodes returns the number of nodes, with the constant and any gate that no output reads.
func (c *Circuit) Nodes() int { return len(c.nodes) }

// Forms returns a bound on [Form.ID], for tables indexed by form.
func (c *Circuit) Forms() int { return c.forms }

// Gate returns the gate at a node, or false if the node is the constant or an input.
func (c *Circuit) Gate(node int) (Gate, bool) {
	return c.nodes[node], c.nodes[node].Form != nil
}

// Cone marks, by node, everything that the roots depend on, themselves included.
func (c *Circuit) Cone(roots ...Wire) []bool {
	needed := make([]bool, len(c.nodes))
	for _, root := range roots {
		needed[root.Node()] = true
	}
	seen := make([]bool, c.forms)
	for node, gate := range slices.Backward(c.nodes) {
		if !needed[node] || gate.Form == nil || seen[gate.Form.id] {
			continue
		}
		seen[gate.Form.id] = true
		for _, wire := range gate.Form.wires {
			needed[wire.Node()] = true
		}
	}
	return needed
}

// WithPorts returns a circuit that shares the gates of c under other ports. The
// inputs must hold exactly the input wires of c, in any order.
func (c *Circuit) WithPorts(kind Kind, inputs, outputs []Port) (*Circuit, error) {
	other := *c
	other.kind, other.inputs, other.outputs = kind, inputs, outputs
	if err := other.checkPorts(); err != nil {
		return nil, err
	}
	return &other, nil
}
