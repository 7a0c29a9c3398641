package rasp

import (
	"fmt"
	"math"
	"math/big"
	"sync"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// These are the functions of Python that programs use most and Starlark lacks.

func (s *session) sum(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var terms starlark.Iterable
	var total starlark.Value = starlark.MakeInt(0)
	err := starlark.UnpackArgs("sum", args, kwargs, "iterable", &terms, "start?", &total)
	if err != nil {
		return nil, err
	}
	for term := range starlark.Elements(terms) {
		if total, err = s.operate(syntax.PLUS, total, term); err != nil {
			break
		}
	}
	return total, err
}

func (s *session) pow(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var x, y starlark.Value
	if err := starlark.UnpackPositionalArgs("pow", args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	base, baseIsInt := asNumber(x).(starlark.Int)
	if exponent, ok := asNumber(y).(starlark.Int); ok && baseIsInt && exponent.Sign() >= 0 {
		return s.power(base, exponent)
	}
	return starlark.Call(s.thread, mathModule().Members["pow"], starlark.Tuple{x, y}, nil)
}

func (s *session) power(base, exponent starlark.Int) (starlark.Value, error) {
	bits := float64(max(base.BigInt().BitLen()-1, 0)) * min(float64(exponent.Float()), math.MaxInt64)
	if err := s.checkBits(bits); err != nil {
		return nil, err
	}
	return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), exponent.BigInt(), nil)), s.charge(int(bits)/64, elementSteps)
}

// round sends halves to the even neighbour, as Python does.
func round(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var value starlark.Value
	if err := starlark.UnpackPositionalArgs("round", args, kwargs, 1, &value); err != nil {
		return nil, err
	}
	if x, ok := value.(starlark.Float); ok {
		value = starlark.Float(math.RoundToEven(float64(x)))
	}
	return starlark.NumberToInt(asNumber(value))
}

func isInstance(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var value, wanted starlark.Value
	if err := starlark.UnpackPositionalArgs("isinstance", args, kwargs, 2, &value, &wanted); err != nil {
		return nil, err
	}
	types, ok := wanted.(starlark.Tuple)
	if !ok {
		types = starlark.Tuple{wanted}
	}
	for _, t := range types {
		maker, ok := t.(*starlark.Builtin)
		if !ok {
			return nil, fmt.Errorf("isinstance: %s is not a type such as int or str", show(t))
		}
		if name := maker.Name(); name == value.Type() || name == asNumber(value).Type() || name == "str" && value.Type() == "string" {
			return starlark.True, nil
		}
	}
	return starlark.False, nil
}

// mathModule is Starlark's, but as in Python it takes booleans, and fails outside a function's domain.
// There Starlark would give NaN, which it counts as greater than every number.
var mathModule = sync.OnceValue(func() *starlarkstruct.Module {
	members := starlark.StringDict{}
	for name, member := range starmath.Module.Members {
		members[name] = member
		if inner, ok := member.(*starlark.Builtin); ok {
			members[name] = starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
				value, err := inner.CallInternal(thread, tabulate(len(args), func(k int) starlark.Value { return asNumber(args[k]) }), kwargs)
				if err == nil && !isScalar(value) {
					return nil, fmt.Errorf("math.%s has no finite value at %s", name, show(args[0]))
				}
				return value, err
			})
		}
	}
	return &starlarkstruct.Module{Name: "math", Members: members}
})
