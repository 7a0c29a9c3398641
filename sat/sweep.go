package sat

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tczero/tczero/sat/internal/aig"
)

// SAT sweeping (Kuehlmann and others, 2002) rebuilds a graph from the inputs up. Where
// simulation suggests that a node equals an earlier one, a small query proves it and
// the two become one, so later queries stay small; or it gives an input that tells
// them apart, and that splits other false candidates too. Here equalities need hold
// only within the domain.
//
// gini has no conflict limit, so effort is measured in time. Each round sweeps with a
// limit on each query, then tries the goals directly, and the next is more patient.

const forever = time.Duration(math.MaxInt64)

// A sweeper holds what lasts from round to round.
type sweeper struct {
	tuning
	random *rand.Rand
	blocks [][]uint64 // inputs worth simulating, 64 to a block
	counts struct{ rounds, byWindow, bySolver, refuted, undecided int }
}

// solve is the SAT engine.
func (p *prover) solve(ctx context.Context, t *task) (assignment, error) {
	s := &sweeper{tuning: p.opts.tuning, random: rand.New(rand.NewPCG(3, 4))}
	done := p.start(string(SAT))
	defer func() {
		done(fmt.Sprintf("%d rounds; merged %d by truth table and %d by gini; %d candidates refuted, %d left open",
			s.counts.rounds, s.counts.byWindow, s.counts.bySolver, s.counts.refuted, s.counts.undecided))
	}()
	if inhabited := s.seed(ctx, t); !inhabited {
		return nil, ctx.Err()
	}
	for patience := 10 * time.Millisecond; len(t.goals) > 0 && ctx.Err() == nil; patience *= 4 {
		s.counts.rounds++
		started := time.Now()
		var found assignment
		if !s.noSweeping {
			t, found = s.sweep(ctx, t, patience)
		}
		if found == nil && ctx.Err() == nil {
			t, found = s.attack(ctx, t, max(10*patience, time.Since(started)))
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, ctx.Err()
}

// seed makes the first blocks of inputs. It reports false if there is no input in the domain, or ctx ended.
func (s *sweeper) seed(ctx context.Context, t *task) bool {
	oracle := newSolver(t.graph)
	if oracle.solve(ctx, forever, t.domain) != satisfiable {
		return false
	}
	s.blocks = append(s.blocks, s.neighbours(oracle))
	source := newSampler(t.radices)
	// Drawing a block costs about 64 times as much for an input as simulating it does for a node.
	for range min(64, 4+t.graph.Len()/(4*t.graph.Inputs()+1)) {
		if !s.noSampling && ctx.Err() == nil {
			s.blocks = append(s.blocks, t.randomInputs(source))
		}
	}
	return true
}

// neighbours returns a block with the solver's model in lane 0, and in each other
// lane the same with one input flipped. Inputs that it did not choose are random.
func (s *sweeper) neighbours(oracle *solver) []uint64 {
	inputs := make([]uint64, oracle.graph.Inputs())
	var chosen []int
	for k := range inputs {
		value, ok := oracle.input(k)
		switch {
		case !ok:
			inputs[k] = s.random.Uint64()
			continue
		case value:
			inputs[k] = math.MaxUint64
		}
		chosen = append(chosen, k)
	}
	for lane := 1; lane < 64 && chosen != nil; lane++ {
		inputs[chosen[s.random.IntN(len(chosen))]] ^= 1 << lane
	}
	return inputs
}

// A round is one pass over a task.
type round struct {
	*sweeper
	graph    *aig.Graph
	domain   aig.Lit
	classes  *classes
	window   window
	solver   *solver
	cones    coneCounter
	merged   map[int]aig.Lit // nodes of graph that were proved equal to others
	patience time.Duration
	setbacks int // queries that ran out of time
}

// sweep returns the task with equal nodes merged, or a solution.
func (s *sweeper) sweep(ctx context.Context, t *task, patience time.Duration) (*task, assignment) {
	graph := aig.New(t.graph.Inputs())
	// Equalities assume the domain, so its own copy must not be simplified by them.
	image := t.graph.CopyCone(graph, t.domain)
	r := &round{
		sweeper: s, graph: graph, domain: t.domain.Through(image), classes: newClasses(ctx, t, s.blocks),
		window: window{graph: graph}, solver: newSolver(graph), cones: coneCounter{graph: graph},
		merged: map[int]aig.Lit{}, patience: patience,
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
		image[node] = r.merge(ctx, node, lit, image)
	}
	goals := make([]aig.Lit, len(t.goals))
	for k, goal := range t.goals {
		goals[k] = goal.Through(image)
	}
	return newTask(graph, t.radices, r.domain, goals), r.classes.found
}

// merge returns an earlier literal that provably equals lit, the copy of node, or else lit.
func (r *round) merge(ctx context.Context, node int, lit aig.Lit, image []aig.Lit) aig.Lit {
	for r.classes.found == nil {
		candidate, ok := r.classes.candidate(node)
		if !ok || candidate.Through(image) == lit {
			break
		}
		earlier := candidate.Through(image)
		switch r.differ(ctx, lit, earlier) {
		case unknown:
			return lit
		case unsatisfiable:
			if lit.Node() > earlier.Node() {
				r.merged[lit.Node()] = earlier.NotIf(lit.Negated())
			}
			return earlier
		case satisfiable:
			r.learn(node)
		}
	}
	return lit
}

// learn splits the classes by the solver's model, and keeps it for later rounds.
func (r *round) learn(node int) {
	const keptWords = 1 << 22
	r.counts.refuted++
	inputs := r.neighbours(r.solver)
	r.classes.refine(inputs, node)
	if len(r.blocks)*len(inputs) < keptWords {
		r.blocks = append(r.blocks, inputs)
	}
}

// differ asks whether a and b differ anywhere in the domain.
func (r *round) differ(ctx context.Context, a, b aig.Lit) outcome {
	const maxSetbacks = 24 // after so many, the round's time is better spent on the goals
	if !r.noWindows && r.window.equal(a, b) {
		r.counts.byWindow++
		return unsatisfiable
	}
	if r.setbacks >= maxSetbacks {
		r.counts.undecided++
		return unknown
	}
	if size := r.cones.count(a, b, r.domain); len(r.solver.loaded) > size+100 {
		r.solver.reset(size)
	}
	result := r.solver.solve(ctx, r.patience, r.domain, a, b.Not())
	if result == unsatisfiable {
		result = r.solver.solve(ctx, r.patience, r.domain, a.Not(), b)
	}
	switch result {
	case unsatisfiable:
		r.counts.bySolver++
	case unknown:
		r.counts.undecided++
		r.setbacks++
	case satisfiable:
	}
	return result
}

// A coneCounter measures cones, reusing its memory.
type coneCounter struct {
	graph *aig.Graph
	seen  []bool
	nodes []int
}

func (c *coneCounter) count(roots ...aig.Lit) int {
	c.seen = append(c.seen, make([]bool, c.graph.Len()-len(c.seen))...)
	c.nodes = c.nodes[:0]
	for _, root := range roots {
		c.visit(root)
	}
	for k := 0; k < len(c.nodes); k++ {
		if c.graph.IsAnd(c.nodes[k]) {
			x, y := c.graph.Operands(c.nodes[k])
			c.visit(x)
			c.visit(y)
		}
	}
	for _, node := range c.nodes {
		c.seen[node] = false
	}
	return len(c.nodes)
}

func (c *coneCounter) visit(l aig.Lit) {
	if !c.seen[l.Node()] {
		c.seen[l.Node()] = true
		c.nodes = append(c.nodes, l.Node())
	}
}
