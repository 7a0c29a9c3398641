package tc0

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// build makes every element of every block, whether or not an output reads it.
func (m *machine) build() {
	m.builder = circuit.NewBuilder(m.ctx, m.limits)
	m.mayLookAhead = true
	m.layOutBlocks()
	for _, d := range m.order {
		if d.isBlock() && d.body != nil {
			m.estimate(m.blocks[d.id])
		}
	}
	for _, d := range m.ofKind(declInput) {
		b := m.blocks[d.id]
		copy(b.wires, m.builder.NewInputs(len(b.wires)))
		m.checkBuilder(d.place())
		m.newest += len(b.wires)
	}
	for _, d := range m.order {
		if d.isBlock() && d.kind != declInput && d.kind != declAssume {
			m.buildBlock(m.blocks[d.id])
		}
	}
	// These come last, so that a gate which they share with a block counts as the block's.
	for _, d := range m.ofKind(declAssume) {
		m.buildBlock(m.blocks[d.id])
	}
	m.cell = cell{}
	for _, d := range m.ofKind(declFeed) {
		m.checkTaken(m.blocks[d.id])
	}
}

// layOutBlocks takes memory only once all blocks are known to fit.
func (m *machine) layOutBlocks() {
	var inputs, others int64
	for _, d := range m.decls {
		switch {
		case d.kind == declInput:
			inputs += m.measure(d.place(), d.ranges, m.limits.Gates-inputs)
		case d.isBlock():
			// An element may be a mere name for another, so blocks together get some slack.
			others += m.measure(d.place(), d.ranges, min(m.limits.Gates, m.limits.Gates-others/4))
		}
	}
	if inputs+others > largeBuild {
		m.lookAhead()
	}
	for _, d := range m.decls {
		if d.isBlock() {
			m.blocks[d.id] = m.newBlock(d)
		}
	}
}

func (m *machine) finish() *circuit.Circuit {
	for _, d := range m.decls {
		switch b := m.blocks[d.id]; d.kind {
		case declInput:
			m.builder.Input(m.port(b))
		case declOutput:
			m.builder.Output(m.port(b))
		case declAssume:
			m.builder.Assume(b.wires[0], m.src.quote(d.body.span))
		}
	}
	c, err := m.builder.Build(circuit.Family)
	if err != nil {
		m.refuse(m.decls[0].place(), err, "the circuit cannot be built")
	}
	return c
}

// estimate refuses a block that would take too long, before any gate is made.
func (m *machine) estimate(b *block) {
	tooLong := m.foresees(int64(len(b.wires)), func(k int64) {
		m.enter(cell{b, int(k)})
		m.rehearse(b.body)
	})
	if m.cell = (cell{}); tooLong {
		m.tooLong(b.place(), "the %d elements of %s would take too long", len(b.wires), b.title())
	}
}

// buildBlock builds the elements of b in order. One that reads elements not yet
// built waits on a stack until they are, and is then evaluated a second time.
func (m *machine) buildBlock(b *block) {
	var stack []cell
	for position := range b.wires {
		for stack = append(stack, cell{b, position}); len(stack) > 0; {
			top := stack[len(stack)-1]
			if wire := top.block.wires[top.position]; wire < waiting || m.attempt(top) {
				stack = stack[:len(stack)-1]
				continue
			}
			slices.Reverse(m.missing)
			stack = append(stack, m.missing...)
		}
	}
}

// enter sets the variables of a block to the subscripts of one element.
func (m *machine) enter(c cell) {
	m.cell = c
	subscripts := c.block.subscriptsAt(c.position, m.subscripts[len(m.subscripts):])
	for k, v := range c.block.ranges {
		m.values[v.slot] = subscripts[k]
	}
}

// attempt builds an element, or leaves what it must wait for in m.missing.
func (m *machine) attempt(c cell) (built bool) {
	m.enter(c)
	m.missing = m.missing[:0]
	c.block.wires[c.position] = waiting
	wire := circuit.True
	if body := c.block.body; body != nil {
		m.spend(body, 8+body.cost/4)
		wire = m.body(body)
	} else {
		m.instantiate(c)
	}
	if m.dry {
		m.dry = false
		return false
	}
	c.block.wires[c.position] = wire
	return true
}

// wire returns the element of an input, gate or output that e names.
func (m *machine) wire(e *expr) circuit.Wire {
	if m.sketch != nil {
		return m.sketchWire(e)
	}
	b := m.blocks[e.decl.id]
	return m.read(e, cell{b, m.locate(e, b, e.args)})
}

func (m *machine) read(e *expr, c cell) circuit.Wire {
	wire := c.block.wires[c.position]
	switch {
	case wire < waiting:
		return wire
	case m.probing:
	case wire == waiting && c == m.cell:
		m.fail(e, "%s depends on itself", c)
	case wire == waiting:
		m.fail(e, "%s depends on itself, through %s", c, m.cell)
	default:
		m.goDry()
		m.spend(e, 8)
		if last := len(m.missing) - 1; last < 0 || m.missing[last] != c {
			m.missing = append(m.missing, c)
		}
	}
	return circuit.False
}

// An owner is the element whose evaluation made the nodes up to last.
type owner struct {
	cell
	last int
}

// claim notes who made a wire, if it is new.
func (m *machine) claim(wire circuit.Wire) {
	if wire.Node() <= m.newest {
		return
	}
	m.newest = wire.Node()
	switch last := len(m.owners) - 1; {
	case m.owners == nil:
	case last >= 0 && m.owners[last].cell == m.cell:
		m.owners[last].last = m.newest
	default:
		m.owners = append(m.owners, owner{m.cell, m.newest})
	}
}
