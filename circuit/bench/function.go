package bench

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/source"
)

// widestTable is the most fan-ins of a LUT, whose table is then 4 MB of digits.
const widestTable = 24

// oneOrMore is the fan-in of the gates that take any number.
const oneOrMore = -1

type function struct {
	apply   func(b *circuit.Builder, fanIns ...circuit.Wire) circuit.Wire
	negated bool
	fanIn   int
}

func (f function) Emit(b *circuit.Builder, fanIns []circuit.Wire) circuit.Wire {
	return f.apply(b, fanIns...).NotIf(f.negated)
}

var functions = map[string]function{
	"AND":  {(*circuit.Builder).And, false, oneOrMore},
	"NAND": {(*circuit.Builder).And, true, oneOrMore},
	"OR":   {(*circuit.Builder).Or, false, oneOrMore},
	"NOR":  {(*circuit.Builder).Or, true, oneOrMore},
	"XOR":  {parity, false, oneOrMore},
	"XNOR": {parity, true, oneOrMore},
	"NXOR": {parity, true, oneOrMore},
	"BUF":  {(*circuit.Builder).And, false, 1},
	"BUFF": {(*circuit.Builder).And, false, 1},
	"NOT":  {(*circuit.Builder).And, true, 1},
	"VDD":  {(*circuit.Builder).And, false, 0},
	"GND":  {(*circuit.Builder).Or, false, 0},
	"MUX":  {choose, false, 3},
}

// parseFunction reads what stands between the equals sign and the fan-ins.
func parseFunction(head string, fanIn int) (function, error) {
	name := strings.ToUpper(head)
	f, known := functions[name]
	switch {
	case strings.HasPrefix(name, "LUT"):
		return parseTable(source.Trim(name[len("LUT"):]), fanIn)
	case strings.HasPrefix(name, "DFF") || name == "LATCH":
		return f, fmt.Errorf("%s is a latch; only combinational circuits can be read", source.Show(head))
	case !known:
		return f, fmt.Errorf("unknown gate %s", source.Show(head))
	case f.fanIn == oneOrMore && fanIn == 0:
		return f, fmt.Errorf("%s needs a fan-in", head)
	case f.fanIn != oneOrMore && f.fanIn != fanIn:
		return f, fmt.Errorf("%s has %d fan-ins but takes %d", head, fanIn, f.fanIn)
	}
	return f, nil
}

func parseTable(text string, fanIn int) (function, error) {
	if fanIn > widestTable {
		return function{}, fmt.Errorf("a LUT has %d fan-ins but takes at most %d", fanIn, widestTable)
	}
	digits, isHex := strings.CutPrefix(text, "0X")
	if !isHex || digits == "" || strings.TrimLeft(digits, "0123456789ABCDEF") != "" {
		return function{}, fmt.Errorf("expected a hexadecimal truth table such as 0x8 after LUT, found %s", source.Show(text))
	}
	if digits = strings.TrimLeft(digits, "0"); len(digits) <= max(1<<fanIn/4, 1) {
		if table, _ := new(big.Int).SetString("0"+digits, 16); table.BitLen() <= 1<<fanIn {
			return function{apply: func(b *circuit.Builder, fanIns ...circuit.Wire) circuit.Wire {
				return lookUp(b, table, 0, fanIns)
			}}, nil
		}
	}
	return function{}, fmt.Errorf("the truth table has more than the %d bits that %d fan-ins need", 1<<fanIn, fanIn)
}

// lookUp selects among the bits of table from offset on. The first fan-in is the lowest bit of the index.
func lookUp(b *circuit.Builder, table *big.Int, offset int, fanIns []circuit.Wire) circuit.Wire {
	last := len(fanIns) - 1
	if last < 0 || offset >= table.BitLen() || b.Err() != nil {
		return circuit.False.NotIf(table.Bit(offset) == 1)
	}
	low := lookUp(b, table, offset, fanIns[:last])
	return choose(b, fanIns[last], lookUp(b, table, offset+1<<last, fanIns[:last]), low)
}

// choose returns the second wire when the first is 1, and the third otherwise.
func choose(b *circuit.Builder, wires ...circuit.Wire) circuit.Wire {
	switch selector, then, otherwise := wires[0], wires[1], wires[2]; {
	case then == otherwise:
		return then
	case then == circuit.True:
		return b.Or(selector, otherwise)
	case otherwise == circuit.True:
		return b.Or(selector.Not(), then)
	default:
		return b.Or(b.And(selector, then), b.And(selector.Not(), otherwise))
	}
}

func parity(b *circuit.Builder, wires ...circuit.Wire) circuit.Wire {
	if len(wires) == 1 {
		return wires[0]
	}
	half := len(wires) / 2
	return b.Xor(parity(b, wires[:half]...), parity(b, wires[half:]...))
}
