package tc0

import (
	"math"
	"slices"
	"sort"

	"github.com/tczero/tczero/circuit"
)

// Two values that no wire has mark the elements that have none yet.
const (
	unbuilt circuit.Wire = math.MaxUint32 - iota
	waiting              // for elements that it reads
)

// A block holds the elements of a statement, by rising index.
type block struct {
	*decl
	layout    row
	wires     []circuit.Wire
	instances []instance // of a use
	taken     []bool     // of a feed: which elements drive a wire
}

// A row is the range of one variable, for fixed values of the earlier ones.
type row struct {
	low, count int
	first      int   // the position of its first element in the block
	rows       []row // for each value, unless the variable is the last
}

// A cell is one element of a block.
type cell struct {
	block    *block
	position int
}

func (c cell) String() string {
	subscripts, d := c.block.subscriptsAt(c.position, nil), c.block.decl
	if d.kind == declFeed {
		split := len(subscripts) - d.portArgs
		return elementName(d.name, subscripts[:split]) + "." + elementName(d.port.text, subscripts[split:])
	}
	return elementName(d.title(), subscripts)
}

// find returns the position of an element. Failing that, it returns the row that
// lacks a subscript, and which subscript that is.
func (b *block) find(subscripts []circuit.Int) (position int, lacking *row) {
	r := &b.layout
	for k, subscript := range subscripts {
		x, ok := subscript.Int64()
		offset := uint64(x - int64(r.low))
		switch {
		case !ok || offset >= uint64(r.count):
			return k, r
		case r.rows == nil:
			return r.first + int(offset), nil
		}
		r = &r.rows[offset]
	}
	return 0, nil
}

// subscriptsAt appends the subscripts of the element at a position.
func (b *block) subscriptsAt(position int, subscripts []circuit.Int) []circuit.Int {
	if len(b.ranges) == 0 {
		return subscripts
	}
	r := &b.layout
	for r.rows != nil {
		k := sort.Search(r.count, func(k int) bool { return r.rows[k].first > position }) - 1
		subscripts, r = append(subscripts, circuit.NewInt(r.low+k)), &r.rows[k]
	}
	return append(subscripts, circuit.NewInt(r.low+position-r.first))
}

// locate returns the position of the element of b that e names.
func (m *machine) locate(e *expr, b *block, args []*expr) int {
	subscripts := m.pushSubscripts(args)
	position, lacking := b.find(subscripts)
	if lacking != nil {
		m.outOfRange(e, b.decl, subscripts, position, circuit.NewInt(lacking.low), circuit.NewInt(lacking.low+lacking.count-1))
	}
	m.popSubscripts(len(args))
	return position
}

// measure returns the elements and rows of a statement from one variable inwards,
// and fails as soon as those pass most. It takes no memory.
func (m *machine) measure(at *expr, ranges []*variable, most int64) int64 {
	if len(ranges) == 0 {
		return 1
	}
	v, inner := ranges[0], ranges[1:]
	m.spend(at, 4+v.low.cost+v.high.cost)
	low, high := m.index(v.low), m.index(v.high)
	count, ok := high.Sub(low).Add(one).Int64()
	tooLarge := func() {
		panic(m.errorAt(v.at, v.outer, "the block is too large with %s in %s..%s", v.name, showInt(low), showInt(high)).
			because(overLimit(circuit.Gates, m.limits.Gates)))
	}
	switch {
	case high.Cmp(low) < 0:
		return 1 // the empty row
	case !ok || count > most:
		tooLarge()
	}
	varies := slices.ContainsFunc(inner, func(u *variable) bool {
		return slices.Contains(u.low.free, v) || slices.Contains(u.high.free, v)
	})
	var total int64
	for k := range count {
		m.values[v.slot] = low.Add(circuit.NewInt(k))
		size := m.measure(at, inner, most)
		if !varies {
			if size > most/count {
				tooLarge()
			}
			return size * count
		}
		if total += size; total > most {
			tooLarge()
		}
	}
	return total
}

// layOut returns the row of the first of the ranges, and counts its elements in size.
func (m *machine) layOut(at *expr, ranges []*variable, size *int) row {
	v := ranges[0]
	m.spend(at, 4+v.low.cost+v.high.cost)
	low, high := m.index(v.low), m.index(v.high)
	r := row{low: m.word(v.low, low), first: *size}
	if high.Cmp(low) >= 0 {
		r.count = m.word(v.high, high) - r.low + 1
	}
	if len(ranges) == 1 {
		*size += r.count
		return r
	}
	r.rows = make([]row, r.count)
	for k := range r.rows {
		m.values[v.slot] = circuit.NewInt(r.low + k)
		r.rows[k] = m.layOut(at, ranges[1:], size)
	}
	return r
}

func (m *machine) newBlock(d *decl) *block {
	b, size := &block{decl: d}, 1
	if len(d.ranges) > 0 {
		size = 0
		b.layout = m.layOut(d.place(), d.ranges, &size)
	}
	b.wires = slices.Repeat([]circuit.Wire{unbuilt}, size)
	switch d.kind {
	case declUse:
		b.instances = make([]instance, size)
	case declFeed:
		b.taken = make([]bool, size)
	}
	return b
}

// port returns an input or output block as a port.
func (m *machine) port(b *block) circuit.Port {
	if len(b.ranges) == 0 {
		return circuit.BitPort(b.name, b.wires[0])
	}
	port := circuit.Port{Name: b.name, Coding: b.coding, Array: b.coding == circuit.Bit || len(b.ranges) > 1}
	at := b.place()
	var walk func(r *row, index []int)
	walk = func(r *row, index []int) {
		wires := b.wires[r.first:]
		if r.rows == nil && b.coding != circuit.Bit {
			m.spend(at, 1+r.count)
			port.Elements = append(port.Elements, circuit.Element{Index: index, Wires: wires[:r.count:r.count], Labels: m.labels(b, r)})
			return
		}
		for k := range r.count {
			m.spend(at, 4)
			inner := append(slices.Clip(index), r.low+k)
			if r.rows == nil {
				port.Elements = append(port.Elements, circuit.Element{Index: inner, Wires: wires[k : k+1 : k+1]})
			} else {
				walk(&r.rows[k], inner)
			}
		}
	}
	walk(&b.layout, nil)
	return port
}

func (m *machine) labels(b *block, r *row) []string {
	switch {
	case b.coding != circuit.OneHot:
		return nil
	case b.labels == nil:
		return circuit.NumberLabels(r.low, r.count)
	case len(b.labels) != r.count:
		m.fail(b.place(), "%s has %s for %s", b.name, plural(len(b.labels), "label"), plural(r.count, "wire"))
	}
	return b.labels
}
