package rasp

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Starlark calls values of two types unequal, where Python may call them equal or make a
// sequence of them. Here each comparison gives Python's answer or an error, at any depth.

// A noneTest is the answer to "x == None" for a sequence or a selector. It stands in for
// "x is None", so it can be a condition. In Tracr it would be a sequence, so it cannot be a value.
type noneTest struct{ starlark.Bool }

func (noneTest) Type() string {
	return "test of whether a sequence itself is None (to find the positions that have no value, give the Aggregate a default)"
}

// comparison is x op y.
func (s *session) comparison(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if (op == syntax.EQL || op == syntax.NEQ) && (isExpression(x) && y == starlark.None || x == starlark.None && isExpression(y)) {
		return noneTest{op == syntax.NEQ}, nil
	}
	holds, err := s.compare(op, x, y, 0)
	return starlark.Bool(holds), err
}

func (s *session) compare(op syntax.Token, x, y starlark.Value, depth int) (bool, error) {
	switch {
	case isExpression(x) || isExpression(y):
		return false, s.misuse("%s", comparisonAdvice(op, x, y))
	case isFunction(x) != isFunction(y) && x != starlark.None && y != starlark.None:
		return false, s.misuse("%s never equals %s; call the function, or for a type write isinstance(x, int)", show(x), show(y))
	case isList(x) && x.Type() == y.Type():
		return s.compareLists(op, x.(starlark.Indexable), y.(starlark.Indexable), depth)
	}
	if err := s.chargeWhole(x); err != nil {
		return false, err
	}
	return starlark.Compare(op, plain(x), plain(y))
}

func (s *session) compareLists(op syntax.Token, x, y starlark.Indexable, depth int) (bool, error) {
	if depth > deepestCall {
		return false, errors.New("the lists nest too deep to compare")
	}
	isOrder := op != syntax.EQL && op != syntax.NEQ
	for k := 0; k < min(x.Len(), y.Len()) && (isOrder || x.Len() == y.Len()); k++ {
		if err := s.charge(1, elementSteps); err != nil {
			return false, err
		}
		switch same, err := s.compare(syntax.EQL, x.Index(k), y.Index(k), depth+1); {
		case err != nil:
			return false, err
		case !same && isOrder:
			return s.compare(op, x.Index(k), y.Index(k), depth+1)
		case !same:
			return op == syntax.NEQ, nil
		}
	}
	return starlark.Compare(op, starlark.MakeInt(x.Len()), starlark.MakeInt(y.Len()))
}

func isFunction(value starlark.Value) bool {
	_, ok := value.(starlark.Callable)
	return ok
}

func isList(value starlark.Value) bool { return value.Type() == "list" || value.Type() == "tuple" }

// plain returns 0 or 1 for whatever stands for a boolean.
func plain(value starlark.Value) starlark.Value {
	if test, ok := value.(noneTest); ok {
		value = test.Bool
	}
	return asNumber(value)
}

// membership is "item in container", or "not in".
func (s *session) membership(op syntax.Token, item, container starlark.Value) (starlark.Value, error) {
	if isExpression(item) || isExpression(container) {
		return nil, s.misuse("%s", comparisonAdvice(op, item, container))
	}
	if !isList(container) {
		key, err := s.key(item)
		if container.Type() == "string" && err == nil {
			err = s.charge(sizeOf(container), 1)
		}
		if err != nil {
			return nil, err
		}
		return starlark.Binary(op, key, container)
	}
	for element := range starlark.Elements(container.(starlark.Iterable)) {
		if same, err := s.operate(syntax.EQL, item, element); err != nil {
			return nil, err
		} else if same.Truth() {
			return starlark.Bool(op == syntax.IN), nil
		}
	}
	return starlark.Bool(op != syntax.IN), nil
}

// key returns a value as an index, a key or a member of a set, where True is 1 and False is 0.
func (s *session) key(value starlark.Value) (starlark.Value, error) {
	if err := s.chargeWhole(value); err != nil {
		return nil, err
	}
	return withoutBooleans(value), nil
}

func withoutBooleans(value starlark.Value) starlark.Value {
	if tuple, ok := value.(starlark.Tuple); ok {
		return starlark.Tuple(tabulate(len(tuple), func(k int) starlark.Value { return withoutBooleans(tuple[k]) }))
	}
	return plain(value)
}

// keyed returns the arguments of a function that makes or asks a dictionary or a set, with every key as [session.key] has it.
func keyed(name string, ofSet bool, args starlark.Tuple) starlark.Tuple {
	return tabulate(len(args), func(k int) starlark.Value {
		switch name {
		case "get", "pop", "setdefault", "add", "discard", "remove":
			if k == 0 {
				return withoutBooleans(args[k])
			}
			return args[k]
		}
		if !isList(args[k]) {
			return args[k]
		}
		list := args[k].(starlark.Indexable)
		return starlark.NewList(tabulate(list.Len(), func(j int) starlark.Value {
			element := list.Index(j)
			if ofSet {
				return withoutBooleans(element)
			}
			if pair, ok := element.(starlark.Indexable); ok && isList(pair) && pair.Len() == 2 {
				return starlark.Tuple{withoutBooleans(pair.Index(0)), pair.Index(1)}
			}
			return element
		}))
	})
}

func comparisonAdvice(op syntax.Token, x, y starlark.Value) string {
	spelling := func(value starlark.Value, otherwise string) string {
		if q, ok := value.(*sequence); ok && q.kind <= indicesOp {
			return [...]string{"rasp.tokens", "rasp.indices"}[q.kind]
		}
		return otherwise
	}
	var advice string
	switch {
	case x.Type() == "selector" || y.Type() == "selector":
		return fmt.Sprintf("selectors cannot be compared with %s; combine them with &, | and ~", op)
	case isExpression(y) && (op == syntax.IN || op == syntax.NOT_IN):
		advice = fmt.Sprintf("rasp.SelectorWidth(rasp.Select(%[1]s, %[1]s, lambda key, query: key == %s)) to count a value", spelling(y, "sequence"), show(x))
	case isExpression(x) && isExpression(y):
		advice = fmt.Sprintf("rasp.SequenceMap(lambda x, y: x %s y, %s, %s)", op, spelling(x, "first"), spelling(y, "second"))
	case isExpression(x):
		advice = fmt.Sprintf("rasp.Map(lambda x: x %s %s, %s)", op, show(y), spelling(x, "sequence"))
	default:
		advice = fmt.Sprintf("rasp.Map(lambda x: %s %s x, %s)", show(x), op, spelling(y, "sequence"))
	}
	return fmt.Sprintf("in Starlark, %s cannot give a sequence; write %s", op, advice)
}
