package sat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// A problem asks for an input that sets the domain wire and at least one goal.
// Every question of this package is a few of these.
type problem struct {
	circuit *circuit.Circuit
	domain  circuit.Wire
	goals   []circuit.Wire
}

func (p problem) roots() []circuit.Wire { return append(slices.Clip(p.goals), p.domain) }

// A finding is an input that solves a problem, or the method that shows there is none.
type finding struct {
	inputs circuit.Values // nil if there is none
	method string
	engine string // the one that finished
}

// A prover carries the options and statistics of one question.
type prover struct {
	opts   Options
	stats  *recorder
	prefix string // of the names of its phases
}

// answer runs the steps of a question and turns a passed deadline into Undecided.
func answer(opts Options, steps func(*prover, *Result) error) (Result, error) {
	if !slices.Contains([]Engine{"", Exhaustive, SAT, BDD}, opts.Engine) {
		return Result{}, fmt.Errorf("unknown engine %q; the engines are %s, %s and %s", opts.Engine, Exhaustive, SAT, BDD)
	}
	p := &prover{opts: opts, stats: &recorder{}}
	var result Result
	err := steps(p, &result)
	switch {
	case err == nil:
	case errors.Is(err, context.DeadlineExceeded):
		result = Result{Domain: result.Domain, Reason: "out of time"}
	case errors.Is(err, errGaveUp):
		result = Result{Domain: result.Domain, Reason: err.Error()}
	default:
		return Result{}, err
	}
	result.Stats = p.stats.snapshot()
	return result, nil
}

// errGaveUp is how an engine says that the problem is beyond it.
var errGaveUp = errors.New("too large for the prover")

// within returns the prover for a side question, whose phases carry its name.
func (p *prover) within(name string) *prover {
	return &prover{opts: p.opts, stats: p.stats, prefix: name + ": "}
}

func (p *prover) start(phase string) (done func(detail string)) {
	return p.stats.start(p.prefix + phase)
}

func (p *prover) checkInhabited(ctx context.Context, c *circuit.Circuit, domain circuit.Wire) error {
	if slices.Contains(radicesOf(c), 0) {
		return ErrEmptyDomain
	}
	if domain == circuit.True {
		return nil
	}
	found, err := p.within("domain").search(ctx, problem{c, circuit.True, []circuit.Wire{domain}})
	if err == nil && found.inputs == nil {
		return ErrEmptyDomain
	}
	return err
}

// search solves a problem completely, or fails.
func (p *prover) search(ctx context.Context, q problem) (finding, error) {
	q.goals = slices.DeleteFunc(slices.Clone(q.goals), func(w circuit.Wire) bool { return w == circuit.False })
	if len(q.goals) == 0 || slices.Contains(radicesOf(q.circuit), 0) {
		return p.credit(finding{method: structural, engine: structural}), ctx.Err()
	}
	found, err := p.decide(ctx, q)
	return p.credit(found), err
}

func (p *prover) credit(found finding) finding {
	if p.prefix == "" {
		p.stats.credit(found.engine)
	}
	return found
}

// structural is the method when the goals reduce to constants by hashing alone.
const structural = "structural"
