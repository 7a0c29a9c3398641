package tc0

import (
	"strconv"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// pageSize is how many wires, with names that differ in one number, are numbered at once.
const pageSize = 64

// A sketch stands in for a circuit: it numbers wires by their names, and builds nothing.
type sketch struct {
	pages   []page
	numbers map[page]int
	recent  int // the page last asked for
	texts   map[*expr]string
	buffer  []byte
	names   strings.Builder // holds many names, as a gate may have millions
	saved   []circuit.Int
}

// A page is the names prefix + number + suffix, for pageSize numbers from first.
// Without a suffix, it is the one name prefix.
type page struct {
	prefix, suffix string
	first          int64
}

func newSketch() *sketch {
	// Node 0 is the constant, so page 0 stays empty.
	return &sketch{pages: []page{{}}, numbers: map[page]int{}, texts: map[*expr]string{}}
}

// named returns the wire with a name.
func (m *machine) named(e *expr, prefix string, number circuit.Int, suffix string) circuit.Wire {
	if m.dry {
		return circuit.False
	}
	s := m.sketch
	x, small := number.Int64()
	if !small {
		prefix, suffix, x = prefix+number.String()+suffix, "", 0
	}
	if p := (page{prefix, suffix, x &^ (pageSize - 1)}); p != s.pages[s.recent] {
		m.spend(e, 32)
		if s.numbers[p] == 0 {
			if most := min(m.limits.Gates, 1<<24); int64(len(s.pages)) > most {
				m.refuse(e, overLimit(circuit.Gates, most), "the gate reads too many wires")
			}
			s.numbers[p], s.pages = len(s.pages), append(s.pages, p)
		}
		s.recent = s.numbers[p]
	}
	return circuit.NodeWire(s.recent*pageSize + int(x&(pageSize-1)))
}

func (s *sketch) name(wire circuit.Wire) string {
	p := s.pages[wire.Node()/pageSize]
	if p.suffix == "" {
		return p.prefix
	}
	s.buffer = strconv.AppendInt(append(s.buffer[:0], p.prefix...), p.first+int64(wire.Node()%pageSize), 10)
	s.buffer = append(s.buffer, p.suffix...)
	if s.names.Cap()-s.names.Len() < len(s.buffer) {
		s.names.Reset()
		s.names.Grow(1 << 14)
	}
	s.names.Write(s.buffer)
	return s.names.String()[s.names.Len()-len(s.buffer):]
}

// text returns what describe gave the first time that it was asked about e.
func (s *sketch) text(e *expr, describe func() string) string {
	if s.texts[e] == "" {
		s.texts[e] = describe()
	}
	return s.texts[e]
}

// sketchWire names an element of a block.
func (m *machine) sketchWire(e *expr) circuit.Wire {
	subscripts := m.pushSubscripts(e.args)
	defer m.popSubscripts(len(e.args))
	own := subscripts[:len(e.args)-e.portArgs]
	m.checkSubscripts(e, own)
	switch {
	case e.op == opUsedWire:
		return m.named(e, fullName(e.name, own)+"."+fullName(e.port, subscripts[len(own):]), zero, "")
	case len(own) == 0:
		return m.named(e, e.name, zero, "")
	}
	prefix, last := m.sketch.text(e, func() string { return e.name + "[" }), len(own)-1
	for _, subscript := range own[:last] {
		prefix += subscript.String() + ","
	}
	return m.named(e, prefix, own[last], "]")
}

// checkSubscripts leaves the variables of the block as they were, since it may be the one in hand.
func (m *machine) checkSubscripts(e *expr, subscripts []circuit.Int) {
	saved := m.sketch.saved[:0]
	for _, v := range e.decl.ranges {
		saved = append(saved, m.values[v.slot])
	}
	m.bind(e, e.decl, subscripts)
	for k, v := range e.decl.ranges {
		m.values[v.slot] = saved[k]
	}
	m.sketch.saved = saved
}

// sketchGate names a gate by its text.
func (m *machine) sketchGate(e *expr) circuit.Wire {
	return m.namedAt(e, m.sketch.text(e, func() string { return "[" + m.unbracketed(e) + "]" }))
}

// sketchStep names one of the gates of an equality.
func (m *machine) sketchStep(e *expr, s stored, threshold circuit.Int) circuit.Wire {
	rest := remainderOperand(e)
	switch bare := threshold.Sub(s.offset); {
	case bare.Cmp(s.low) <= 0:
		return circuit.True
	case bare.Cmp(s.high) > 0:
		return circuit.False
	case rest != nil:
		prefix := m.sketch.text(rest, func() string { return "[" + m.unbracketed(rest.args[0]) + " >= " })
		if free := rest.args[0].free; len(free) > 0 {
			return m.named(e, prefix, threshold, "]"+m.where(free)+m.values[free[len(free)-1].slot].String()+")")
		}
		return m.named(e, prefix, threshold, "]")
	}
	relation := " >= "
	if threshold.Sign() > 0 {
		relation = " > "
	}
	sides := m.sketch.text(e, func() string { return m.src.quote(e.args[0].span) + "\n" + m.src.quote(e.args[1].span) })
	return m.namedAt(e, "["+strings.Replace(sides, "\n", relation, 1)+"]")
}

// unbracketed returns the text of e without the brackets around it.
func (m *machine) unbracketed(e *expr) string {
	if e.bracketed {
		return m.src.quote(span{e.from + 1, e.to - 1})
	}
	return m.src.quote(e.span)
}

// namedAt follows a text with the values of the variables that e depends on: "[x[a] or y[b]](a=1,b=2)".
func (m *machine) namedAt(e *expr, text string) circuit.Wire {
	if len(e.free) == 0 {
		return m.named(e, text, zero, "")
	}
	return m.named(e, text+m.where(e.free), m.values[e.free[len(e.free)-1].slot], ")")
}

// where lists variables with their values, up to the value of the last.
func (m *machine) where(free []*variable) string {
	text, last := "(", len(free)-1
	for _, v := range free[:last] {
		text += v.name + "=" + m.values[v.slot].String() + ","
	}
	return text + free[last].name + "="
}
