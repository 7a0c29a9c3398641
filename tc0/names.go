package tc0

import (
	"context"
	"slices"
)

// cheapLet is the cost up to which evaluating a let again beats looking it up.
const cheapLet = 24

// kept reports whether the values of a let are kept once they are known.
func (d *decl) kept() bool { return d.body.loops || d.body.cost > cheapLet }

// name resolves a name. An index variable hides a statement of the same name,
// except where subscripts show that the statement is meant.
func (c *checker) name(e *expr) {
	d := c.names[e.name]
	for v := e.scope; v != nil; v = v.outer {
		switch {
		case v.name != e.name:
		case len(e.args) == 0 && e.port == "":
			e.op, e.slot, e.free = opVariable, v.slot, []*variable{v}
			return
		case d == nil:
			c.src.fail(e.at, "%s is an index and has no parts", e.name)
		}
	}
	switch {
	case c.current.kind == declParam:
		c.src.fail(e.at, "a parameter's range and default must be constants, so they cannot name %s", e.name)
	case d == nil:
		c.src.fail(e.at, "unknown name %s%s", shorten(e.name), suggest(e.name, c.visible(e.scope)))
	case d.kind != declUse && e.port != "":
		c.src.fail(e.at, "%s is not a used family, so it has no output %s", e.name, e.port)
	}
	c.countSubscripts(e.at, d, len(e.args)-e.portArgs)
	for _, arg := range e.args {
		c.index(arg, e.scope, "a subscript")
		e.include(arg)
	}
	e.decl = d
	c.current.reads = append(c.current.reads, d)
	switch d.kind {
	case declParam:
		e.op, e.slot = opParam, d.slot
	case declLet:
		c.let(e)
	case declUse:
		e.op, e.sort, e.used = opUsedWire, sortBit, c.usedPort(e.at, d, declOutput, e.port, e.portArgs)
	default:
		e.op, e.sort = opWire, sortBit
	}
}

func (c *checker) countSubscripts(at int, d *decl, given int) {
	if given != len(d.ranges) {
		c.src.fail(at, "%s takes %s, not %d", d.name, plural(len(d.ranges), "subscript"), given)
	}
}

func (c *checker) visible(scope *variable) (names []string) {
	for v := scope; v != nil; v = v.outer {
		if v.name != "" {
			names = append(names, v.name)
		}
	}
	for _, d := range c.decls {
		if c.names[d.name] == d {
			names = append(names, d.name)
		}
	}
	return names
}

func (c *checker) let(e *expr) {
	d := e.decl
	if d.state == visiting {
		c.src.fail(e.at, "the let %s is defined in terms of itself; only a gate can be a recurrence", d.name)
	}
	c.statement(d)
	e.op, e.sort, e.height = opLet, d.body.sort, max(e.height, d.body.height+1)
	for _, v := range d.ranges {
		e.height = max(e.height, v.low.height+1, v.high.height+1)
	}
	if !d.kept() {
		e.cost += d.body.cost
	}
	e.fresh = true
	for v := e.scope; v != nil; v = v.outer {
		e.fresh = e.fresh && slices.Contains(e.free, v) &&
			slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.op == opVariable && arg.slot == v.slot })
	}
}

func (c *checker) parameter(d *decl) {
	value := func(e *expr) (int, bool) {
		if e == nil {
			return 0, false
		}
		c.expr(e, nil)
		m := newMachine(c.Family, newRun(context.Background(), c.limits))
		return m.word(e, m.index(e)), true
	}
	p := Param{Name: d.name}
	p.Low, _ = value(d.low)
	p.High, p.Bounded = value(d.high)
	p.Default, p.HasDefault = value(d.preset)
	switch {
	case !p.admits(p.Low):
		c.src.fail(d.low.from, "the range %s of %s is empty", p.Range(), d.name)
	case p.HasDefault && !p.admits(p.Default):
		c.src.fail(d.preset.from, "the default %d is out of range %s", p.Default, p.Range())
	}
	d.param = p
}

// arrange puts the statements in an order in which each follows those that it
// reads, as far as recurrences allow, and notes a block that reads itself.
func (f *Family) arrange() {
	type frame struct {
		*decl
		next int
	}
	state := make([]visit, len(f.decls))
	path := []frame{{decl: &decl{reads: f.decls}}}
	for {
		top := &path[len(path)-1]
		if top.next == len(top.reads) {
			if len(path) == 1 {
				return
			}
			state[top.id], f.order = visited, append(f.order, top.decl)
			path = path[:len(path)-1]
			continue
		}
		d := top.reads[top.next]
		top.next++
		switch {
		case state[d.id] == unvisited:
			state[d.id], path = visiting, append(path, frame{decl: d})
		case state[d.id] == visiting && f.recurrence == nil:
			cycle := path[slices.IndexFunc(path, func(on frame) bool { return on.decl == d }):]
			f.recurrence = cycle[slices.IndexFunc(cycle, func(on frame) bool { return on.isBlock() })].decl
		}
	}
}
