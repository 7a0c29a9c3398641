package sat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Costs of exhaustive simulation, in word operations, of which a core does about 10^9 a second.
const (
	cheapEnumeration    = 1e7  // less than it takes to set up anything cleverer
	feasibleEnumeration = 2e11 // minutes: the last resort
)

// An engine returns a solution of a problem, or nil when it has shown that there is none.
type engine struct {
	name Engine
	run  func(context.Context) (assignment, error)
}

// decide chooses and runs the engines. The choice depends only on the problem, so
// the method that it names is the same on every machine.
func (p *prover) decide(ctx context.Context, q problem) (finding, error) {
	done := p.start("simulate")
	b := newBench(q)
	enumeration := engine{Exhaustive, func(ctx context.Context) (assignment, error) { return p.enumerate(ctx, b) }}
	if p.opts.Engine == Exhaustive || p.opts.Engine == "" && b.exhaustiveCost() <= cheapEnumeration {
		done("")
		return race(ctx, q, []engine{enumeration})
	}
	if !p.opts.tuning.noSampling {
		found, err := b.sample(ctx)
		if done(fmt.Sprintf("%d random inputs", 64*b.words)); err != nil {
			return finding{}, err
		}
		if found != nil {
			return finding{inputs: found.values(q.circuit), engine: "random simulation"}, nil
		}
	}
	t, err := p.encode(ctx, q)
	if err != nil {
		return finding{}, err
	}
	if len(t.goals) == 0 {
		return finding{method: structural, engine: structural}, nil
	}
	sweeping := engine{SAT, func(ctx context.Context) (assignment, error) { return p.solve(ctx, t) }}
	diagrams := func(steps float64) engine {
		return engine{BDD, func(ctx context.Context) (assignment, error) { return p.diagram(ctx, t, steps) }}
	}
	switch cost := b.exhaustiveCost(); {
	case p.opts.Engine == SAT:
		return race(ctx, q, []engine{sweeping})
	case p.opts.Engine == BDD:
		return race(ctx, q, []engine{diagrams(math.Inf(1))})
	case cost <= feasibleEnumeration:
		const wordsPerStep = 200 // so diagrams get about a quarter of the time that enumeration takes
		return race(ctx, q, []engine{sweeping}, []engine{diagrams(cost / wordsPerStep), enumeration})
	}
	return race(ctx, q, []engine{sweeping}, []engine{diagrams(math.Inf(1))})
}

func (p *prover) enumerate(ctx context.Context, b *bench) (assignment, error) {
	if b.space() > 1<<60 {
		return nil, fmt.Errorf("%w: more than 2^60 inputs to try", errGaveUp)
	}
	defer p.start(string(Exhaustive))(fmt.Sprintf("%.0f inputs", b.space()))
	return b.enumerate(ctx)
}

// race runs the lanes side by side and returns the first answer. Within a lane, each
// engine starts when the one before gives up.
func race(ctx context.Context, q problem, lanes ...[]engine) (finding, error) {
	type report struct {
		found  assignment
		engine Engine
		err    error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reports := make(chan report, len(lanes))
	var names []string
	for _, lane := range lanes {
		for _, e := range lane {
			names = append(names, string(e.name))
		}
		go func() {
			last := report{err: errGaveUp}
			for k := 0; k < len(lane) && errors.Is(last.err, errGaveUp); k++ {
				last.engine = lane[k].name
				last.found, last.err = lane[k].run(ctx)
			}
			reports <- last
		}()
	}
	var last report
	for range lanes {
		select {
		case <-ctx.Done():
			return finding{}, ctx.Err()
		case last = <-reports:
		}
		switch {
		case errors.Is(last.err, errGaveUp):
		case last.err != nil:
			return finding{}, last.err
		case last.found != nil:
			return finding{inputs: last.found.values(q.circuit), engine: string(last.engine)}, nil
		default:
			return finding{method: strings.Join(names, "+"), engine: string(last.engine)}, nil
		}
	}
	return finding{}, last.err
}
