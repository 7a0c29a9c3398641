package tc0

import "github.com/tczero/tczero/circuit"

// A span is a range of bytes in a source.
type span struct{ from, to int }

type op uint8

const (
	opNumber op = iota
	opName      // as parsed; checking turns it into one of the next five
	opVariable
	opParam
	opLet
	opWire     // an element of an input, gate or output
	opUsedWire // an element of an output of a used family
	opAdd      // of two operands or more
	opSubtract // an operand of opAdd that follows a minus
	opNegate
	opMultiply
	opDivide
	opModulo
	opPower
	opEqual
	opUnequal
	opLess
	opAtMost
	opGreater
	opAtLeast
	opNot
	opAnd // of two operands or more
	opOr  // likewise
	opIf  // condition, then, else
	opMin
	opMax
	opAbs
	opBits
	opSum
	opAny
	opAll
)

func (o op) compares() bool   { return opEqual <= o && o <= opAtLeast }
func (o op) aggregates() bool { return o >= opSum }

// An exprSort is what the text alone says about an expression.
type exprSort uint8

const (
	sortIndex exprSort = iota // it mentions no wire
	sortBit                   // it mentions a wire and is always 0 or 1
	sortForm                  // it mentions a wire
)

// An expr is a node of the syntax tree.
type expr struct {
	span
	op        op
	at        int     // where a message points
	args      []*expr // operands, subscripts, or the body of an aggregate
	number    circuit.Int
	name      string
	port      string      // the name after the dot in s[k].port[j]
	portArgs  int         // how many of args follow the dot
	ranges    []*variable // of an aggregate
	filter    *expr       // of an aggregate, or nil
	bracketed bool

	// Set by checking.
	id     int
	sort   exprSort
	slot   int         // of a variable or parameter
	decl   *decl       // what a name refers to
	used   *decl       // the used family's output
	scope  *variable   // the innermost variable in scope
	free   []*variable // the variables that the value depends on, outermost first
	cost   int         // the nodes visited in one evaluation, not counting loops and kept values
	height int         // the longest chain of nodes below, through lets
	loops  bool        // evaluating it may run a loop or make a gate
	keep   bool        // it does not change with every variable in scope, so its value is kept
	fresh  bool        // a let whose subscripts include every variable in scope
}

// A variable is an index variable with its range.
type variable struct {
	name      string // empty for a feed's single subscript
	at        int
	low, high *expr
	slot      int
	outer     *variable
}

type declKind uint8

const (
	declParam declKind = iota
	declInput
	declAssume
	declLet
	declGate
	declOutput
	declUse
	declFeed
)

var declWords = []string{"param", "input", "assume", "let", "gate", "output", "use", "feed"}

func (k declKind) String() string { return declWords[k] }

// A decl is a statement.
type decl struct {
	span
	kind   declKind
	id     int // its place in the file
	name   string
	at     int
	ranges []*variable
	body   *expr
	coding circuit.Coding
	labels []string

	low, high, preset *expr // of a parameter; the last two may be nil
	param             Param

	source    token      // the name of the used family
	arguments []argument // of a use
	port      token      // of a feed
	portArgs  int        // how many of a feed's ranges follow the dot

	// Set by checking.
	state  visit
	slot   int     // of a parameter
	reads  []*decl // the statements that it names, and for a use its feeds
	family *Family // of a use
	feeds  []*decl // of a use
	fed    *decl   // the input of the used family that a feed drives
}

// An argument sets a parameter of a used family.
type argument struct {
	name  token
	value *expr
}

type visit uint8

const (
	unvisited visit = iota
	visiting
	visited
)

// isBlock reports whether d has elements that are built one by one.
func (d *decl) isBlock() bool { return d.kind != declParam && d.kind != declLet }

// title returns what messages call d.
func (d *decl) title() string {
	switch d.kind {
	case declAssume:
		return "assume"
	case declFeed:
		return d.name + "." + d.port.text
	}
	return d.name
}
