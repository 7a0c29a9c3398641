package tc0

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

var (
	zero circuit.Int
	one  = circuit.NewInt(1)
)

// A machine evaluates one family at one setting of its parameters.
//
// Every variable has one slot. That is enough because a let never names itself,
// and a gate that needs another waits for it instead of calling it.
type machine struct {
	*Family
	*run
	builder    *circuit.Builder
	values     []circuit.Int // by slot
	params     []*decl       // those that have their value
	blocks     []*block      // by statement
	subscripts []circuit.Int // a stack
	sums       []*linear     // a stack, kept for its memory
	sumsInUse  int
	residue    residue
	memory

	cell    cell   // the element being built
	missing []cell // what it reads that is not yet built
	// A dry pass makes no gate, and the wires that it yields mean nothing. No branch
	// depends on a wire, so it still visits all that a real pass would.
	dry  bool
	pass int // the number of the present dry pass

	owners []owner // if asked for
	sketch *sketch // set when one gate is wanted without its circuit
	newest int     // the highest node so far

	mayLookAhead bool // a circuit is being built, and its size has not been forecast
}

func newMachine(f *Family, r *run) *machine {
	return &machine{Family: f, run: r, values: make([]circuit.Int, f.slots), blocks: make([]*block, len(f.decls))}
}

func (m *machine) setParams(args map[string]int) {
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if d := m.names[name]; d == nil || d.kind != declParam {
			m.src.fail(m.decls[0].from, "there is no parameter %s; the parameters are %s", name, circuit.Abridge(m.namesOf(declParam)))
		}
	}
	params := m.ofKind(declParam)
	for _, d := range params {
		value, given := args[d.name]
		switch {
		case !given && !d.param.HasDefault:
			m.src.fail(d.at, "the parameter %s needs a value", d.name)
		case !given:
			value = d.param.Default
		case !d.param.admits(value):
			m.src.fail(d.at, "the parameter %s = %d is out of range %s", d.name, value, d.param.Range())
		}
		m.values[d.slot] = circuit.NewInt(value)
	}
	m.params = params
}

// errorAt returns an error with the values of the parameters and of the variables in scope.
func (m *machine) errorAt(at int, scope *variable, format string, args ...any) *Error {
	e := m.src.errorAt(at, format, args...)
	e.Values = strings.Join(m.settings(scope), ", ")
	if b := m.cell.block; b != nil && (at < b.from || at > b.to) {
		e.Notes = []string{fmt.Sprintf("while building %s on line %d", m.cell, m.src.line(b.at))}
	}
	return e
}

func (m *machine) settings(scope *variable) []string {
	var settings []string
	for _, d := range m.params {
		settings = append(settings, d.name+" = "+showInt(m.values[d.slot]))
	}
	for v := scope; v != nil; v = v.outer {
		if v.name != "" {
			settings = slices.Insert(settings, len(m.params), v.name+" = "+showInt(m.values[v.slot]))
		}
	}
	return settings
}

func (m *machine) fail(e *expr, format string, args ...any) {
	panic(m.errorAt(e.at, e.scope, format, args...))
}

// refuse fails because of a limit or the context.
func (m *machine) refuse(e *expr, cause error, format string, args ...any) {
	panic(m.errorAt(e.at, e.scope, format, args...).because(cause))
}

// place stands for a whole statement where an expression is wanted for messages.
func (d *decl) place() *expr { return &expr{span: d.span, at: d.at} }

func (m *machine) checkBuilder(e *expr) {
	if err := m.builder.Err(); err != nil {
		m.refuse(e, err, "the circuit cannot be built")
	}
}

// word returns the value of e as an int.
func (m *machine) word(e *expr, value circuit.Int) int {
	x, ok := value.Int64()
	if !ok || int64(int(x)) != x {
		m.fail(e, "%s is %s, which does not fit a machine word", m.src.brief(e.span), showInt(value))
	}
	return int(x)
}

// pushSubscripts evaluates subscripts. They are valid until [machine.popSubscripts].
func (m *machine) pushSubscripts(args []*expr) []circuit.Int {
	base := len(m.subscripts)
	for _, arg := range args {
		value := m.index(arg)
		m.subscripts = append(m.subscripts, value)
	}
	return m.subscripts[base:]
}

func (m *machine) popSubscripts(count int) { m.subscripts = m.subscripts[:len(m.subscripts)-count] }

// bind gives the variables of a statement the values of the subscripts in e,
// which must be in their ranges.
func (m *machine) bind(e *expr, d *decl, subscripts []circuit.Int) {
	for k, v := range d.ranges {
		m.spend(e, v.low.cost+v.high.cost)
		low, high := m.index(v.low), m.index(v.high)
		if subscripts[k].Cmp(low) < 0 || subscripts[k].Cmp(high) > 0 {
			m.outOfRange(e, d, subscripts, k, low, high)
		}
		m.values[v.slot] = subscripts[k]
	}
}

func (m *machine) bindLet(e *expr) {
	m.bind(e, e.decl, m.pushSubscripts(e.args))
	m.popSubscripts(len(e.args))
}

func (m *machine) outOfRange(e *expr, d *decl, subscripts []circuit.Int, k int, low, high circuit.Int) {
	m.fail(e, "the subscript of %s is out of range: %s is in %s..%s",
		elementName(d.name, subscripts), d.ranges[k].name, showInt(low), showInt(high))
}

// elementName names an element for a message, in which long subscripts are cut short.
func elementName(name string, subscripts []circuit.Int) string {
	return subscripted(name, subscripts, showInt)
}

func fullName(name string, subscripts []circuit.Int) string {
	return subscripted(name, subscripts, circuit.Int.String)
}

func subscripted(name string, subscripts []circuit.Int, write func(circuit.Int) string) string {
	if len(subscripts) == 0 {
		return name
	}
	parts := make([]string, len(subscripts))
	for k, subscript := range subscripts {
		parts[k] = write(subscript)
	}
	return name + "[" + strings.Join(parts, ",") + "]"
}
