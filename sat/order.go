package sat

import "slices"

// candidateOrders returns distinct orders of the digits for decision diagrams, root first.
func candidateOrders(t *task) [][]int {
	s := newSchedule(t, nil)
	declared := make([]int, len(s.radices))
	for k := range declared {
		declared[k] = k
	}
	var orders [][]int
	for _, order := range [][]int{asRead(s), declared} {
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

// asRead lists the digits in the order in which the schedule first reads them.
// For a recurrence, that is the order in which it takes them in.
func asRead(s *schedule) []int {
	var digitOf []int
	for digit, radix := range s.radices {
		digitOf = append(digitOf, slices.Repeat([]int{digit}, radix-1)...)
	}
	var order []int
	listed := make([]bool, len(s.radices))
	list := func(digit int) {
		if !listed[digit] {
			listed[digit], order = true, append(order, digit)
		}
	}
	for _, input := range s.inputsRead {
		list(digitOf[input])
	}
	for digit := range s.radices {
		list(digit)
	}
	return order
}
