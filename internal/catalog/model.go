package catalog

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/tczero/tczero/transformer"
)

func openModel(_ context.Context, l *loader, name string, options *options) (*Source, error) {
	path := l.Path(name)
	data, err := l.read(path)
	if err != nil {
		return nil, err
	}
	if trained, err := ReadTrained(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if trained != nil {
		return trainedSource(name, trained, l.Limits), nil
	}
	model, err := transformer.Read(bytes.NewReader(data), l.Limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	source := Source{
		Summary: model.Description,
		Params:  []Param{{Name: "n", Min: 1, Max: &model.MaxLength, Default: &model.MaxLength}},
	}
	shape, err := takeModelOptions(options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l.modelSource(name, source, shape, func(_ context.Context, args map[string]int) (*transformer.Model, int, error) {
		return model, args["n"], nil
	}), nil
}

// modelSource completes the source of a transformer, given its weights and input length for any arguments.
func (l *loader) modelSource(name string, source Source, shape modelOptions,
	weights func(ctx context.Context, args map[string]int) (*transformer.Model, int, error)) *Source {
	source.Kind, source.Hard = Model, shape.hard
	source.view = func(ctx context.Context, args map[string]int) (*transformer.View, error) {
		model, length, err := weights(ctx, args)
		if err != nil {
			return nil, err
		}
		shape := shape.Options
		shape.Length = length
		view, err := transformer.NewView(model, shape)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return view, nil
	}
	source.build = func(ctx context.Context, args map[string]int) (*Instance, error) {
		view, err := source.view(ctx, args)
		if err != nil {
			return nil, err
		}
		c, err := view.Circuit(ctx, l.Limits)
		if err != nil {
			return nil, fmt.Errorf("%s at n = %d: %w", name, args["n"], err)
		}
		return &Instance{c, view}, nil
	}
	return &source
}

// modelOptions are the keys that any model's SPEC takes.
type modelOptions struct {
	transformer.Options
	hard bool // claims are about average-hard attention alone
}

func takeModelOptions(options *options) (modelOptions, error) {
	shape := modelOptions{Options: transformer.Options{Bits: options.take("bits")}}
	if fields := options.take("fields"); fields != "" {
		shape.Fields = strings.Split(fields, "+")
	}
	switch attention := options.take("attention"); attention {
	case "", "softmax":
	case "hard":
		shape.hard = true
	default:
		return shape, fmt.Errorf("attention must be hard or softmax, not %q", attention)
	}
	return shape, nil
}

// View returns a model at the SPEC's input length, without deriving its circuit.
func (s *Spec) View(ctx context.Context) (*transformer.View, error) {
	if s.view == nil {
		return nil, fmt.Errorf("%s is a %s, not a transformer", s.Name, s.Kind)
	}
	args, err := s.Args()
	if err != nil {
		return nil, err
	}
	return s.view(ctx, args)
}
