package tc0

import "github.com/tczero/tczero/circuit"

// add adds scale * e to sum, making the gates that e calls for.
func (m *machine) add(e *expr, scale circuit.Int, sum *linear) {
	switch {
	case e.op == opWire:
		m.addWire(e, m.wire(e), scale, sum)
	case e.sort == sortIndex:
		m.addConstant(e, m.times(e, m.index(e), scale), sum)
	case e.keep:
		m.addKept(e, m.recall(e, false), scale, sum)
	default:
		m.addAnew(e, scale, sum)
	}
}

// addAnew is add for an expression that mentions a wire and is not to be looked up.
func (m *machine) addAnew(e *expr, scale circuit.Int, sum *linear) {
	switch e.op {
	case opWire:
		m.addWire(e, m.wire(e), scale, sum)
	case opUsedWire:
		m.addWire(e, m.usedWire(e), scale, sum)
	case opLet:
		m.bindLet(e)
		m.addLetBody(e, scale, sum)
	case opAdd:
		for _, arg := range e.args {
			m.add(arg, scale, sum)
		}
	case opSubtract, opNegate:
		m.add(e.args[0], scale.Neg(), sum)
	case opMultiply:
		factor, form := e.args[0], e.args[1]
		if factor.sort != sortIndex {
			factor, form = form, factor
		}
		m.add(form, m.times(e, m.index(factor), scale), sum)
	case opIf:
		m.add(m.branch(e), scale, sum)
	case opSum:
		m.each(e, 0, func() { m.add(e.args[0], scale, sum) })
	case opNot:
		m.addConstant(e, scale, sum)
		m.addBit(e.args[0], scale.Neg(), sum)
	case opEqual, opUnequal:
		m.addEquality(e, scale, sum)
	default:
		m.addWire(e, m.gate(e), scale, sum)
	}
}

func (m *machine) addLetBody(e *expr, scale circuit.Int, sum *linear) {
	if d := e.decl; d.kept() {
		m.addKept(e, m.recall(d.body, e.fresh), scale, sum)
	} else {
		m.add(d.body, scale, sum)
	}
}

// addBit is add for an expression that must be a bit.
func (m *machine) addBit(e *expr, scale circuit.Int, sum *linear) {
	switch {
	case e.sort == sortBit:
		m.add(e, scale, sum)
	case e.sort == sortIndex:
		if m.indexBit(e) {
			m.addConstant(e, scale, sum)
		}
	case e.op == opIf:
		m.addBit(m.branch(e), scale, sum)
	case e.op == opLet && m.chosen(e).sort == sortBit:
		m.add(e, scale, sum)
	default:
		m.addArithmeticBit(e, scale, sum)
	}
}

// addArithmeticBit adds a form, such as 1 - x, that is a bit if its range says so.
func (m *machine) addArithmeticBit(e *expr, scale circuit.Int, sum *linear) {
	form := m.pushSum()
	m.add(e, one, form)
	if low, high := m.flatten(e, form).Range(); !m.dry && (!isBit(low) || !isBit(high)) {
		m.fail(e, "%s is not a bit: it is a form with the range %s..%s; compare it with a threshold",
			m.src.brief(e.span), showInt(low), showInt(high))
	}
	terms, constant := form.terms.Terms()
	m.addTerms(e, terms, scale, sum)
	m.addConstant(e, m.times(e, constant, scale), sum)
	m.popSum()
}

// chosen looks through lets and cases to the expression that gives e its value.
func (m *machine) chosen(e *expr) *expr {
	for {
		switch e.op {
		case opIf:
			m.spend(e, e.args[0].cost)
			e = m.branch(e)
		case opLet:
			m.spend(e, e.cost)
			m.bindLet(e)
			e = e.decl.body
		default:
			return e
		}
	}
}

// gate makes the one threshold gate of an inequality or a connective.
func (m *machine) gate(e *expr) circuit.Wire {
	if m.sketch != nil {
		return m.sketchGate(e)
	}
	sum, outer := m.pushSum(), m.residue
	m.residue = residue{}
	threshold, negated := m.inequality(e, sum)
	m.residue = outer
	wire := m.atLeast(e, m.store(e, sum), threshold).NotIf(negated)
	m.popSum()
	return wire
}

// inequality fills an empty sum so that e is sum >= threshold, or the negation of that.
func (m *machine) inequality(e *expr, sum *linear) (threshold circuit.Int, negated bool) {
	if e.op.compares() {
		m.add(e.args[0], one, sum)
		m.add(e.args[1], one.Neg(), sum)
		return truth(e.op == opGreater || e.op == opAtMost), e.op == opLess || e.op == opAtMost
	}
	count, disjunction := 0, e.op == opOr || e.op == opAny
	operand := func(arg *expr) {
		count++
		m.addBit(arg, one, sum)
	}
	if e.op.aggregates() {
		m.each(e, 0, func() { operand(e.args[0]) })
	} else {
		for _, arg := range e.args {
			if arg.sort != sortIndex {
				operand(arg)
			} else if m.indexBit(arg) == disjunction {
				sum.reset()
				return truth(!disjunction), false
			}
		}
	}
	if disjunction {
		return one, false
	}
	return circuit.NewInt(count), false
}

// body returns the wire of a statement's body. A bit that is a form over several
// gates gets one more on top.
func (m *machine) body(e *expr) circuit.Wire {
	sum := m.pushSum()
	defer m.popSum()
	m.addBit(e, one, sum)
	if m.dry {
		return circuit.False
	}
	if len(sum.long) == 0 {
		// Spare the builder a stored form of one wire.
		terms, constant := m.flatten(e, sum).Terms()
		if len(terms) == 1 && terms[0].Weight.BitLen() == 1 && constant.Cmp(truth(terms[0].Weight.Sign() < 0)) == 0 {
			return terms[0].Wire.NotIf(constant.Sign() != 0)
		}
	}
	return m.atLeast(e, m.store(e, sum), one)
}
