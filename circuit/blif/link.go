package blif

import (
	"strings"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/circuit/internal/source"
)

// A library holds the models of a file by name.
type library map[string]*part

// A part is a model with what is needed to use it in another.
type part struct {
	*model
	isInput map[string]bool // by pin; false for an output
	size    size            // when flattened
	height  int64           // levels of models, itself included; 0 until measured
	open    bool            // being measured
}

// A size is in floating point so that no hierarchy can overflow it.
type size struct{ gates, wires float64 }

// link checks every .subckt below the first model, and that the flat netlist is within the limits.
func link(file *source.File, models []*model) (library, error) {
	lib := make(library, len(models))
	for _, m := range models {
		if first := lib[m.name]; first != nil {
			return nil, file.ErrorAt(m.line, "model %s is defined twice, here and on line %d", source.Show(m.name), first.line)
		}
		lib[m.name] = &part{model: m}
	}
	if len(models[0].instances) == 0 {
		return lib, nil
	}
	return lib, lib.measure(file, lib[models[0].name], 1)
}

func (lib library) measure(file *source.File, p *part, level int64) error {
	p.open, p.height = true, 1
	p.isInput = make(map[string]bool, len(p.inputs)+len(p.outputs))
	for _, output := range p.outputs {
		p.isInput[output.name] = false
	}
	for _, input := range p.inputs {
		p.isInput[input.name] = true
	}
	for _, c := range p.covers {
		p.size.gates += float64(max(len(c.rows), 1))
		p.size.wires += float64(max(len(c.rows), 1)) * float64(len(c.signals))
	}
	for _, use := range p.instances {
		inner, err := lib.resolve(file, use, level)
		if err != nil {
			return err
		}
		p.height = max(p.height, inner.height+1)
		p.size.gates += inner.size.gates + float64(1+len(use.pins))
		p.size.wires += inner.size.wires + float64(len(use.pins))
		switch limits := file.Limits; {
		case p.size.gates > float64(limits.Gates):
			return overLimit(file, use, circuit.Gates, limits.Gates)
		case p.size.wires > float64(limits.Wires):
			return overLimit(file, use, circuit.Wires, limits.Wires)
		}
	}
	p.open = false
	return nil
}

// resolve returns the measured part that an instance at the given level uses.
func (lib library) resolve(file *source.File, use instance, level int64) (*part, error) {
	p, name := lib[use.model], source.Show(use.model)
	switch lower := strings.ToLower(use.model); {
	case p == nil && (strings.Contains(lower, "dff") || strings.Contains(lower, "latch")):
		return nil, file.ErrorAt(use.line, "%s %s", name, sequential)
	case p == nil:
		return nil, file.ErrorAt(use.line, "model %s is used but never defined", name)
	case p.open:
		return nil, file.ErrorAt(use.line, "model %s contains itself, a cycle of .subckt lines", name)
	case level+max(p.height, 1) > file.Limits.Nesting:
		return nil, overLimit(file, use, circuit.Nesting, file.Limits.Nesting)
	case p.height == 0:
		if err := lib.measure(file, p, level+1); err != nil {
			return nil, err
		}
	}
	seen := make(map[string]bool, len(use.pins))
	for _, pin := range use.pins {
		if _, ok := p.isInput[pin.formal]; !ok {
			return nil, file.ErrorAt(use.line, "model %s has no pin %s", name, source.Show(pin.formal))
		}
		if seen[pin.formal] {
			return nil, file.ErrorAt(use.line, "pin %s is connected twice", source.Show(pin.formal))
		}
		seen[pin.formal] = true
	}
	for _, input := range p.inputs {
		if !seen[input.name] {
			return nil, file.ErrorAt(use.line, "input %s of model %s is not connected", source.Show(input.name), name)
		}
	}
	return p, nil
}

func overLimit(file *source.File, use instance, resource circuit.Resource, limit int64) error {
	return file.ErrorAt(use.line, "flattening %s goes %w", source.Show(use.model), &circuit.LimitError{Resource: resource, Limit: limit})
}
