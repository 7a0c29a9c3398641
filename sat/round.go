package sat

import (
	"context"
	"slices"
	"time"

	"github.com/tczero/tczero/sat/internal/aig"
)

// A round is one pass of sweeping over a task.
type round struct {
	*sweeper
	graph    *aig.Graph
	image    []aig.Lit // of the task's nodes in graph
	domain   aig.Lit
	classes  *classes
	window   window
	solver   *solver
	local    *solver // for the tops of cones
	cones    cones
	merged   map[int]aig.Lit       // nodes of graph that were proved equal to earlier ones
	open     map[aig.Lit][]aig.Lit // by leader: the literals that may equal it, but gini could not say
	patience time.Duration
	setbacks int // queries left open
	credit   int // how many more queries may run out of time
}

// sweep returns the task with equal nodes merged, or a solution.
func (s *sweeper) sweep(ctx context.Context, t *task, patience time.Duration) (*task, assignment) {
	graph := aig.New(t.graph.Inputs())
	// Equalities assume the domain, so its own copy must not be simplified by them.
	image := t.graph.CopyCone(graph, t.domain)
	r := &round{
		sweeper: s, graph: graph, image: image, domain: t.domain.Through(image), classes: newClasses(ctx, t, s.blocks),
		window: window{graph: graph}, solver: newSolver(graph), local: newSolver(graph), cones: cones{graph: graph},
		merged: map[int]aig.Lit{}, open: map[aig.Lit][]aig.Lit{}, patience: patience, credit: firstCredit,
	}
	for node := graph.Inputs() + 1; node < t.graph.Len(); node++ {
		if r.classes.found != nil || ctx.Err() != nil {
			return t, r.classes.found
		}
		x, y := t.graph.Operands(node)
		lit := graph.And(x.Through(image), y.Through(image))
		if same, ok := r.merged[lit.Node()]; ok {
			lit = same.NotIf(lit.Negated())
		}
		if image[node] = r.earlierEqual(ctx, node, lit); image[node].Node() < lit.Node() {
			r.merged[lit.Node()] = image[node].NotIf(lit.Negated())
		}
	}
	goals := make([]aig.Lit, len(t.goals))
	for k, goal := range t.goals {
		goals[k] = goal.Through(image)
	}
	return newTask(graph, t.radices, r.domain, goals), r.classes.found
}

// earlierEqual returns an earlier literal that provably equals lit, the copy of node, or else lit.
func (r *round) earlierEqual(ctx context.Context, node int, lit aig.Lit) aig.Lit {
	for r.classes.found == nil {
		candidate, ok := r.classes.candidate(node)
		if !ok {
			break
		}
		leader, negated := aig.NodeLit(candidate.Node()), candidate.Negated()
		// A rare signal and its twin both look constant. If gini could not tell the
		// first from the constant, the twin is still easy to merge with it.
		const twinsTried = 32
		twins := r.open[leader][max(0, len(r.open[leader])-twinsTried):]
		earlier := candidate.Through(r.image)
		if r.equalAtSight(lit, earlier) {
			return earlier
		}
		for _, twin := range slices.Backward(twins) {
			if r.equalAtSight(lit, twin.NotIf(negated)) {
				return twin.NotIf(negated)
			}
		}
		switch r.ask(ctx, lit, earlier) {
		case unknown:
			r.open[leader] = append(r.open[leader], lit.NotIf(negated))
			return lit
		case unsatisfiable:
			return earlier
		case satisfiable:
			r.learn(node)
		}
	}
	return lit
}

func (r *round) equalAtSight(a, b aig.Lit) bool {
	if a != b && !r.noWindows && r.window.equal(a, b) {
		r.counts.byWindow++
		return true
	}
	return a == b
}

// A query that runs out of time costs a round some credit, and one that is answered
// earns a little. With none left, its time is better spent on the goals.
const (
	setbackCost = 4
	firstCredit = 16 * setbackCost
)

// ask asks gini whether a and b differ anywhere in the domain.
func (r *round) ask(ctx context.Context, a, b aig.Lit) outcome {
	result := unknown
	if r.credit > 0 {
		// One equality left open hides all that follow from it, so the earliest get most time.
		result = r.differ(ctx, a, b, r.patience<<max(0, 4-r.setbacks))
		r.credit++
	}
	switch result {
	case unsatisfiable:
		r.counts.bySolver++
	case satisfiable:
		r.counts.refuted++
	case unknown:
		r.counts.undecided++
		r.setbacks++
		r.credit -= setbackCost + 1
	}
	return result
}

func (r *round) differ(ctx context.Context, a, b aig.Lit, limit time.Duration) outcome {
	size, apart := r.cones.mark(a, b, r.domain)
	if r.alwaysCut || !r.noWindows && 4*apart+256 < size {
		// Most of the cone is common to both. With that cut off, gini cannot get lost in it.
		for _, below := range []int{0, 16 + apart} {
			r.local.reset(2*apart + 2*below)
			r.local.free = func(node int) bool {
				if !r.cones.common(node) {
					return false
				}
				below--
				return below < 0
			}
			if r.local.differ(ctx, limit, aig.True, a, b) == unsatisfiable {
				return unsatisfiable
			}
		}
	}
	if len(r.solver.loaded) > size+100 {
		r.solver.reset(size)
	}
	return r.solver.differ(ctx, limit, r.domain, a, b)
}

// learn splits the classes by the solver's model, and keeps it for later rounds.
func (r *round) learn(node int) {
	const keptWords = 1 << 22
	inputs := r.neighbours(r.solver)
	r.classes.refine(inputs, node)
	if len(r.blocks)*len(inputs) < keptWords {
		r.blocks = append(r.blocks, inputs)
	}
}
