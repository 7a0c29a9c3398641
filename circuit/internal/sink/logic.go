package sink

import (
	"context"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/internal/expand"
)

// Logic returns c in two-input gates, with its names, for a format that has no threshold gate.
func Logic(ctx context.Context, c *circuit.Circuit, syntax Syntax) (*expand.Net, Names, error) {
	names, err := NewNames(c, syntax)
	if err != nil {
		return nil, names, err
	}
	net, err := expand.Logic(ctx, c, expand.Adders, circuit.Limits{})
	return net, names, err
}
