// Package blif reads and writes combinational netlists in the Berkeley Logic
// Interchange Format.
package blif

import (
	"context"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/signal"
	"github.com/tczero/tczero/circuit/internal/source"
)

// Read returns the first model in data, with every .subckt flattened. The name is
// for messages. Latches, library gates and don't-care conditions are refused.
func Read(ctx context.Context, name string, data []byte, limits circuit.Limits) (*circuit.Circuit, error) {
	file, err := source.Open(ctx, name, data, limits)
	if err != nil {
		return nil, err
	}
	models, err := parse(file)
	if err != nil {
		return nil, err
	}
	library, err := link(file, models)
	if err != nil {
		return nil, err
	}
	top := models[0]
	f := flattener{file, library, signal.NewGraph[*cover](file, len(top.inputs)+len(top.covers))}
	scope := make(signal.Scope, len(top.inputs)+len(top.covers))
	for _, input := range top.inputs {
		if err := f.graph.Input(f.graph.Named(scope, input.name), input.line); err != nil {
			return nil, err
		}
	}
	for _, output := range top.outputs {
		f.graph.Output(output.name, f.graph.Named(scope, output.name), output.line)
	}
	if err := f.flatten(top, scope); err != nil {
		return nil, err
	}
	return f.graph.Build()
}

// A cover is a .names table: a sum of products, or the complement of one.
type cover struct {
	line    int
	signals []string // the fan-ins, then the signal that it defines
	rows    []string
	offSet  bool
}

var buffer = &cover{rows: []string{"1"}}

func (c *cover) Emit(b *circuit.Builder, fanIns []circuit.Wire) circuit.Wire {
	products, literals := make([]circuit.Wire, 0, 16), make([]circuit.Wire, 0, 16)
	for _, row := range c.rows {
		literals = literals[:0]
		for k, wire := range fanIns {
			if row[k] != '-' {
				literals = append(literals, wire.NotIf(row[k] == '0'))
			}
		}
		products = append(products, b.And(literals...))
	}
	if len(products) == 1 {
		return products[0].NotIf(c.offSet)
	}
	return b.Or(products...).NotIf(c.offSet)
}

type flattener struct {
	file    *source.File
	library library
	graph   *signal.Graph[*cover]
}

// flatten recurses only as deep as models nest, which link has bounded.
func (f flattener) flatten(m *model, scope signal.Scope) error {
	var ids []signal.ID
	for k := range m.covers {
		c := &m.covers[k]
		ids = ids[:0]
		for _, name := range c.signals {
			ids = append(ids, f.graph.Named(scope, name))
		}
		if err := f.graph.Define(ids[len(ids)-1], c.line, c, ids[:len(ids)-1]...); err != nil {
			return err
		}
	}
	for _, use := range m.instances {
		if err := f.instantiate(use, scope); err != nil {
			return err
		}
	}
	return nil
}

// instantiate joins each pin by a buffer, so that a fault on either side of it is found as in a flat file.
func (f flattener) instantiate(use instance, outer signal.Scope) error {
	if err := f.file.Ctx.Err(); err != nil {
		return err
	}
	part, inner := f.library[use.model], signal.Scope{}
	for _, pin := range use.pins {
		from, to := f.graph.Named(inner, pin.formal), f.graph.Named(outer, pin.actual)
		if part.isInput[pin.formal] {
			from, to = to, from
		}
		if err := f.graph.Define(to, use.line, buffer, from); err != nil {
			return err
		}
	}
	return f.flatten(part.model, inner)
}
