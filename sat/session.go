package sat

import (
	"context"
	"fmt"
	"slices"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/sat/internal/aig"
	"github.com/tczero/tczero/sat/internal/encode"
)

// A Session asks gini many small questions about the ports of one circuit, and keeps
// what it learns between them. It is not safe for concurrent use.
type Session struct {
	circuit  *circuit.Circuit
	task     *task
	solver   *solver
	lits     map[circuit.Wire]aig.Lit
	assumed  []aig.Lit // the domain, and the switch that turns the clauses on
	required [][]circuit.Wire
}

// NewSession encodes c. Questions range over its domain.
func NewSession(ctx context.Context, c *circuit.Circuit) (*Session, error) {
	radices := radicesOf(c)
	if slices.Contains(radices, 0) {
		return nil, ErrEmptyDomain
	}
	roots := slices.Concat([]circuit.Wire{circuit.False}, circuit.PortWires(c.Inputs()), circuit.PortWires(c.Outputs()))
	ports := len(roots)
	for _, assumption := range c.Assumptions() {
		roots = append(roots, assumption.Wire)
	}
	encoding, err := encode.Encode(ctx, c, roots, encode.Options{})
	if err != nil {
		return nil, err
	}
	encoded, lits := encoding.Graph, encoding.Roots
	// One spare input is the switch. With it off, the clauses always have a model, as gini needs.
	graph := aig.New(encoded.Inputs() + 1)
	image := encoded.CopyCone(graph, lits...)
	s := &Session{
		circuit: c, task: &task{graph: graph, radices: radices}, solver: newSolver(graph),
		lits: map[circuit.Wire]aig.Lit{}, assumed: []aig.Lit{graph.Input(encoded.Inputs())},
	}
	for k, root := range roots {
		lit := lits[k].Through(image)
		s.lits[root], s.lits[root.Not()] = lit, lit.Not()
		if k >= ports {
			s.assumed = append(s.assumed, lit)
		}
	}
	return s, nil
}

// Require narrows all later questions to inputs that set at least one of the wires,
// each a wire of a port or its negation.
func (s *Session) Require(wires ...circuit.Wire) error {
	clause, err := s.translate([]aig.Lit{s.assumed[0].Not()}, wires)
	if err != nil {
		return err
	}
	s.solver.clause(clause...)
	s.required = append(s.required, slices.Clone(wires))
	return nil
}

// Solve looks for an input that sets all the wires, each a wire of a port or its
// negation. It returns the circuit's trace on such an input, or nil if there is none.
// If ctx ends first, it returns the context's error.
func (s *Session) Solve(ctx context.Context, wires ...circuit.Wire) (circuit.Trace, error) {
	assumptions, err := s.translate(slices.Clone(s.assumed), wires)
	if err != nil {
		return nil, err
	}
	switch s.solver.solve(ctx, forever, assumptions...) {
	case unsatisfiable:
		return nil, nil
	case unknown:
		return nil, ctx.Err()
	case satisfiable:
	}
	bits, err := circuit.Encode(s.circuit.Inputs(), s.solver.model(s.task).values(s.circuit))
	if err != nil {
		return nil, errReplay
	}
	trace := s.circuit.Run(bits)
	unset := func(w circuit.Wire) bool { return !trace.Bit(w) }
	if slices.ContainsFunc(wires, unset) ||
		slices.ContainsFunc(s.circuit.Assumptions(), func(a circuit.Assumption) bool { return unset(a.Wire) }) ||
		slices.ContainsFunc(s.required, func(clause []circuit.Wire) bool { return !slices.ContainsFunc(clause, trace.Bit) }) {
		return nil, errReplay
	}
	return trace, nil
}

func (s *Session) translate(lits []aig.Lit, wires []circuit.Wire) ([]aig.Lit, error) {
	for _, wire := range wires {
		lit, ok := s.lits[wire]
		if !ok {
			return nil, fmt.Errorf("sat: node %d is on no port of the session's circuit", wire.Node())
		}
		lits = append(lits, lit)
	}
	return lits, nil
}
