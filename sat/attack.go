package sat

import (
	"context"
	"slices"
	"time"

	"github.com/tczero/tczero/sat/internal/aig"
)

// attack asks gini for each goal in turn, within a total time. It returns the task
// without the goals that it showed impossible, or a solution.
func (s *sweeper) attack(ctx context.Context, t *task, limit time.Duration) (*task, assignment) {
	oracle := newSolver(t.graph)
	deadline := time.Now().Add(limit)
	for k, goal := range t.goals {
		for _, way := range waysToMeet(t.graph, goal) {
			assumed := []aig.Lit{way[0], way[1], t.domain}
			result := unknown
			if !s.noProbing && time.Now().Before(deadline) {
				result = probe(ctx, oracle, assumed, &deadline)
			}
			if result == unknown {
				result = oracle.solve(ctx, time.Until(deadline), assumed...)
			}
			switch result {
			case satisfiable:
				return t, oracle.model(t.radices)
			case unknown:
				return newTask(t.graph, t.radices, t.domain, t.goals[k:]), nil
			case unsatisfiable:
			}
		}
	}
	return newTask(t.graph, t.radices, t.domain, nil), nil
}

// waysToMeet splits a goal that compares two literals into its two halves.
func waysToMeet(graph *aig.Graph, goal aig.Lit) [][2]aig.Lit {
	if graph.IsAnd(goal.Node()) {
		if test, then, otherwise, ok := graph.AsMux(goal.Node()); ok {
			return [][2]aig.Lit{{test, then.NotIf(goal.Negated())}, {test.Not(), otherwise.NotIf(goal.Negated())}}
		}
	}
	return [][2]aig.Lit{{goal, aig.True}}
}

// probe splits a query into the cases of each wide disjunction that the solver holds.
// A case often fails at a glance, as when it says which of n things happened, but gini
// does not think of trying them in turn. Each that fails becomes a lemma, and the time
// that it took is added to the deadline, as this is steady progress.
func probe(ctx context.Context, oracle *solver, assumed []aig.Lit, deadline *time.Time) outcome {
	const maxMisses = 8
	if result := oracle.solve(ctx, glance, assumed...); result != unknown {
		return result
	}
	for _, cases := range oracle.disjunctions {
		misses := 0
		for k := 0; k < len(cases) && misses < maxMisses && time.Now().Before(*deadline); k++ {
			started, query := time.Now(), append(slices.Clip(assumed), cases[k])
			switch oracle.solve(ctx, glance, query...) {
			case satisfiable:
				return satisfiable
			case unknown:
				misses++
			case unsatisfiable:
				oracle.forbid(query)
				*deadline = deadline.Add(time.Since(started))
			}
		}
		if result := oracle.solve(ctx, glance, assumed...); result != unknown {
			return result
		}
	}
	return unknown
}
