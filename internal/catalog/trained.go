package catalog

import (
	"context"
	"fmt"

	"github.com/tczero/tczero/circuit"
)

// A TrainedModel is a transformer whose weights are dense. No circuit can be
// derived from them, so the table of its forward pass stands in.
type TrainedModel struct {
	Summary string
	MaxN    int
	Table   func(ctx context.Context, n int, limits circuit.Limits) (*circuit.Circuit, error)
}

// ReadTrained reads a .safetensors file, or returns nil if its metadata is not that
// of a trained model. The command line sets it once, at start-up, since no other
// package may depend on the experiments.
var ReadTrained = func([]byte) (*TrainedModel, error) { return nil, nil }

const tableLabel = "table of its forward pass"

// Label returns the SPEC as results show it: as it was written, and with a warning
// if its depth and size are those of a table and not of the model behind it.
func (s *Spec) Label() string {
	if s.Kind == Trained {
		return s.Text + " (" + tableLabel + ")"
	}
	return s.Text
}

// Caveat says what a trained model's circuit is. It is empty for any other SPEC.
func (s *Spec) Caveat() string {
	if s.Kind != Trained {
		return ""
	}
	return "the circuit of " + s.Name + " is the " + tableLabel + ", and is not derived from its weights"
}

func trainedSource(name string, model *TrainedModel, limits circuit.Limits) *Source {
	return &Source{
		Kind:    Trained,
		Summary: model.Summary + " Its circuit is the " + tableLabel + ".",
		Params:  []Param{{Name: "n", Min: 1, Max: &model.MaxN}},
		build: func(ctx context.Context, args map[string]int) (*Instance, error) {
			c, err := model.Table(ctx, args["n"], limits)
			if err != nil {
				return nil, fmt.Errorf("%s at n = %d: %w", name, args["n"], err)
			}
			return &Instance{Circuit: c}, nil
		},
	}
}
