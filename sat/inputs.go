package sat

import (
	"github.com/tczero/tczero/circuit"
)

// A digit is one free choice among the inputs: a wire that is 0 or 1, or a one-hot
// element, of which exactly one wire is 1. The prover works with digits throughout,
// so one-hot inputs need no constraint.
type digit struct {
	wires  []circuit.Wire
	oneHot bool
}

func (d digit) radix() int {
	if d.oneHot {
		return len(d.wires)
	}
	return 2
}

// wire returns the wire that is 1 when the digit has the value, if there is one.
func (d digit) wire(value int) (circuit.Wire, bool) {
	if d.oneHot {
		return d.wires[value], true
	}
	return d.wires[0], value == 1
}

func digitsOf(c *circuit.Circuit) []digit {
	var digits []digit
	for _, port := range c.Inputs() {
		for _, element := range port.Elements {
			if port.Coding == circuit.OneHot {
				digits = append(digits, digit{element.Wires, true})
				continue
			}
			for k := range element.Wires {
				digits = append(digits, digit{wires: element.Wires[k : k+1]})
			}
		}
	}
	return digits
}

// An assignment is a value for each digit.
type assignment []int

// values returns the assignment as the values of the input ports of c.
func (a assignment) values(c *circuit.Circuit) circuit.Values {
	set := make(map[circuit.Wire]bool)
	for k, d := range digitsOf(c) {
		if wire, ok := d.wire(a[k]); ok {
			set[wire] = true
		}
	}
	return circuit.Decode(c.Inputs(), func(w circuit.Wire) bool { return set[w] })
}
