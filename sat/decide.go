package sat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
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
	b := newBench(q)
	enumeration := engine{Exhaustive, func(ctx context.Context) (assignment, error) { return p.enumerate(ctx, b) }}
	if p.opts.Engine == Exhaustive || p.opts.Engine == "" && b.exhaustiveCost() <= cheapEnumeration {
		return race(ctx, q, []engine{enumeration})
	}
	done := p.start("simulate")
	found, err := b.sample(ctx)
	if done(fmt.Sprintf("%d random inputs", 64*b.words)); err != nil {
		return finding{}, err
	}
	if found != nil && !p.opts.tuning.noSampling {
		return finding{inputs: found.values(q.circuit), engine: "random simulation"}, nil
	}
	t, err := p.encode(ctx, q, nil)
	if err != nil {
		return finding{}, err
	}
	if len(t.goals) == 0 {
		return finding{method: structural, engine: structural}, nil
	}
	return race(ctx, q, p.lanes(q, t, b.exhaustiveCost(), enumeration)...)
}

func (p *prover) lanes(q problem, t *task, enumerationCost float64, enumeration engine) (lanes [][]engine) {
	if p.opts.Engine != BDD {
		sweeping := engine{SAT, func(ctx context.Context) (assignment, error) { return p.solve(ctx, q, t) }}
		splitting := engine{SAT, func(ctx context.Context) (assignment, error) { return p.split(ctx, q) }}
		switch {
		case p.opts.tuning.splitFirst:
			lanes = [][]engine{{splitting, sweeping}}
		case worthSplitting(q):
			lanes = [][]engine{{splitting}, {sweeping}}
		default:
			lanes = [][]engine{{sweeping}}
		}
	}
	if p.opts.Engine == SAT {
		return lanes
	}
	steps, lastResort := math.Inf(1), []engine(nil)
	if p.opts.Engine == "" && enumerationCost <= feasibleEnumeration {
		const wordsPerStep = 200 // so diagrams get about half the time that enumeration takes
		steps, lastResort = enumerationCost/wordsPerStep, []engine{enumeration}
	}
	diagrams := engine{BDD, func(ctx context.Context) (assignment, error) { return p.diagram(ctx, t, steps) }}
	return append(lanes, append([]engine{diagrams}, lastResort...))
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
		case ctx.Err() != nil: // an engine that was cut short may take that for giving up
			return finding{}, ctx.Err()
		case errors.Is(last.err, errGaveUp):
		case last.err != nil:
			return finding{}, last.err
		case last.found != nil:
			return finding{inputs: last.found.values(q.circuit), engine: string(last.engine)}, nil
		default:
			return finding{method: strings.Join(slices.Compact(names), "+"), engine: string(last.engine)}, nil
		}
	}
	return finding{}, last.err
}
