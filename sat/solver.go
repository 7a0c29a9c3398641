package sat

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/irifrance/gini"
	"github.com/irifrance/gini/z"

	"github.com/tczero/tczero/sat/internal/aig"
)

// Limits on a query. In a glance gini makes 20,000 propagations, as only then does it read the clock.
const (
	glance  = time.Nanosecond
	forever = time.Duration(math.MaxInt64)
)

// An outcome is what gini says of a query, in its own numbers.
type outcome int

const (
	unsatisfiable outcome = -1
	unknown       outcome = 0
	satisfiable   outcome = 1
)

// wide is the fan-in from which a conjunction or disjunction is worth treating as a whole.
const wide = 6

// A solver answers queries about the literals of a graph, loading cones as they are asked about.
// It is the only code that touches gini, and it keeps to these rules:
//
//   - Clauses define nodes or state proved facts, so they have a model; questions are assumptions.
//     gini can end the process if it is called again after its clauses alone were refuted.
//   - Every call is Try with a positive time. Its deadline outlives the call, and with no time
//     it leaves its assumptions behind for the next.
//   - Values are read only for loaded nodes, before the next clause is added.
type solver struct {
	graph   *aig.Graph
	gini    *gini.Gini
	vars    []z.Var // by node; 0 if it is not loaded
	loaded  []int
	defined int // the loaded nodes before this have their clauses
	leaves  []aig.Lit
	// free, if set, picks nodes to leave without clauses. Then only "unsatisfiable" means anything.
	free func(node int) bool
	// disjunctions are the operands of the wide ones among the loaded nodes.
	disjunctions [][]aig.Lit
}

func newSolver(graph *aig.Graph) *solver {
	s := &solver{graph: graph}
	s.reset(0)
	return s
}

// reset forgets everything, and makes room for about so many nodes. gini's cost for
// a query follows the size of the whole solver, so small ones are worth the reloading.
func (s *solver) reset(nodes int) {
	for _, node := range s.loaded {
		s.vars[node] = 0
	}
	s.loaded, s.defined, s.disjunctions = s.loaded[:0], 0, nil
	s.gini = gini.NewVc(nodes/2+16, 2*nodes+16)
}

// lit returns gini's literal for l. Its clauses wait for the next call of define.
func (s *solver) lit(l aig.Lit) z.Lit {
	node := l.Node()
	if node >= len(s.vars) {
		s.vars = append(s.vars, make([]z.Var, s.graph.Len()-len(s.vars))...)
	}
	if s.vars[node] == 0 {
		s.loaded = append(s.loaded, node)
		s.vars[node] = z.Var(len(s.loaded))
	}
	if l.Negated() {
		return s.vars[node].Neg()
	}
	return s.vars[node].Pos()
}

func (s *solver) has(node int) bool { return node < len(s.vars) && s.vars[node] != 0 }

func (s *solver) clause(lits ...aig.Lit) {
	for _, l := range lits {
		s.gini.Add(s.lit(l))
	}
	s.gini.Add(z.LitNull)
}

// forbid records that the literals, which a query has refuted, are never all 1.
func (s *solver) forbid(lits []aig.Lit) {
	for _, l := range lits {
		s.gini.Add(s.lit(l.Not()))
	}
	s.gini.Add(z.LitNull)
}

// define adds the clauses of the loaded nodes, which loads their operands in turn.
func (s *solver) define(ctx context.Context) {
	for ; s.defined < len(s.loaded); s.defined++ {
		if s.defined%4096 == 4095 && ctx.Err() != nil {
			return
		}
		node := s.loaded[s.defined]
		if node == aig.False.Node() {
			s.clause(aig.True)
		} else if s.graph.IsAnd(node) && (s.free == nil || !s.free(node)) {
			s.defineNode(node)
		}
	}
}

func (s *solver) defineNode(node int) {
	out := aig.NodeLit(node)
	if test, then, otherwise, ok := s.graph.AsMux(node); ok {
		s.clause(test.Not(), then.Not(), out)
		s.clause(test.Not(), then, out.Not())
		s.clause(test, otherwise.Not(), out)
		s.clause(test, otherwise, out.Not())
		if then != otherwise.Not() {
			s.clause(then.Not(), otherwise.Not(), out)
			s.clause(then, otherwise, out.Not())
		}
		return
	}
	leaves := s.graph.Conjuncts(s.leaves[:0], node, s.has)
	for k, leaf := range leaves {
		s.clause(out.Not(), leaf)
		leaves[k] = leaf.Not()
	}
	if len(leaves) >= wide {
		s.disjunctions = append(s.disjunctions, slices.Clone(leaves))
	}
	leaves = append(leaves, out)
	s.clause(leaves...)
	s.leaves = leaves
}

// solve looks for inputs that set all the literals. It is unknown when limit or ctx ends.
func (s *solver) solve(ctx context.Context, limit time.Duration, lits ...aig.Lit) outcome {
	assumptions := make([]z.Lit, len(lits))
	for k, l := range lits {
		assumptions[k] = s.lit(l)
	}
	s.define(ctx)
	// Short slices keep an eye on the context. Each is a restart, so a large solver needs longer ones.
	longest := 200*time.Millisecond + time.Duration(len(s.loaded))*time.Microsecond
	for slice := 10 * time.Millisecond; limit > 0 && ctx.Err() == nil; slice = min(2*slice, longest) {
		s.gini.Assume(assumptions...)
		if result := outcome(s.gini.Try(min(slice, limit))); result != unknown {
			return result
		}
		limit -= slice
	}
	return unknown
}

// differ asks whether a and b can differ while the assumed literal is 1.
func (s *solver) differ(ctx context.Context, limit time.Duration, assumed, a, b aig.Lit) outcome {
	if result := s.solve(ctx, limit, a, b.Not(), assumed); result != unsatisfiable {
		return result
	}
	return s.solve(ctx, limit, a.Not(), b, assumed)
}

// input returns the value of input k after a satisfiable query, and whether the solver chose one.
func (s *solver) input(k int) (value, chosen bool) {
	node := s.graph.Input(k).Node()
	if !s.has(node) || s.vars[node] > s.gini.MaxVar() {
		return false, false
	}
	return s.gini.Value(s.vars[node].Pos()), true
}

// model returns the digits behind the inputs of the solver's graph, after a satisfiable query.
func (s *solver) model(radices []int) assignment {
	return readDigits(radices, func(k int) bool {
		value, _ := s.input(k)
		return value
	})
}
