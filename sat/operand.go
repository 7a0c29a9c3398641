package sat

import (
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// An operand is one element of a port, seen as a value: a number or a label.
type operand struct {
	circuit.Element
	oneHot bool
}

func operandOf(port circuit.Port, e int) operand {
	return operand{port.Elements[e], port.Coding == circuit.OneHot}
}

// labelNumber returns the number that has label as its text. "07" and "+7" are not the text of 7.
func labelNumber(label string) (circuit.Int, bool) {
	number, ok := circuit.ParseInt(label)
	return number, ok && number.Sign() >= 0 && number.String() == label
}

func (o operand) sameValues(other operand) bool {
	switch {
	case o.oneHot && other.oneHot:
		return len(o.Labels) == len(other.Labels) && missing(o.Labels, other.Labels) == nil
	case other.oneHot:
		return other.sameValues(o)
	case o.oneHot:
		width := len(other.Wires)
		return circuit.PowerOfTwo(width).Cmp(circuit.NewInt(len(o.Labels))) == 0 &&
			!slices.ContainsFunc(o.Labels, func(label string) bool {
				number, ok := labelNumber(label)
				return !ok || number.BitLen() > width
			})
	}
	return len(o.Wires) == len(other.Wires)
}

func (o operand) describeValues() string {
	if o.oneHot {
		return "the values " + circuit.Abridge(o.Labels)
	}
	return fmt.Sprintf("numbers of %d bits", len(o.Wires))
}

// indicators returns, for each label, a wire that is 1 when o has that value.
func (o operand) indicators(b *circuit.Builder, labels []string) []circuit.Wire {
	byLabel := make(map[string]circuit.Wire, len(o.Labels))
	for k, label := range o.Labels {
		byLabel[label] = o.Wires[k]
	}
	wires := make([]circuit.Wire, len(labels))
	for k, label := range labels {
		if o.oneHot {
			wires[k] = byLabel[label] // circuit.False for a label that o lacks
		} else if number, ok := labelNumber(label); ok {
			wires[k] = b.Spells(o.Wires, number)
		}
	}
	return wires
}

// recode returns the value of o in the coding of an operand with the same values.
func (o operand) recode(b *circuit.Builder, like operand) []circuit.Wire {
	if like.oneHot {
		return o.indicators(b, like.Labels)
	}
	if !o.oneHot {
		return o.Wires
	}
	bits := make([]circuit.Wire, len(like.Wires))
	for place := range bits {
		var set []circuit.Wire
		for k, label := range o.Labels {
			if number, _ := labelNumber(label); number.Bit(place) {
				set = append(set, o.Wires[k])
			}
		}
		bits[place] = b.Or(set...)
	}
	return bits
}

// differences returns wires of which some is 1 exactly when the two operands have
// different values, or either is one-hot and has no value.
func (o operand) differences(b *circuit.Builder, other operand) []circuit.Wire {
	var wires []circuit.Wire
	switch {
	case o.oneHot:
		for k, same := range other.indicators(b, o.Labels) {
			wires = append(wires, b.Xor(o.Wires[k], same))
		}
		wires = append(wires, other.indicators(b, missing(other.Labels, o.Labels))...)
		// If all the wires above are 0, other is as well formed as o.
		return append(wires, b.ExactlyOne(o.Wires...).Not())
	case other.oneHot:
		return other.differences(b, o)
	}
	for place := range max(len(o.Wires), len(other.Wires)) {
		wires = append(wires, b.Xor(o.bit(place), other.bit(place)))
	}
	return wires
}

func (o operand) bit(place int) circuit.Wire {
	if place < len(o.Wires) {
		return o.Wires[place]
	}
	return circuit.False
}
