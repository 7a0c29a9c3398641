package sat

import "context"

func (p *prover) decide(ctx context.Context, q problem) (assignment, string, error) {
	b := newBench(q)
	if found, err := b.sample(ctx); found != nil || err != nil {
		return found, "", err
	}
	if b.space() > 1<<32 {
		return nil, "", errGaveUp
	}
	found, err := b.enumerate(ctx)
	return found, string(Exhaustive), err
}
