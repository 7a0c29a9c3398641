package sat

import (
	"context"

	"github.com/tczero/tczero/circuit"
)

// SplitAlone reports whether case splitting, with no other engine, finds a difference.
func SplitAlone(ctx context.Context, left, right *circuit.Circuit) (bool, error) {
	m, err := newMiter(ctx, left, right, Options{})
	if err != nil {
		return false, err
	}
	found, err := (&prover{stats: &recorder{}}).split(ctx, problem{m.joint, m.domain, m.differences})
	return found != nil, err
}
