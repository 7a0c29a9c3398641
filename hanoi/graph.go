package hanoi

import (
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/traverse"
)

// MaxGraph is the most disks that [NewGraph] takes.
const MaxGraph = 12

// A Colour is a pair of pegs, called A, B and C here as in the paper. Its edge moves
// the smallest disk on either peg to the other.
type Colour int

// The colours.
const (
	AB Colour = iota
	AC
	BC
)

func (c Colour) String() string { return [...]string{"AB", "AC", "BC"}[c] }

// An Edge is a legal move. Each has a reverse of the same colour.
type Edge struct {
	From, To int
	Colour   Colour
}

// A Graph is the configuration graph. A vertex is the number whose digit d-1 in base 3
// is the peg of disk d, so the start is 0. Edges are computed, not stored.
type Graph struct {
	disks, vertices int
}

// NewGraph returns the graph for n disks.
func NewGraph(n int) (Graph, error) {
	if n > MaxGraph {
		return Graph{}, fmt.Errorf("the graph for n = %d has 3^%d vertices; the limit is 3^%d", n, n, MaxGraph)
	}
	if err := checkSize(n, MaxGraph, 2); err != nil {
		return Graph{}, err
	}
	g := Graph{disks: n, vertices: 1}
	for range n {
		g.vertices *= 3
	}
	return g, nil
}

// Vertices returns the number of vertices, 3^n.
func (g Graph) Vertices() int { return g.vertices }

// Tower returns the vertex with every disk on one peg.
func (g Graph) Tower(peg int) int { return peg * (g.vertices - 1) / 2 }

// Pegs returns the peg of each disk at a vertex, smallest disk first.
func (g Graph) Pegs(vertex int) []int {
	pegs := make([]int, g.disks)
	for k := range pegs {
		pegs[k], vertex = vertex%3, vertex/3
	}
	return pegs
}

// Follow returns the far end of a vertex's edge of one colour. There is no such edge
// if both pegs are empty.
func (g Graph) Follow(vertex int, colour Colour) (int, bool) {
	idle := 2 - int(colour)
	for unit := 1; unit < g.vertices; unit *= 3 {
		if peg := vertex / unit % 3; peg != idle {
			return vertex + (third(peg, idle)-peg)*unit, true
		}
	}
	return 0, false
}

// Edges returns the 3*3^n - 3 directed edges, by vertex and colour.
func (g Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for from := range g.vertices {
			for colour := AB; colour <= BC; colour++ {
				if to, ok := g.Follow(from, colour); ok && !yield(Edge{from, to, colour}) {
					return
				}
			}
		}
	}
}

// Solution returns the vertices that [Solve] visits, from 0 on.
func (g Graph) Solution(target int) []int {
	units := []int{1}
	for k := range g.disks {
		units = append(units, 3*units[k])
	}
	path := []int{0}
	for move := range Solve(g.disks, target) {
		path = append(path, path[len(path)-1]+(move.Dst-move.Src)*units[move.Disk-1])
	}
	return path
}

// A Pattern is the colours that a walk follows, over and over.
type Pattern [3]Colour

// PrintedPattern returns the order of the paper's Algorithm 6, which only sends
// disk 1 round in a circle.
func PrintedPattern() Pattern { return Pattern{AB, BC, AC} }

// Pattern returns the colours of the shortest way to the target peg.
func (g Graph) Pattern(target int) Pattern {
	if (g.disks+target)%2 == 0 {
		return Pattern{AB, AC, BC}
	}
	return Pattern{AC, AB, BC}
}

// Walk follows the pattern from vertex 0, as Algorithm 6 does, and reports whether
// it reaches the target's tower. If not, the path ends where an edge is missing or
// where the walk starts to repeat itself.
func (g Graph) Walk(pattern Pattern, target int) (path []int, arrived bool) {
	path = []int{0}
	for at, step := 0, 0; at != g.Tower(target); step++ {
		next, ok := g.Follow(at, pattern[step%3])
		// Every step can be undone, so a walk that repeats comes back to its start.
		if !ok || at == 0 && step > 0 && step%3 == 0 {
			return path, false
		}
		at, path = next, append(path, next)
	}
	return path, true
}

// Search returns the path from vertex 0 to the target's tower that breadth-first search finds.
func (g Graph) Search(target int) []int {
	cameFrom := make([]int, g.vertices)
	var search traverse.BreadthFirst
	search.Traverse = func(edge graph.Edge) bool {
		if !search.Visited(edge.To()) {
			cameFrom[edge.To().ID()] = int(edge.From().ID())
		}
		return true
	}
	goal := g.Tower(target)
	search.Walk(traversable{g}, simple.Node(0), func(node graph.Node, _ int) bool { return node.ID() == int64(goal) })
	path := []int{goal}
	for at := goal; at != 0; path = append(path, at) {
		at = cameFrom[at]
	}
	slices.Reverse(path)
	return path
}

// traversable is a Graph as gonum sees it.
type traversable struct{ Graph }

func (t traversable) From(id int64) graph.Nodes {
	var neighbours []graph.Node
	for colour := AB; colour <= BC; colour++ {
		if to, ok := t.Follow(int(id), colour); ok {
			neighbours = append(neighbours, simple.Node(to))
		}
	}
	return iterator.NewOrderedNodes(neighbours)
}

func (traversable) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}
