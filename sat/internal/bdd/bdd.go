// Package bdd holds reduced ordered binary decision diagrams with complement edges.
//
// Work is metered. An operation that runs out of allowance returns a meaningless
// result and sets [Manager.Exhausted]; it leaves the manager sound, so it can be
// tried again after [Manager.Allow].
package bdd

import "math"

// A Ref is a function: a node or its complement. Equal functions have equal refs.
type Ref uint32

// The constant functions.
const (
	False Ref = iota
	True
)

// Not returns the complement of f.
func (f Ref) Not() Ref { return f ^ 1 }

// NotIf returns the complement of f if negate is set.
func (f Ref) NotIf(negate bool) Ref {
	if negate {
		return f ^ 1
	}
	return f
}

// A node tests the variable at its level; level 0 is nearest the root. Its low edge
// is never a complement, and its children have lower numbers than it.
type node struct {
	level     int32
	low, high Ref
	next      uint32 // in its bucket
}

type memo struct{ f, g, h, result Ref }

// A Manager owns a set of diagrams over one order of the variables.
type Manager struct {
	nodes     []node
	buckets   []uint32
	memos     []memo
	allowance int64
	refill    func() int64
}

// New returns a manager without allowance.
func New() *Manager {
	m := &Manager{nodes: []node{{level: math.MaxInt32}}}
	m.resize(1 << 10)
	return m
}

// Len returns the number of nodes, dead ones included.
func (m *Manager) Len() int { return len(m.nodes) }

// Allow lets work go on for as long as refill grants more steps.
func (m *Manager) Allow(refill func() int64) { m.allowance, m.refill = max(m.allowance, 0), refill }

// Exhausted reports whether an operation has been cut short since the last Allow.
func (m *Manager) Exhausted() bool { return m.allowance < 0 }

// spend takes one step, or reports that none is left.
func (m *Manager) spend() bool {
	if m.allowance == 0 {
		m.allowance = m.refill()
	}
	m.allowance = max(m.allowance-1, -1)
	return m.allowance >= 0
}

// Variable returns the variable at a level.
func (m *Manager) Variable(level int) Ref { return m.branch(int32(level), False, True) }

// And returns f and g.
func (m *Manager) And(f, g Ref) Ref {
	f, g = min(f, g), max(f, g)
	switch f {
	case False, g.Not():
		return False
	case True, g:
		return g
	}
	if known := m.memo(f, g, False); known.f == f && known.g == g && known.h == False {
		return known.result
	}
	if !m.spend() {
		return False
	}
	level := min(m.level(f), m.level(g))
	f0, f1 := m.cofactors(f, level)
	g0, g1 := m.cofactors(g, level)
	return m.finish(memo{f: f, g: g}, level, m.And(f0, g0), m.And(f1, g1))
}

// Ite returns g where f is 1, and h elsewhere.
func (m *Manager) Ite(f, g, h Ref) Ref {
	if f&1 == 1 {
		f, g, h = f.Not(), h, g
	}
	switch {
	case f == False || g == h:
		return h
	case h == False || h == f:
		return m.And(f, g)
	case h == True || h == f.Not():
		return m.And(f, g.Not()).Not()
	case g == False || g == f.Not():
		return m.And(f.Not(), h)
	case g == True || g == f:
		return m.And(f.Not(), h.Not()).Not()
	case h&1 == 1:
		return m.Ite(f, g.Not(), h.Not()).Not()
	}
	if known := m.memo(f, g, h); known.f == f && known.g == g && known.h == h {
		return known.result
	}
	if !m.spend() {
		return False
	}
	level := min(m.level(f), m.level(g), m.level(h))
	f0, f1 := m.cofactors(f, level)
	g0, g1 := m.cofactors(g, level)
	h0, h1 := m.cofactors(h, level)
	return m.finish(memo{f: f, g: g, h: h}, level, m.Ite(f0, g0, h0), m.Ite(f1, g1, h1))
}

// finish joins the two halves of an operation and remembers it, unless either was cut short.
func (m *Manager) finish(operation memo, level int32, low, high Ref) Ref {
	if m.Exhausted() {
		return False
	}
	operation.result = m.branch(level, low, high)
	*m.memo(operation.f, operation.g, operation.h) = operation
	return operation.result
}

// Witness returns the levels of the variables that are 1 in some solution of f,
// which must not be False. All the others are 0.
func (m *Manager) Witness(f Ref) []int {
	var set []int
	for f != True {
		level := m.level(f)
		low, high := m.cofactors(f, level)
		if f = low; low == False {
			f, set = high, append(set, int(level))
		}
	}
	return set
}

func (m *Manager) level(f Ref) int32 { return m.nodes[f>>1].level }

func (m *Manager) cofactors(f Ref, level int32) (low, high Ref) {
	n := &m.nodes[f>>1]
	if n.level != level {
		return f, f
	}
	return n.low ^ f&1, n.high ^ f&1
}
