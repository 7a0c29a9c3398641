// Package lowerbound asks whether each output wire of a circuit could be one threshold
// gate over its input wires, on its domain. If one cannot, the function needs depth 2.
//
// Both answers carry their evidence. Weights are proved equal to the wire. A witness is
// a list of inputs that anyone can check with no solver, and is checked so here.
package lowerbound

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/sat"
)

// Options adjust the question.
type Options struct {
	// StopAtWitness settles only the bound: it returns the first wire that shows it.
	StopAtWitness bool
	Limits        circuit.Limits
}

// An Answer is about one output wire. It has a gate, a witness, or the reason for neither.
type Answer struct {
	Wire    string   `json:"wire"`
	Gate    *Gate    `json:"gate,omitempty"`
	Witness *Witness `json:"witness,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

func (a Answer) settled() bool { return a.Gate != nil || a.Witness != nil }

// Verdict returns what the answers say of the claim that depth 2 is needed.
func Verdict(answers []Answer) sat.Verdict {
	switch {
	case slices.ContainsFunc(answers, func(a Answer) bool { return a.Witness != nil }):
		return sat.Proved
	case slices.ContainsFunc(answers, func(a Answer) bool { return a.Gate == nil }):
		return sat.Undecided
	}
	return sat.Refuted
}

// An undecided error ends the work on one wire, and is the reason in its answer.
type undecided string

func (u undecided) Error() string { return string(u) }

const outOfTime undecided = "out of time"

// A question holds what the steps share.
type question struct {
	circuit *circuit.Circuit
	limits  circuit.Limits
	inputs  []circuit.Wire
	place   map[circuit.Wire]int // of each wire in inputs
	names   []string             // of the inputs
	oneHot  []bool               // whether each input belongs to a one-hot port, and so cannot change alone
	outputs []circuit.Wire
	base    []bool   // an input in the domain
	quartet *quartet // built when first needed
}

// Ask returns an answer for each output wire, in order. When the context's deadline
// passes, the wires that are left are undecided.
func Ask(ctx context.Context, c *circuit.Circuit, options Options) ([]Answer, error) {
	q := newQuestion(c, options.Limits)
	if len(q.outputs) == 0 {
		return nil, errors.New("there are no output wires")
	}
	answers := make([]Answer, len(q.outputs))
	for k, name := range circuit.WireNames(c.Outputs()) {
		answers[k] = Answer{Wire: name, Reason: string(outOfTime)}
	}
	if err := q.checkDomain(ctx); err != nil {
		_, err = reasonOf(err)
		return answers, err
	}
	// Each step runs on all wires before the next, so that a hard wire hides no easy witness.
	for _, step := range []func(context.Context, int, *Answer) error{q.readGate, q.riseAndFall, q.learn} {
		for k := range answers {
			answer := &answers[k]
			if answer.settled() {
				continue
			}
			err := ctx.Err()
			if err == nil {
				err = step(ctx, k, answer)
			}
			if answer.Reason, err = reasonOf(err); err != nil {
				return nil, fmt.Errorf("%s: %w", answer.Wire, err)
			}
			if answer.Witness != nil && options.StopAtWitness {
				return answers[k : k+1], nil
			}
		}
	}
	return answers, nil
}

// reasonOf parts the errors that leave a wire undecided from those that end the question.
func reasonOf(err error) (string, error) {
	if errors.Is(err, context.DeadlineExceeded) {
		err = outOfTime
	}
	if reason, ok := errors.AsType[undecided](err); ok {
		return string(reason), nil
	}
	return "", err
}

func newQuestion(c *circuit.Circuit, limits circuit.Limits) *question {
	q := &question{
		circuit: c,
		limits:  limits,
		inputs:  circuit.PortWires(c.Inputs()),
		names:   circuit.WireNames(c.Inputs()),
		outputs: circuit.PortWires(c.Outputs()),
		place:   map[circuit.Wire]int{},
	}
	for k, wire := range q.inputs {
		q.place[wire] = k
	}
	for _, port := range c.Inputs() {
		for _, element := range port.Elements {
			q.oneHot = append(q.oneHot, slices.Repeat([]bool{port.Coding == circuit.OneHot}, len(element.Wires))...)
		}
	}
	return q
}

// checkDomain finds an input in the domain, and proves the circuit's obligations.
func (q *question) checkDomain(ctx context.Context) (err error) {
	if q.base, _, err = q.find(ctx, q.circuit, circuit.True); err != nil {
		return err
	}
	for _, obligation := range q.circuit.Obligations() {
		bits, _, err := q.find(ctx, q.circuit, obligation.Wire.Not())
		if err != nil {
			return err
		}
		if bits != nil {
			return fmt.Errorf("%s: %w", q.decode(bits), &circuit.ObligationError{Obligation: obligation.Text})
		}
	}
	return nil
}

// find returns the bits of an input in the domain of c that sets the goal, or nil and
// the method that proved there is none.
func (q *question) find(ctx context.Context, c *circuit.Circuit, goal circuit.Wire) (bits []bool, method string, err error) {
	result, err := sat.Find(ctx, c, goal, sat.Options{Limits: q.limits})
	switch {
	case err != nil:
		return nil, "", err
	case result.Verdict == sat.Undecided:
		return nil, "", outOfTime
	case result.Verdict == sat.Proved:
		return nil, result.Method, nil
	}
	bits, err = circuit.Encode(c.Inputs(), result.Counterexample.Inputs)
	return append([]bool{}, bits...), "", err
}

// decode returns the port values for a bit on each input wire.
func (q *question) decode(bits []bool) circuit.Values {
	return circuit.Decode(q.circuit.Inputs(), func(w circuit.Wire) bool { return bits[q.place[w]] })
}
