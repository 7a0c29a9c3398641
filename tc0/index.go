package tc0

import (
	"math/big"

	"github.com/tczero/tczero/circuit"
)

// index evaluates an index expression.
func (m *machine) index(e *expr) circuit.Int {
	switch e.op {
	case opNumber:
		return e.number
	case opVariable, opParam:
		return m.values[e.slot]
	case opLet:
		return m.indexLet(e)
	case opAdd:
		total := m.index(e.args[0])
		for _, arg := range e.args[1:] {
			total = m.plus(e, total, m.index(arg))
		}
		return total
	case opSubtract, opNegate:
		return m.checked(e, m.index(e.args[0]).Neg())
	case opAbs:
		return m.checked(e, m.index(e.args[0]).Abs())
	case opBits:
		return circuit.NewInt(m.index(e.args[0]).BitLen())
	case opMin, opMax:
		return m.extreme(e)
	case opNot:
		return truth(!m.indexBit(e.args[0]))
	case opAnd, opOr:
		for _, arg := range e.args {
			if m.indexBit(arg) == (e.op == opOr) {
				return truth(e.op == opOr)
			}
		}
		return truth(e.op == opAnd)
	case opIf:
		return m.index(m.branch(e))
	case opSum, opAny, opAll:
		if e.keep {
			return m.recall(e, false).constant
		}
		return m.indexAggregate(e)
	}
	return m.binary(e, m.index(e.args[0]), m.index(e.args[1]))
}

func (m *machine) binary(e *expr, x, y circuit.Int) circuit.Int {
	switch e.op {
	case opMultiply:
		return m.times(e, x, y)
	case opPower:
		return m.power(e, x, y)
	case opDivide:
		m.beforeDivision(e, x, y)
		return x.Div(y)
	case opModulo:
		m.beforeDivision(e, x, y)
		return x.Mod(y)
	}
	order := m.checked(e, x).Cmp(y)
	switch e.op {
	case opEqual:
		return truth(order == 0)
	case opUnequal:
		return truth(order != 0)
	case opLess:
		return truth(order < 0)
	case opAtMost:
		return truth(order <= 0)
	case opGreater:
		return truth(order > 0)
	}
	return truth(order >= 0)
}

func (m *machine) branch(e *expr) *expr {
	if m.index(e.args[0]).Sign() != 0 {
		return e.args[1]
	}
	return e.args[2]
}

func (m *machine) extreme(e *expr) circuit.Int {
	best := m.index(e.args[0])
	for _, arg := range e.args[1:] {
		if x := m.checked(e, m.index(arg)); (x.Cmp(best) < 0) == (e.op == opMin) {
			best = x
		}
	}
	return best
}

func (m *machine) indexAggregate(e *expr) circuit.Int {
	body, total := e.args[0], truth(e.op == opAll)
	m.each(e, 0, func() {
		if e.op == opSum {
			total = m.plus(e, total, m.index(body))
		} else if m.indexBit(body) == (e.op == opAny) {
			total = truth(e.op == opAny)
		}
	})
	return total
}

// indexBit evaluates an index expression that must be 0 or 1.
func (m *machine) indexBit(e *expr) bool {
	value := m.index(e)
	if !isBit(value) {
		m.fail(e, "%s is not a bit: its value is %s", m.src.brief(e.span), showInt(value))
	}
	return value.Sign() != 0
}

func isBit(x circuit.Int) bool { return x.Sign() >= 0 && x.BitLen() <= 1 }

func truth(holds bool) circuit.Int {
	if holds {
		return one
	}
	return zero
}

// checked charges for a long integer, and refuses one that is over the limit.
func (m *machine) checked(e *expr, x circuit.Int) circuit.Int {
	if _, small := x.Int64(); !small || m.limits.IntegerBits < 64 {
		m.limitBits(e, int64(x.BitLen()))
		m.spend(e, words(x))
	}
	return x
}

func (m *machine) limitBits(e *expr, bits int64) {
	if bits > m.limits.IntegerBits {
		m.refuse(e, overLimit(circuit.IntegerBits, m.limits.IntegerBits), "%s is too large", m.src.brief(e.span))
	}
}

func (m *machine) plus(e *expr, x, y circuit.Int) circuit.Int {
	return m.checked(e, m.checked(e, x).Add(y))
}

func (m *machine) times(e *expr, x, y circuit.Int) circuit.Int {
	if a, b := words(x), words(y); a+b > 0 {
		m.spend(e, a*b/32)
	}
	return m.checked(e, x.Mul(y))
}

func (m *machine) beforeDivision(e *expr, x, y circuit.Int) {
	if y.Sign() == 0 {
		m.fail(e, "division by zero")
	}
	m.spend(e, words(x)+words(x)*words(y)/16)
}

func (m *machine) power(e *expr, base, exponent circuit.Int) circuit.Int {
	switch {
	case exponent.Sign() < 0:
		m.fail(e, "the exponent %s is negative", showInt(exponent))
	case base.Sign() == 0:
		return truth(exponent.Sign() == 0)
	case base.BitLen() == 1 && exponent.Bit(0):
		return base
	case base.BitLen() == 1:
		return one
	}
	// The result has more bits than this, and at most twice as many.
	least, ok := exponent.Mul(circuit.NewInt(base.BitLen() - 1)).Int64()
	if !ok {
		least = m.limits.IntegerBits | 1<<62
	}
	m.limitBits(e, least)
	if small, _ := base.Int64(); small == 2 {
		return m.checked(e, circuit.PowerOfTwo(int(least)))
	}
	count, _ := exponent.Int64()
	if least < 32 {
		result := one
		for range count {
			result = result.Mul(base)
		}
		return m.checked(e, result)
	}
	size := int(least/64) + 8
	m.spend(e, size*size/32+8*size)
	return m.checked(e, circuit.BigInt(new(big.Int).Exp(base.Big(), exponent.Big(), nil)))
}
