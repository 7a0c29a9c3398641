package tc0

import (
	"maps"
	"slices"

	"github.com/tczero/tczero/circuit"
)

var (
	comparisons = map[string]op{"==": opEqual, "!=": opUnequal, "<": opLess, "<=": opAtMost, ">": opGreater, ">=": opAtLeast}
	products    = map[string]op{"*": opMultiply, "/": opDivide, "%": opModulo}
	functions   = map[string]op{"min": opMin, "max": opMax, "abs": opAbs, "bits": opBits, "sum": opSum, "any": opAny, "all": opAll}
)

// node returns an expression that starts at from and ends with the last token read.
func (p *parser) node(o op, from, at int, args ...*expr) *expr {
	return &expr{span: span{from, p.last.to}, op: o, at: at, args: args}
}

// nested applies a rule one level of nesting deeper.
func (p *parser) nested(rule func() *expr) *expr {
	if p.depth++; p.depth > p.limits.Nesting {
		panic(p.errorAt(p.last.from, "the expression is too deep").because(overLimit(circuit.Nesting, p.limits.Nesting)))
	}
	e := rule()
	p.depth--
	return e
}

// expr reads a chain of cases in a loop, so that a long table is not deep nesting.
func (p *parser) expr() *expr {
	var cases []*expr
	e := p.disjunction()
	for p.accept("if") {
		at := p.last.from
		cases = append(cases, p.node(opIf, e.from, at, p.disjunction(), e, nil))
		p.expect("else")
		e = p.disjunction()
	}
	for _, choice := range slices.Backward(cases) {
		choice.args[2], choice.to = e, e.to
		e = choice
	}
	return e
}

func (p *parser) disjunction() *expr { return p.chain(opOr, "or", p.conjunction) }
func (p *parser) conjunction() *expr { return p.chain(opAnd, "and", p.negation) }

func (p *parser) chain(o op, word string, operand func() *expr) *expr {
	first := operand()
	if !p.sees(word) {
		return first
	}
	at, args := p.token.from, []*expr{first}
	for p.accept(word) {
		args = append(args, operand())
	}
	return p.node(o, first.from, at, args...)
}

func (p *parser) negation() *expr {
	if at := p.token.from; p.accept("not") {
		return p.node(opNot, at, at, p.nested(p.negation))
	}
	left := p.additive()
	o, ok := p.operator(comparisons)
	if !ok {
		return left
	}
	at := p.last.from
	e := p.node(o, left.from, at, left, p.additive())
	if _, again := p.operator(comparisons); again {
		p.fail(p.last.from, "comparisons do not chain; join them with and")
	}
	return e
}

func (p *parser) operator(table map[string]op) (op, bool) {
	o, ok := table[p.token.text]
	return o, ok && p.accept(p.token.text)
}

func (p *parser) additive() *expr {
	args := []*expr{p.product()}
	for p.accept("+") || p.accept("-") {
		sign := p.last
		operand := p.product()
		if sign.text == "-" {
			operand = p.node(opSubtract, sign.from, sign.from, operand)
		}
		args = append(args, operand)
	}
	if len(args) == 1 {
		return args[0]
	}
	return p.node(opAdd, args[0].from, args[0].from, args...)
}

func (p *parser) product() *expr {
	e := p.unary()
	for {
		o, ok := p.operator(products)
		if !ok {
			return e
		}
		at := p.last.from
		e = p.node(o, e.from, at, e, p.unary())
	}
}

func (p *parser) unary() *expr {
	if at := p.token.from; p.accept("-") {
		return p.node(opNegate, at, at, p.nested(p.unary))
	}
	base := p.atom()
	if at := p.token.from; p.accept("^") {
		return p.node(opPower, base.from, at, base, p.nested(p.unary))
	}
	return base
}

func (p *parser) atom() *expr {
	from := p.token.from
	switch {
	case p.token.kind == tokenNumber:
		value := p.integer(p.next())
		e := p.node(opNumber, from, from)
		e.number = value
		return e
	case p.accept("("):
		e := p.nested(p.expr)
		p.expect(")")
		e.span, e.bracketed = span{from, p.last.to}, true
		return e
	}
	name := p.take(tokenName, "an expression")
	if p.accept("(") {
		return p.nested(func() *expr { return p.call(name) })
	}
	e := &expr{op: opName, at: from, name: name.text, args: p.subscripts()}
	if p.accept(".") {
		e.port = p.take(tokenName, "an output's name").text
		ofPort := p.subscripts()
		e.args, e.portArgs = append(e.args, ofPort...), len(ofPort)
	}
	e.span = span{from, p.last.to}
	return e
}

func (p *parser) integer(t token) circuit.Int {
	// A digit is worth more than three bits, so the first test spares reading a huge number.
	if int64(len(t.text)-1)*3 <= p.limits.IntegerBits {
		if value, _ := circuit.ParseInt(t.text); int64(value.BitLen()) <= p.limits.IntegerBits {
			return value
		}
	}
	panic(p.errorAt(t.from, "the number is too long").because(overLimit(circuit.IntegerBits, p.limits.IntegerBits)))
}

func (p *parser) subscripts() (args []*expr) {
	if p.accept("[") {
		p.list("]", func() { args = append(args, p.nested(p.expr)) })
	}
	return args
}

func (p *parser) call(name token) *expr {
	o, ok := functions[name.text]
	if !ok {
		p.fail(name.from, "unknown function %s (subscripts go in square brackets)%s",
			shorten(name.text), suggest(name.text, slices.Sorted(maps.Keys(functions))))
	}
	e := &expr{op: o, at: name.from, name: name.text}
	if o.aggregates() {
		p.aggregate(e)
	} else {
		p.list(")", func() { e.args = append(e.args, p.expr()) })
	}
	if (o == opAbs || o == opBits) && len(e.args) != 1 {
		p.fail(name.from, "%s takes 1 argument, not %d", name.text, len(e.args))
	}
	e.span = span{name.from, p.last.to}
	return e
}

func (p *parser) aggregate(e *expr) {
	e.args = []*expr{p.expr()}
	p.expect("for")
	for more := true; more; more = p.accept(",") {
		e.ranges = append(e.ranges, p.namedRange(p.disjunction))
	}
	if p.accept("if") {
		e.filter = p.expr()
	}
	p.expect(")")
}
