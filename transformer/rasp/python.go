package rasp

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/tczero/tczero/circuit"
)

// This file brings Starlark closer to the Python in which Tracr's programs are
// written, where a boolean is a number.

// Beside the operators, [rewrite] calls these functions, whose names no script can spell.
const (
	addend    = "+="    // around the right side of +=
	condition = "while" // around the condition of a loop
	dotted    = "."     // around the value before a dot
	sliced    = "[:]"   // around a value that is sliced
	subscript = "[]"    // around an index, or a key of a dictionary
)

var (
	comparisons = []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE}
	arithmetic  = []syntax.Token{
		syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT,
		syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT, syntax.IN, syntax.NOT_IN,
	}
)

type builtinFunc func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error)

func builtin(name string, f builtinFunc) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return f(args, kwargs)
	})
}

func (s *session) predeclared() starlark.StringDict {
	names := starlark.StringDict{"rasp": s.module(), "math": mathModule()}
	for name, f := range map[string]builtinFunc{
		"sum": s.sum, "pow": s.pow, "round": round, "isinstance": isInstance,
		addend: s.addend, condition: s.condition, dotted: s.receiver, sliced: s.slicer,
		subscript: func(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) { return s.key(args[0]) },
	} {
		names[name] = builtin(name, f)
	}
	for _, op := range slices.Concat(comparisons, arithmetic) {
		names[op.String()] = builtin(op.String(), func(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return s.operate(op, args[0], args[1])
		})
	}
	for _, name := range []string{
		"range", "list", "tuple", "dict", "set", "sorted", "reversed", "enumerate", "zip",
		"min", "max", "any", "all", "str", "repr", "int", "float", "hash", "print", "fail",
	} {
		names[name] = builtin(name, s.universal(name))
	}
	return names
}

// operate is x op y.
func (s *session) operate(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if err := s.charge(1, operatorSteps); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains(comparisons, op):
		return s.comparison(op, x, y)
	case op == syntax.IN || op == syntax.NOT_IN:
		return s.membership(op, x, y)
	case op == syntax.PERCENT && x.Type() == "string":
		if err := s.chargeArguments(starlark.Tuple{x, y}, nil, elementSteps); err != nil {
			return nil, err
		}
		return starlark.Binary(op, x, y)
	case isExpression(x) || isExpression(y):
		return starlark.Binary(op, x, y)
	}
	left, leftIsBool := x.(starlark.Bool)
	right, rightIsBool := y.(starlark.Bool)
	if bitwise := op == syntax.AMP || op == syntax.PIPE || op == syntax.CIRCUMFLEX; bitwise && leftIsBool && rightIsBool {
		result, err := starlark.Binary(op, asNumber(left), asNumber(right))
		return result.Truth(), err
	}
	return s.calculate(op, asNumber(x), asNumber(y))
}

// calculate charges for a result before it is made.
func (s *session) calculate(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	size := sizeOf(x) + sizeOf(y)
	if op == syntax.STAR && (starlark.Len(x) > 0 || starlark.Len(y) > 0) {
		times, ok := starlark.AsFloat(x)
		if !ok {
			times, _ = starlark.AsFloat(y)
		}
		size = int(min(float64(size+1)*max(times, 0), 1<<50))
	}
	if err := s.charge(size, elementSteps); err != nil {
		return nil, err
	}
	if by, ok := y.(starlark.Int); ok && op == syntax.LTLT && by.Sign() > 0 && x.Type() == "int" {
		scale, err := s.power(starlark.MakeInt(2), by) // Starlark shifts by less than 512
		if err != nil {
			return nil, err
		}
		op, y = syntax.STAR, scale
	}
	result, err := starlark.Binary(op, x, y)
	if whole, ok := result.(starlark.Int); ok && size > 0 {
		return result, s.checkBits(float64(whole.BigInt().BitLen()))
	}
	return result, err
}

func (s *session) checkBits(bits float64) error {
	if bits > float64(s.limits.IntegerBits) {
		return s.misuse("%w", &circuit.LimitError{Resource: circuit.IntegerBits, Limit: s.limits.IntegerBits})
	}
	return nil
}
