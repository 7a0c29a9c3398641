package sat

import (
	"slices"

	"github.com/tczero/tczero/sat/internal/aig"
)

// candidateOrders returns distinct orders of the digits for decision diagrams, root first.
func candidateOrders(t *task) [][]int {
	declared := make([]int, len(t.radices))
	for k := range declared {
		declared[k] = k
	}
	var orders [][]int
	for _, order := range [][]int{deepestFirst(t), declared} {
		// Reversed is the better bet: each step of a recurrence then adds nodes only at the root.
		reversed := slices.Clone(order)
		slices.Reverse(reversed)
		for _, candidate := range [][]int{reversed, order} {
			if !slices.ContainsFunc(orders, func(known []int) bool { return slices.Equal(known, candidate) }) {
				orders = append(orders, candidate)
			}
		}
	}
	return orders
}

// deepestFirst lists the digits as a search from the goals meets them, going down the
// longest path first. That is the order in which a recurrence takes them in.
func deepestFirst(t *task) []int {
	var digitOf []int
	for digit, radix := range t.radices {
		digitOf = append(digitOf, slices.Repeat([]int{digit}, radix-1)...)
	}
	var order []int
	listed := make([]bool, len(t.radices))
	list := func(digit int) {
		if !listed[digit] {
			listed[digit], order = true, append(order, digit)
		}
	}
	levels := t.graph.Levels()
	byLevel := func(a, b aig.Lit) int { return int(levels[a.Node()] - levels[b.Node()]) }
	stack := append([]aig.Lit{t.domain}, slices.SortedStableFunc(slices.Values(t.goals), byLevel)...)
	seen := make([]bool, t.graph.Len())
	seen[aig.False.Node()] = true
	for len(stack) > 0 {
		node := stack[len(stack)-1].Node()
		stack = stack[:len(stack)-1]
		switch {
		case seen[node]:
		case !t.graph.IsAnd(node):
			list(digitOf[node-1])
		default:
			x, y := t.graph.Operands(node)
			if byLevel(x, y) >= 0 {
				x, y = y, x
			}
			stack = append(stack, x, y)
		}
		seen[node] = true
	}
	for digit := range t.radices {
		list(digit)
	}
	return order
}
