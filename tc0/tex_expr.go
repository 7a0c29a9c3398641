package tc0

// A level says how tightly a typeset expression binds.
type level uint8

const (
	levelLoose   level = iota // it needs brackets inside any other expression
	levelSum                  // a + b, -a
	levelSeries               // a sum sign, which takes in any factor to its right
	levelProduct              // a * b
	levelPower
	levelAtom
)

var (
	texAtMost    = symbol(` \le `, 2)
	texRelations = map[op]box{
		opEqual: symbol(" = ", 2), opUnequal: symbol(` \ne `, 2), opLess: symbol(" < ", 2),
		opAtMost: texAtMost, opGreater: symbol(" > ", 2), opAtLeast: symbol(` \ge `, 2),
	}
	texSigns = map[op]string{
		opAnd: ` \land `, opOr: ` \lor `, opSum: `\sum`, opAny: `\bigvee`, opAll: `\bigwedge`,
		opMin: `\min`, opMax: `\max`, opBits: `\operatorname{bits}`,
	}
)

// chainWidth leaves room on the line for what stands around a chain of operators.
const chainWidth = lineWidth * 5 / 6

// A typesetter turns expressions into LaTeX.
type typesetter struct {
	small bool // in a subscript, an exponent or a limit
}

func (e *expr) isLogic() bool {
	return e.op == opNot || e.op == opAnd || e.op == opOr || e.op == opAny || e.op == opAll
}

// value sets an expression that stands alone and is read as a number.
func (t typesetter) value(e *expr) box {
	if e.isLogic() {
		return t.logic(e)
	}
	return t.operand(e, levelLoose)
}

// condition sets an expression that stands alone and is read as true or false.
func (t typesetter) condition(e *expr) box {
	switch {
	case e.op.compares():
		return t.comparison(e)
	case e.isLogic() || e.sort != sortIndex:
		return t.value(e)
	}
	return join(t.operand(e, levelLoose), texRelations[opUnequal], plain("0"))
}

func (t typesetter) comparison(e *expr) box {
	var left []box
	if e.args[0].op == opAdd {
		left = t.terms(e.args[0])
	} else {
		left = []box{t.operand(e.args[0], levelLoose)}
	}
	return t.chain(append(left, join(texRelations[e.op], t.operand(e.args[1], levelLoose))))
}

// operand sets a number, in brackets if it binds less tightly than least.
func (t typesetter) operand(e *expr, least level) box {
	b, own := t.arithmetic(e)
	if own < least {
		return fence("(", ")", b)
	}
	return b
}

func (t typesetter) arithmetic(e *expr) (box, level) {
	switch e.op {
	case opNumber:
		return plain(e.number.String()), levelAtom
	case opVariable, opParam, opLet, opWire, opUsedWire:
		return texElement(e.name, e.port, typesetter{small: true}.values(e.args), e.portArgs), levelAtom
	case opAdd:
		return t.chain(t.terms(e)), levelSum
	case opNegate:
		return join(plain("-"), t.operand(e.args[0], levelSeries)), levelSum
	case opMultiply:
		return join(t.operand(e.args[0], levelProduct), symbol(` \cdot `, 1), t.operand(e.args[1], levelProduct)), levelProduct
	case opDivide:
		return fence(`\lfloor `, `\rfloor `, join(t.operand(e.args[0], levelProduct), plain("/"), t.operand(e.args[1], levelPower))), levelAtom
	case opModulo:
		return join(t.operand(e.args[0], levelPower), symbol(` \bmod `, 5), t.operand(e.args[1], levelPower)), levelLoose
	case opPower:
		return script(t.operand(e.args[0], levelAtom), "^", typesetter{small: true}.value(e.args[1])), levelPower
	case opAbs:
		return fence(`\lvert `, `\rvert `, t.value(e.args[0])), levelAtom
	case opMin, opMax, opBits:
		return join(symbol(texSigns[e.op], len(e.name)), fence("(", ")", separated(t.values(e.args)))), levelAtom
	case opSum:
		return join(t.series(e), t.operand(e.args[0], levelSeries)), levelSeries
	case opIf:
		if t.small {
			return t.cases(e), levelAtom
		}
		return t.cases(e), levelLoose
	}
	return fence("[", "]", t.condition(e)), levelAtom
}

func (t typesetter) values(args []*expr) []box {
	boxes := make([]box, len(args))
	for k, arg := range args {
		boxes[k] = t.value(arg)
	}
	return boxes
}

func (t typesetter) chain(parts []box) box {
	if t.small {
		return join(parts...)
	}
	return wrapAt(chainWidth, parts)
}

func (t typesetter) terms(e *expr) []box {
	parts := []box{t.operand(e.args[0], levelSum)}
	for _, term := range e.args[1:] {
		sign := " + "
		if term.op == opSubtract {
			sign, term = " - ", term.args[0]
		}
		parts = append(parts, join(symbol(sign, 2), t.operand(term, levelSeries)))
	}
	return parts
}

func (t typesetter) logic(e *expr) box {
	switch {
	case e.op == opNot:
		return join(symbol(`\lnot `, 1), t.clause(e.args[0]))
	case e.op.aggregates():
		return join(t.series(e), t.clause(e.args[0]))
	}
	parts := []box{t.clause(e.args[0])}
	for _, arg := range e.args[1:] {
		parts = append(parts, join(symbol(texSigns[e.op], 2), t.clause(arg)))
	}
	return t.chain(parts)
}

// clause sets an operand of a connective.
func (t typesetter) clause(e *expr) box {
	switch {
	case e.op == opNot:
		return t.logic(e)
	case e.isLogic():
		return fence("(", ")", t.logic(e))
	}
	return t.operand(e, levelPower)
}

// limits returns LOW <= a <= HIGH for each named variable.
func (t typesetter) limits(ranges []*variable) (limits []box) {
	for _, v := range ranges {
		if v.name != "" {
			limits = append(limits, join(t.operand(v.low, levelLoose), texAtMost, texName(v.name), texAtMost, t.operand(v.high, levelLoose)))
		}
	}
	return limits
}

// series returns the large sign of an aggregate, with its ranges and filter.
func (t typesetter) series(e *expr) box {
	small := typesetter{small: true}
	var limits box
	if v := e.ranges[0]; len(e.ranges) == 1 && e.filter == nil {
		limits = stack("_{", "}^{", "} ", []box{join(texName(v.name), plain("="), small.value(v.low)), small.value(v.high)})
	} else {
		lines := small.limits(e.ranges)
		if e.filter != nil {
			lines = append(lines, small.condition(e.filter))
		}
		// The braces keep a line that starts with a square bracket from being read as an option.
		limits = stack(`_{\substack{{`, `} \\ {`, `}}} `, lines)
	}
	return box{texSigns[e.op] + limits.tex, max(3, limits.width*3/5), true}
}

func (t typesetter) cases(e *expr) box {
	if t.small {
		return fence("(", ")", join(t.value(e.args[1]), texWords(" if "), t.condition(e.args[0]), texWords(" else "), t.value(e.args[2])))
	}
	var rows []box
	for ; e.op == opIf; e = e.args[2] {
		rows = append(rows, join(t.value(e.args[1]), symbol(" & ", 2), texWords("if "), t.condition(e.args[0])))
	}
	rows = append(rows, join(t.value(e), symbol(" & ", 2), texWords("otherwise")))
	return stack(`\begin{cases} `, ` \\ \relax `, ` \end{cases}`, rows)
}
