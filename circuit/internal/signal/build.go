package signal

import (
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/source"
)

// A frame is a gate that waits for its fan-ins from position next on.
type frame struct {
	gate int32
	next int
}

// Build returns the netlist. Gates are made in the order of their definition,
// except that each comes after those that it reads.
func (g *Graph[G]) Build() (*circuit.Circuit, error) {
	if err := g.file.Err(); err != nil {
		return nil, err
	}
	if err := g.emitAll(); err != nil {
		return nil, err
	}
	inputs, inputNames := make([]circuit.Wire, len(g.inputs)), make([]string, len(g.inputs))
	for k, id := range g.inputs {
		inputs[k], inputNames[k] = g.nodes[id].wire, g.nodes[id].name
	}
	outputs, outputNames := make([]circuit.Wire, len(g.outputs)), make([]string, len(g.outputs))
	for k, out := range g.outputs {
		if g.nodes[out.id].state != built {
			return nil, g.undefined(out.id, out.line)
		}
		outputs[k], outputNames[k] = g.nodes[out.id].wire, out.name
	}
	return g.file.Finish(g.builder, inputs, outputs, inputNames, outputNames)
}

func (g *Graph[G]) emitAll() error {
	var stack []frame
	var wires []circuit.Wire
	for k := range g.gates {
		if g.nodes[g.gates[k].target].state == defined {
			stack = g.push(stack, g.gates[k].target)
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			gate := &g.gates[top.gate]
			target := &g.nodes[gate.target]
			for top.next < gate.end && g.nodes[g.fanIns[top.next]].state == built {
				top.next++
			}
			if top.next < gate.end {
				switch id := g.fanIns[top.next]; g.nodes[id].state {
				case undefined:
					return g.undefined(id, target.line)
				case open:
					return g.cycle(stack, id)
				default:
					stack = g.push(stack, id)
					continue
				}
			}
			wires = wires[:0]
			for _, id := range g.fanIns[gate.start:gate.end] {
				wires = append(wires, g.nodes[id].wire)
			}
			target.wire, target.state = gate.function.Emit(g.builder, wires), built
			if err := g.builder.Err(); err != nil {
				return g.file.ErrorAt(target.line, "%w", err)
			}
			stack = stack[:len(stack)-1]
		}
	}
	return nil
}

func (g *Graph[G]) push(stack []frame, id ID) []frame {
	n := &g.nodes[id]
	n.state = open
	return append(stack, frame{n.gate, g.gates[n.gate].start})
}

func (g *Graph[G]) undefined(id ID, line int) error {
	return g.file.ErrorAt(line, "signal %s is used but never defined", source.Show(g.nodes[id].name))
}

func (g *Graph[G]) cycle(stack []frame, first ID) error {
	const shown = 8
	stack = stack[slices.IndexFunc(stack, func(f frame) bool { return g.gates[f.gate].target == first }):]
	var names []string
	for _, f := range stack[:min(len(stack), shown)] {
		names = append(names, source.Show(g.nodes[g.gates[f.gate].target].name))
	}
	if len(stack) > shown {
		names = append(names, "others")
	}
	list := names[len(names)-1]
	if len(names) > 1 {
		list = strings.Join(names[:len(names)-1], ", ") + " and " + list
	}
	return g.file.ErrorAt(g.nodes[first].line, "combinational cycle through %s", list)
}
