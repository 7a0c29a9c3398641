package template

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// wiring follows gates back to what they read. That alone proves the steps of a recurrence.
type wiring struct {
	*ports
	// The number of the last walk that saw each node and each form.
	nodes, forms []int
	walk         int
}

func newWiring(p *ports) *wiring {
	return &wiring{ports: p, nodes: make([]int, p.circuit.Nodes()), forms: make([]int, p.circuit.Forms())}
}

// cut returns the given bits that the goal reads, if every path to it from an input
// passes through them or starts at the step's symbol. Otherwise it returns nil.
func (w *wiring) cut(g goal, given set) set {
	w.walk++
	w.nodes[circuit.False.Node()] = w.walk
	for _, wire := range w.symbolAt(g.step) {
		w.nodes[wire.Node()] = w.walk
	}
	bitAt := map[int]int{}
	for bit := range given.all() {
		bitAt[w.notes[g.step-1][bit].Node()] = bit
	}
	core := newSet(w.bits)
	for stack := slices.Clone(w.wiresOf(g)); len(stack) > 0; {
		node := stack[len(stack)-1].Node()
		if stack = stack[:len(stack)-1]; w.nodes[node] == w.walk {
			continue
		}
		w.nodes[node] = w.walk
		if bit, ok := bitAt[node]; ok {
			core.add(bit)
		} else if gate, ok := w.circuit.Gate(node); !ok {
			return nil
		} else if form := gate.Form; w.forms[form.ID()] != w.walk {
			w.forms[form.ID()] = w.walk
			for k := range form.Len() {
				stack = append(stack, form.Wire(k))
			}
		}
	}
	return core
}

// greatestWired returns, by node, the greatest rank of a symbol that is wired to it, or 0
// if none is. Ranks are positive.
func (p *ports) greatestWired(rank func(symbol int) int) []int {
	greatest := make([]int, p.circuit.Nodes())
	for k, wires := range p.symbols {
		for _, wire := range wires {
			greatest[wire.Node()] = rank(k + 1)
		}
	}
	byForm := make([]int, p.circuit.Forms())
	for node := range greatest {
		gate, ok := p.circuit.Gate(node)
		if !ok {
			continue
		}
		form := gate.Form
		if byForm[form.ID()] == 0 {
			for k := range form.Len() {
				byForm[form.ID()] = max(byForm[form.ID()], greatest[form.Wire(k).Node()])
			}
		}
		greatest[node] = byForm[form.ID()]
	}
	return greatest
}
