package tc0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// A part is a used family, built once for each setting of its parameters.
type part struct {
	circuit *circuit.Circuit
	blocks  []*block
	wires   int // stored
}

type partKey struct {
	family *Family
	args   string
}

// An instance is one copy of a part.
type instance struct {
	*part
	image circuit.Image
}

// instantiate copies the used family into the circuit, once its feeds are built.
func (m *machine) instantiate(c cell) {
	at := c.block.place()
	p := m.part(c)
	inputs := m.feeds(c, p)
	if m.dry {
		return
	}
	m.spend(at, 16*p.circuit.Nodes()+2*p.wires)
	image := m.builder.Embed(p.circuit, inputs)
	m.checkBuilder(at)
	m.claim(slices.Max(image))
	c.block.instances[c.position] = instance{p, image}
	m.oblige(c, p, image)
	m.checkBuilder(at)
}

func (m *machine) part(c cell) *part {
	d, args := c.block.decl, map[string]int{}
	for _, arg := range d.arguments {
		m.spend(arg.value, 32+arg.value.cost)
		args[arg.name.text] = m.word(arg.value, m.index(arg.value))
	}
	key := partKey{d.family, fmt.Sprint(args)}
	if p := m.parts[key]; p != nil {
		return p
	}
	defer annotate(func() string {
		return fmt.Sprintf("used as %s at %s:%d (%s)", c, m.src.file, m.src.line(d.at), strings.Join(m.settings(nil), ", "))
	})
	inner := newMachine(d.family, m.run)
	inner.spend(d.family.decls[0].place(), 1024+64*len(d.family.decls))
	inner.setParams(args)
	inner.build()
	p := &part{circuit: inner.finish(), blocks: inner.blocks}
	seen := make([]bool, p.circuit.Forms())
	for node := range p.circuit.Nodes() {
		if gate, ok := p.circuit.Gate(node); ok && !seen[gate.Form.ID()] {
			seen[gate.Form.ID()] = true
			p.wires += gate.Form.Len()
		}
	}
	if m.parts == nil {
		m.parts = map[partKey]*part{}
	}
	m.parts[key] = p
	return p
}

// feeds returns what drives each input wire of an instance.
func (m *machine) feeds(c cell, p *part) (inputs []circuit.Wire) {
	subscripts := c.block.subscriptsAt(c.position, nil)
	own, at := len(subscripts), c.block.place()
	for _, input := range c.block.family.ofKind(declInput) {
		port := p.blocks[input.id]
		for position := range port.wires {
			m.spend(at, 4+len(c.block.feeds))
			subscripts = port.subscriptsAt(position, subscripts[:own])
			feed := m.feedOf(c.block, input, subscripts)
			if feed.block == nil {
				m.fail(at, "%s.%s has no feed", c, cell{port, position})
			}
			feed.block.taken[feed.position] = true
			inputs = append(inputs, m.read(at, feed))
		}
	}
	return inputs
}

func (m *machine) feedOf(use *block, input *decl, subscripts []circuit.Int) (found cell) {
	for _, d := range use.feeds {
		if d.fed != input {
			continue
		}
		position, lacking := m.blocks[d.id].find(subscripts)
		if lacking != nil {
			continue
		}
		if found.block != nil {
			m.fail(d.place(), "%s is fed twice, here and on line %d", found, m.src.line(found.block.at))
		}
		found = cell{m.blocks[d.id], position}
	}
	return found
}

func (m *machine) checkTaken(feed *block) {
	if position := slices.Index(feed.taken, false); position >= 0 {
		m.fail(feed.place(), "there is no wire %s to feed", cell{feed, position})
	}
}

// oblige turns all that a used family takes for granted into obligations.
func (m *machine) oblige(c cell, p *part, image circuit.Image) {
	require := func(wire circuit.Wire, format string, args ...any) {
		m.spend(c.block.place(), 128)
		m.claim(wire)
		if wire != circuit.True {
			m.builder.Require(wire, fmt.Sprintf(format, args...))
		}
	}
	name := c.block.source.text
	for _, port := range p.circuit.Inputs() {
		if port.Coding != circuit.OneHot {
			continue
		}
		for e, element := range image.Port(port).Elements {
			require(m.builder.ExactlyOne(element.Wires...), "%s.%s has exactly one wire set, as %s assumes", c, port.ElementName(e), name)
		}
	}
	for _, assumption := range p.circuit.Assumptions() {
		require(image.Wire(assumption.Wire), "%s meets %s, as %s assumes", c, assumption.Text, name)
	}
	for _, obligation := range p.circuit.Obligations() {
		require(image.Wire(obligation.Wire), "%s.%s", c, obligation.Text)
	}
}

// usedWire returns the element of a used family's output that e names.
func (m *machine) usedWire(e *expr) circuit.Wire {
	if m.sketch != nil {
		return m.sketchWire(e)
	}
	b, own := m.blocks[e.decl.id], len(e.args)-e.portArgs
	c := cell{b, m.locate(e, b, e.args[:own])}
	if m.read(e, c) != circuit.True {
		return circuit.False
	}
	made := b.instances[c.position]
	port := made.blocks[e.used.id]
	return made.image.Wire(port.wires[m.locate(e, port, e.args[own:])])
}
