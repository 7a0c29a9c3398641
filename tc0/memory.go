package tc0

import (
	"encoding/binary"

	"github.com/tczero/tczero/circuit"
)

// memoryWords bounds what is kept. Beyond it everything is forgotten, which costs only time.
const memoryWords = 1 << 25

// A memory keeps the values of lets, and of aggregates that a loop would repeat.
type memory struct {
	constants []*circuit.Int   // the index lets without subscripts, by statement
	kept      map[string]*kept // by expression and the values of its variables
	stored    map[string]stored
	key       []byte
	held      int   // words in kept and stored
	serial    int   // of the newest kept value
	passes    int   // dry passes so far
	exempt    int64 // steps that probes do not count
}

// A kept value is a constant plus terms over distinct wires.
type kept struct {
	serial   int
	constant circuit.Int
	terms    []circuit.Term
	pass     int // the dry pass in which alone it is valid, or 0
}

func (m *machine) indexLet(e *expr) circuit.Int {
	d := e.decl
	if len(d.ranges) == 0 {
		if m.constants == nil {
			m.constants = make([]*circuit.Int, len(m.decls))
		}
		if m.constants[d.id] == nil {
			m.once(func() { m.constants[d.id] = new(m.index(d.body)) })
		}
		return *m.constants[d.id]
	}
	if m.bindLet(e); d.kept() {
		return m.recall(d.body, e.fresh).constant
	}
	return m.index(d.body)
}

// recall returns the value of e, evaluating it only if it is not kept.
// A fresh value is one that no other round of the loops around it shares.
func (m *machine) recall(e *expr, fresh bool) *kept {
	m.spend(e, 8)
	m.key = binary.AppendUvarint(m.key[:0], uint64(e.id))
	for _, v := range e.free {
		m.key = appendInt(m.key, m.checked(e, m.values[v.slot]))
	}
	if k := m.kept[string(m.key)]; k != nil && (k.pass == 0 || m.dry && k.pass == m.pass) {
		return k
	}
	key, k := string(m.key), &kept{}
	if fresh && !e.keep && len(e.free) == scopeSize(e.scope) {
		m.evaluate(e, k)
	} else {
		m.once(func() { m.evaluate(e, k) })
	}
	size := len(key)/8 + words(k.constant) + 16
	for _, term := range k.terms {
		size += 3 + words(term.Weight)
	}
	m.spend(e, size/2+32)
	m.hold(size)
	m.serial++
	k.serial, m.kept[key] = m.serial, k
	return k
}

func (m *machine) evaluate(e *expr, k *kept) {
	m.spend(e, e.cost/4)
	switch {
	case e.sort == sortIndex && e.op.aggregates():
		k.constant = m.indexAggregate(e)
	case e.sort == sortIndex:
		k.constant = m.index(e)
	default:
		sum := m.pushSum()
		m.addAnew(e, one, sum)
		terms, constant := m.flatten(e, sum).Terms()
		k.terms, k.constant = append(k.terms, terms...), constant
		m.popSum()
		if m.dry {
			k.pass = m.pass
		}
	}
}

func (m *memory) hold(words int) {
	if m.held += words; m.kept == nil || m.held > memoryWords {
		m.kept, m.stored, m.held = map[string]*kept{}, map[string]stored{}, words
	}
}

// appendInt extends a key so that different lists of integers give different keys.
func appendInt(key []byte, x circuit.Int) []byte {
	if small, ok := x.Int64(); ok {
		return binary.AppendVarint(append(key, 0), small)
	}
	digits := x.Big().Bytes()
	return append(binary.AppendVarint(append(key, 1), int64(x.Sign()*len(digits))), digits...)
}
