package sat

import (
	"context"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// Equivalent decides whether two circuits give the same values on the whole domain.
//
// Ports are matched as [Match] does and compared by value. A one-hot output with no
// wire set, or several, differs from everything, itself included.
//
// Two families must assume the same inputs unless opts.CommonDomain is set; if they
// do not, the error is a [*DomainError]. A netlist or a model takes the other side's
// domain. An empty domain is [ErrEmptyDomain], and an obligation that fails within
// the domain is an [*ObligationError].
func Equivalent(ctx context.Context, left, right *circuit.Circuit, opts Options) (Result, error) {
	return answer(opts, func(p *prover, result *Result) error {
		done := p.stats.start("join")
		m, err := newMiter(ctx, left, right, opts)
		if done(""); err != nil {
			return err
		}
		result.Domain = m.describeDomain(opts)
		if err := m.checkDomains(ctx, p); err != nil {
			return err
		}
		if err := m.checkObligations(ctx, p); err != nil {
			return err
		}
		found, err := p.search(ctx, problem{m.joint, m.domain, m.differences})
		if err != nil {
			return err
		}
		if found.inputs == nil {
			result.Verdict, result.Method = Proved, found.method
			return nil
		}
		l, r, err := m.replay(found.inputs)
		if err != nil || l.assumption != nil || r.assumption != nil ||
			slices.EqualFunc(l.outputs, r.outputs, circuit.Value.Equal) {
			return errReplay
		}
		result.Verdict = Refuted
		result.Counterexample = &Counterexample{Inputs: found.inputs, Left: l.outputs, Right: r.outputs}
		return nil
	})
}

func (m *miter) describeDomain(opts Options) string {
	left, right := m.left.original, m.right.original
	if opts.CommonDomain || left.Kind() != circuit.Family {
		return describeDomain(left, right)
	}
	return describeDomain(left)
}

func (m *miter) replay(inputs circuit.Values) (left, right replay, err error) {
	if left, err = m.left.replay(inputs); err == nil {
		right, err = m.right.replay(inputs)
	}
	return left, right, err
}

func (m *miter) checkDomains(ctx context.Context, p *prover) error {
	found, err := p.within("domain").search(ctx, problem{m.joint, circuit.True, []circuit.Wire{m.oneSided}})
	if err != nil {
		return err
	}
	if found.inputs == nil {
		return p.checkInhabited(ctx, m.joint, m.domain)
	}
	left, right, err := m.replay(found.inputs)
	switch {
	case err != nil || (left.assumption == nil) == (right.assumption == nil):
		return errReplay
	case left.assumption == nil:
		return &DomainError{Inputs: found.inputs, LeftTakes: true, Assumption: right.assumption.Text}
	}
	return &DomainError{Inputs: found.inputs, Assumption: left.assumption.Text}
}

func (m *miter) checkObligations(ctx context.Context, p *prover) error {
	breaches := slices.Concat(m.left.breaches, m.right.breaches)
	found, err := p.within("obligations").search(ctx, problem{m.joint, m.domain, breaches})
	if err != nil || found.inputs == nil {
		return err
	}
	left, right, err := m.replay(found.inputs)
	switch {
	case err == nil && left.obligation != nil:
		return &ObligationError{Inputs: found.inputs, Left: true, Obligation: left.obligation.Text}
	case err == nil && right.obligation != nil:
		return &ObligationError{Inputs: found.inputs, Obligation: right.obligation.Text}
	}
	return errReplay
}
