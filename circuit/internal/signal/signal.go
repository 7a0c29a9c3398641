// Package signal turns named signals, defined in any order, into a circuit.
// It finds the faults that all netlist formats share: a signal that is driven
// twice or never, and a cycle.
package signal

import (
	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/source"
)

// An ID is a signal of one [Graph].
type ID int32

// A Scope holds the signals that have been mentioned, by name.
type Scope map[string]ID

// A Function is what a gate of some format computes.
type Function interface {
	// Emit adds the function of the fan-ins to a circuit. It may change fanIns.
	Emit(b *circuit.Builder, fanIns []circuit.Wire) circuit.Wire
}

type state uint8

const (
	undefined state = iota
	defined
	open // waiting for its fan-ins
	built
)

type node struct {
	name  string
	line  int // where it is defined
	gate  int32
	wire  circuit.Wire
	state state
}

type gate[G Function] struct {
	function   G
	target     ID
	start, end int // its part of Graph.fanIns
}

type output struct {
	name string
	id   ID
	line int
}

// A Graph is a netlist whose gates have functions of type G.
type Graph[G Function] struct {
	file    *source.File
	builder *circuit.Builder
	nodes   []node
	gates   []gate[G]
	fanIns  []ID
	inputs  []ID
	outputs []output
	counted int64 // the gates with two fan-ins or more
}

// NewGraph returns an empty graph with room for about so many gates.
func NewGraph[G Function](file *source.File, gates int) *Graph[G] {
	return &Graph[G]{
		file:    file,
		builder: circuit.NewBuilder(file.Ctx, file.Limits),
		nodes:   make([]node, 0, gates),
		gates:   make([]gate[G], 0, gates),
	}
}

// New returns a signal that no scope holds. The name is for messages and for its port.
func (g *Graph[G]) New(name string) ID {
	g.nodes = append(g.nodes, node{name: name})
	return ID(len(g.nodes) - 1)
}

// Named returns the signal of that name in the scope, and adds it if it is new.
func (g *Graph[G]) Named(scope Scope, name string) ID {
	id, ok := scope[name]
	if !ok {
		id = g.New(name)
		scope[name] = id
	}
	return id
}

// Input makes a signal the next input.
func (g *Graph[G]) Input(id ID, line int) error {
	if err := g.claim(id, line, built); err != nil {
		return err
	}
	wires := g.builder.NewInputs(1)
	if wires == nil {
		return g.file.ErrorAt(line, "%w", g.builder.Err())
	}
	g.nodes[id].wire = wires[0]
	g.inputs = append(g.inputs, id)
	return nil
}

// Output makes a signal the next output, under the given name.
func (g *Graph[G]) Output(name string, id ID, line int) {
	g.outputs = append(g.outputs, output{name, id, line})
}

// Define drives a signal by a function of the fan-ins.
func (g *Graph[G]) Define(id ID, line int, function G, fanIns ...ID) error {
	if err := g.claim(id, line, defined); err != nil {
		return err
	}
	// The builder sees the gates only at the end, which is too late to save memory.
	// Buffers and constants are not gates, and the size of the file bounds them.
	if len(fanIns) > 1 {
		if g.counted++; !g.builder.Fits(g.counted, 0) {
			return g.file.ErrorAt(line, "%w", g.builder.Err())
		}
	}
	g.nodes[id].gate = int32(len(g.gates))
	g.gates = append(g.gates, gate[G]{function, id, len(g.fanIns), len(g.fanIns) + len(fanIns)})
	g.fanIns = append(g.fanIns, fanIns...)
	return nil
}

func (g *Graph[G]) claim(id ID, line int, as state) error {
	n := &g.nodes[id]
	if n.state != undefined {
		return g.file.ErrorAt(max(line, n.line), "signal %s is defined twice, here and on line %d", source.Show(n.name), min(line, n.line))
	}
	n.line, n.state = line, as
	return nil
}

// Rename sets the name of a signal, which for an input is that of its port.
func (g *Graph[G]) Rename(id ID, name string) { g.nodes[id].name = name }
