package tc0

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// heightPerLevel scales the limit on nesting to chains that need no brackets:
// cases, products, and lets that name lets.
const heightPerLevel = 100

// A checker resolves names and works out sorts, for every branch whether taken or not.
type checker struct {
	*Family
	limits  circuit.Limits
	current *decl
	depth   int
	nodes   int
}

func (f *Family) check(l *loader) {
	c := &checker{Family: f, limits: l.limits}
	for _, d := range f.decls {
		c.declare(d)
	}
	for _, d := range f.decls {
		if d.kind == declUse {
			d.family = l.used(f, d)
		}
	}
	for _, d := range f.decls {
		c.statement(d)
	}
	if len(f.ofKind(declOutput)) == 0 {
		f.src.fail(0, "the family has no output")
	}
	f.arrange()
}

func (c *checker) declare(d *decl) {
	if d.kind == declAssume || d.kind == declFeed {
		return
	}
	if earlier := c.names[d.name]; earlier != nil {
		c.src.fail(d.at, "%s is already declared on line %d", d.name, c.src.line(earlier.at))
	}
	c.names[d.name] = d
	if d.kind == declParam {
		d.slot = c.newSlot()
	}
}

func (c *checker) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c *checker) statement(d *decl) {
	if d.state != unvisited {
		return
	}
	outer := c.current
	d.state, c.current = visiting, d
	scope := c.ranges(d.ranges, nil)
	switch d.kind {
	case declParam:
		c.parameter(d)
	case declUse:
		c.use(d, scope)
	case declFeed:
		c.feed(d)
	}
	if d.body != nil {
		c.expr(d.body, scope)
	}
	d.state, c.current = visited, outer
}

// ranges brings variables into scope, one after the other, and returns the innermost.
func (c *checker) ranges(ranges []*variable, scope *variable) *variable {
	for k, v := range ranges {
		if int64(k) >= c.limits.Nesting {
			panic(c.src.errorAt(v.at, "there are too many ranges").because(overLimit(circuit.Nesting, c.limits.Nesting)))
		}
		if v.name != "" && slices.ContainsFunc(ranges[:k], func(u *variable) bool { return u.name == v.name }) {
			c.src.fail(v.at, "the index %s is declared twice", v.name)
		}
		c.index(v.low, scope, "the end of a range")
		if v.high != v.low {
			c.index(v.high, scope, "the end of a range")
		}
		v.slot, v.outer, scope = c.newSlot(), scope, v
	}
	return scope
}

// index checks an expression that must mention no wire.
func (c *checker) index(e *expr, scope *variable, role string) {
	c.expr(e, scope)
	c.requireIndex(e, role)
}

func (c *checker) requireIndex(e *expr, role string) {
	if e.sort != sortIndex {
		c.src.fail(e.from, "%s cannot depend on a wire, as %s does", role, c.src.brief(e.span))
	}
}

func (c *checker) expr(e *expr, scope *variable) {
	c.enter(e, scope)
	switch {
	case e.op == opName:
		c.name(e)
	case e.op.aggregates():
		c.aggregate(e)
	default:
		for _, arg := range e.args {
			if arg.op == opModulo && (e.op == opEqual || e.op == opUnequal) {
				c.remainder(arg, scope)
			} else {
				c.expr(arg, scope)
			}
			e.include(arg)
		}
		e.sort = c.sortOf(e)
	}
	c.leave(e)
}

func (c *checker) enter(e *expr, scope *variable) {
	c.nodes++
	c.depth++
	e.id, e.scope, e.cost = c.nodes, scope, 1
	c.limitHeight(e, c.depth)
}

func (c *checker) leave(e *expr) {
	c.depth--
	c.limitHeight(e, e.height)
}

func (c *checker) limitHeight(e *expr, height int) {
	if int64(height/heightPerLevel) > c.limits.Nesting {
		panic(c.src.errorAt(e.at, "the chain of operators and lets is too long").because(overLimit(circuit.Nesting, c.limits.Nesting)))
	}
}

// include accounts for a part of e.
func (e *expr) include(part *expr) {
	e.cost += part.cost
	e.height = max(e.height, part.height+1)
	e.loops = e.loops || part.loops
	for _, v := range part.free {
		k, found := slices.BinarySearchFunc(e.free, v, func(u, v *variable) int { return u.slot - v.slot })
		if !found && !slices.Contains(e.ranges, v) {
			e.free = slices.Insert(e.free, k, v)
		}
	}
}

// remainderOperand returns F % m if e compares that and F is a form, and nil otherwise.
func remainderOperand(e *expr) *expr {
	for _, arg := range e.args {
		if arg.op == opModulo && arg.sort != sortIndex {
			return arg
		}
	}
	return nil
}

// remainder checks F % m where F may be a form.
func (c *checker) remainder(e *expr, scope *variable) {
	c.enter(e, scope)
	c.expr(e.args[0], scope)
	c.index(e.args[1], scope, "a modulus")
	e.include(e.args[0])
	e.include(e.args[1])
	if e.args[0].sort != sortIndex {
		e.sort = sortForm
	}
	c.leave(e)
}

func (c *checker) aggregate(e *expr) {
	inner, body := c.ranges(e.ranges, e.scope), e.args[0]
	for _, v := range e.ranges {
		e.include(v.low)
		e.include(v.high)
	}
	if e.filter != nil {
		c.index(e.filter, inner, "a condition")
		e.include(e.filter)
	}
	c.expr(body, inner)
	e.include(body)
	e.loops, e.keep = true, len(e.free) < scopeSize(e.scope)
	switch {
	case body.sort == sortIndex:
	case e.op == opSum:
		e.sort = sortForm
	default:
		e.sort = sortBit
	}
}

func scopeSize(scope *variable) (size int) {
	for ; scope != nil; scope = scope.outer {
		size++
	}
	return size
}

// sortOf returns the sort of an operation whose operands are checked.
func (c *checker) sortOf(e *expr) exprSort {
	if !slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.sort != sortIndex }) {
		return sortIndex
	}
	switch e.op {
	case opAdd, opSubtract, opNegate:
		return sortForm
	case opMultiply:
		if e.args[0].sort != sortIndex && e.args[1].sort != sortIndex {
			c.src.fail(e.at, "two forms cannot be multiplied; for the product of two bits write and")
		}
		return sortForm
	case opDivide:
		c.src.fail(e.at, "/ does not apply to a form; multiply the other side, or join bits with and")
	case opPower:
		c.src.fail(e.at, "^ is a power and does not apply to a form; join bits with and, or with != for exclusive or")
	case opModulo:
		c.src.fail(e.at, "%% applies to a form only as F %% m == r or F %% m != r, where m and r mention no wire")
	case opMin, opMax, opAbs, opBits:
		c.src.fail(e.at, "%s does not apply to a form", e.name)
	case opIf:
		c.requireIndex(e.args[0], "a condition")
		if !isPlainBit(e.args[1]) || !isPlainBit(e.args[2]) {
			return sortForm
		}
	case opNot:
	default:
		if rest := remainderOperand(e); rest != nil {
			c.requireIndex(otherOperand(e, rest), "a remainder")
		}
		e.loops = true
	}
	return sortBit
}

func otherOperand(e, operand *expr) *expr {
	if e.args[0] == operand {
		return e.args[1]
	}
	return e.args[0]
}

func isPlainBit(e *expr) bool { return e.sort == sortBit || e.op == opNumber && isBit(e.number) }
