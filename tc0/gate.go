package tc0

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// A Gate is one element of a block as the text defines it. Without the circuit
// it cannot be known that two names are one wire, or that a name is a constant,
// so the gate that [Family.Build] makes may have fewer terms. It has the same value.
type Gate struct {
	Name      string
	Terms     []Term
	Threshold circuit.Int
	Negated   bool // the element is 1 when the sum is below the threshold, not when it reaches it
}

// A Term is a named wire with its weight. A gate that has no name is called by
// its text in square brackets, as in "[alternating >= 3]".
type Term struct {
	Wire   string
	Weight circuit.Int
}

// Gate returns one element, such as "disk[17]" or "case[0,1]", of a gate or output
// block. It evaluates that element alone, however large the circuit is.
func (f *Family) Gate(ctx context.Context, args map[string]int, element string, limits circuit.Limits) (_ *Gate, err error) {
	defer catch(&err)
	m := newMachine(f, newRun(ctx, limits))
	m.sketch = newSketch()
	m.setParams(args)
	d, subscripts, err := m.element(element)
	if err != nil {
		return nil, err
	}
	m.bind(d.place(), d, subscripts)
	gate := &Gate{Name: elementName(d.name, subscripts), Threshold: one}
	top, negated := m.topGate(d.body)
	sum := m.pushSum()
	if top.isGate() {
		gate.Threshold, gate.Negated = m.inequality(top, sum)
	} else {
		m.addBit(top, one, sum)
	}
	gate.Negated = gate.Negated != negated
	terms, constant := m.flatten(top, sum).Terms()
	gate.Threshold, gate.Terms = gate.Threshold.Sub(constant), make([]Term, len(terms))
	for k, term := range terms {
		m.spend(top, 1)
		gate.Terms[k] = Term{m.sketch.name(term.Wire), term.Weight}
	}
	return gate, nil
}

// isGate reports whether e is one threshold gate, or the negation of one.
func (e *expr) isGate() bool {
	switch e.op {
	case opLess, opAtMost, opGreater, opAtLeast, opAnd, opOr, opAny, opAll:
		return e.sort != sortIndex
	}
	return false
}

// topGate looks through the lets, cases and negations around a body.
func (m *machine) topGate(e *expr) (top *expr, negated bool) {
	for top = m.chosen(e); top.op == opNot; top = m.chosen(top.args[0]) {
		negated = !negated
	}
	return top, negated
}

// element reads the name of an element. Subscripts may also be written as a
// netlist has them: "x[1][2]", and "move[S]" for a label.
func (m *machine) element(text string) (*decl, []circuit.Int, error) {
	name, rest, indexed := strings.Cut(text, "[")
	name = strings.TrimSpace(name)
	d := m.names[name]
	switch {
	case d == nil:
		known := append(m.namesOf(declGate), m.namesOf(declOutput)...)
		return nil, nil, fmt.Errorf("%s has no gate or output %q%s", m.src.file, name, suggest(name, known))
	case d.kind != declGate && d.kind != declOutput:
		return nil, nil, fmt.Errorf("%s is declared by %v, so it is not a gate", name, d.kind)
	}
	var parts []string
	rest, closed := strings.CutSuffix(strings.TrimSpace(rest), "]")
	if indexed {
		parts = strings.Split(strings.ReplaceAll(rest, "][", ","), ",")
	}
	if indexed != closed || len(parts) != len(d.ranges) {
		return nil, nil, fmt.Errorf("%q names no gate: %s takes %s in square brackets", text, name, plural(len(d.ranges), "subscript"))
	}
	subscripts := make([]circuit.Int, len(parts))
	for k, part := range parts {
		part = strings.TrimSpace(part)
		value, ok := circuit.ParseInt(part)
		if place := slices.Index(d.labels, part); !ok && place >= 0 && k == len(parts)-1 {
			m.bind(d.place(), &decl{name: d.name, ranges: d.ranges[:k]}, subscripts[:k])
			value, ok = m.index(d.ranges[k].low).Add(circuit.NewInt(place)), true
		}
		if !ok {
			return nil, nil, fmt.Errorf("%q names no gate: the subscript %q is not an integer", text, part)
		}
		subscripts[k] = value
	}
	return d, subscripts, nil
}
