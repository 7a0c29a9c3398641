package bdd

import "slices"

// maxMemos keeps the table of past operations to 64 MiB.
const maxMemos = 1 << 22

func hash(a, b, c uint32) int {
	return int(((uint64(a)<<32 | uint64(b)) + uint64(c)*0xc2b2ae3d27d4eb4f) * 0x9e3779b97f4a7c15 >> 33)
}

func (m *Manager) memo(f, g, h Ref) *memo {
	return &m.memos[hash(uint32(f), uint32(g), uint32(h))&(len(m.memos)-1)]
}

func (m *Manager) bucket(level int32, low, high Ref) *uint32 {
	return &m.buckets[hash(uint32(low), uint32(high), uint32(level))&(len(m.buckets)-1)]
}

// branch returns the one node that tests level and leads to low and high.
func (m *Manager) branch(level int32, low, high Ref) Ref {
	if low == high {
		return low
	}
	complement := low & 1
	low, high = low^complement, high^complement
	bucket := m.bucket(level, low, high)
	// Buckets run from new to old, and a node is newer than its children.
	for k, oldest := *bucket, uint32(max(low, high)>>1); k > oldest; k = m.nodes[k].next {
		if n := &m.nodes[k]; n.low == low && n.high == high && n.level == level {
			return Ref(k<<1) ^ complement
		}
	}
	k := uint32(len(m.nodes))
	m.nodes = append(m.nodes, node{level, low, high, *bucket})
	*bucket = k
	if len(m.nodes) == len(m.buckets) {
		m.resize(2 * len(m.buckets))
	}
	return Ref(k<<1) ^ complement
}

// resize makes room for so many nodes, a power of two.
func (m *Manager) resize(size int) {
	m.nodes = slices.Grow(m.nodes, size-len(m.nodes))
	m.buckets = make([]uint32, size)
	m.relink()
	if old := m.memos; len(old) < maxMemos {
		m.memos = make([]memo, size/2)
		for _, known := range old {
			*m.memo(known.f, known.g, known.h) = known
		}
	}
}

func (m *Manager) relink() {
	for k := 1; k < len(m.nodes); k++ {
		n := &m.nodes[k]
		bucket := m.bucket(n.level, n.low, n.high)
		n.next, *bucket = *bucket, uint32(k)
	}
}

// Collect frees every node that no root reaches, and renumbers the roots in place.
// All other refs become invalid.
func (m *Manager) Collect(roots []Ref) {
	// The buckets are rebuilt anyway, so they hold the marks and then the new numbers.
	moved := m.buckets
	clear(moved)
	for _, root := range roots {
		moved[root>>1] = 1
	}
	for k := len(m.nodes) - 1; k > 0; k-- {
		if moved[k] != 0 {
			moved[m.nodes[k].low>>1], moved[m.nodes[k].high>>1] = 1, 1
		}
	}
	moved[0] = 0
	move := func(f Ref) Ref { return Ref(moved[f>>1]<<1) | f&1 }
	kept := m.nodes[:1]
	for k, n := range m.nodes {
		if moved[k] != 0 {
			moved[k] = uint32(len(kept))
			kept = append(kept, node{level: n.level, low: move(n.low), high: move(n.high)})
		}
	}
	for k, root := range roots {
		roots[k] = move(root)
	}
	m.nodes = kept
	clear(m.buckets)
	clear(m.memos)
	m.relink()
}
