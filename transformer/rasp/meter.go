package rasp

import (
	"strings"

	"go.starlark.net/starlark"
)

// One Starlark instruction can walk or make a value of any size. This file charges for that.

func (s *session) addend(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return asNumber(args[0]), s.charge(sizeOf(args[0]), elementSteps)
}

// condition charges for a round of a loop, which may fill a dictionary in a few instructions.
func (s *session) condition(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return args[0], s.charge(1, roundSteps)
}

// universal returns one of Starlark's own functions, which charges for what it reads and makes.
func (s *session) universal(name string) builtinFunc {
	inner := starlark.Universe[name].(*starlark.Builtin)
	return func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		switch name {
		case "range", "list", "tuple", "reversed", "enumerate", "zip", "any", "all":
			_ = s.charge(sizeOfElements(args), 1)
		default:
			_ = s.chargeArguments(args, kwargs, 1)
		}
		if text, ok := firstString(args); ok && name == "int" {
			_ = s.checkBits(float64(len(text)))
		}
		if s.fatal != nil {
			return nil, s.fatal
		}
		if name == "dict" || name == "set" {
			args = keyed(name, name == "set", args)
		}
		return s.callCharged(inner, args, kwargs)
	}
}

func firstString(args starlark.Tuple) (string, bool) {
	if len(args) == 0 {
		return "", false
	}
	return starlark.AsString(args[0])
}

func (s *session) callCharged(f *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	value, err := f.CallInternal(s.thread, args, kwargs)
	if err != nil {
		return nil, err
	}
	switch f.Name() {
	case "get", "pop", "setdefault", "min", "max": // these make nothing
		return value, nil
	}
	return value, s.charge(sizeOf(value), elementSteps)
}

// A receiver is a string, list, dictionary or set whose methods charge.
type receiver struct {
	starlark.HasAttrs
	session *session
}

func (s *session) receiver(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	switch value := args[0].(type) {
	case starlark.String, *starlark.List, *starlark.Dict, *starlark.Set:
		return receiver{value.(starlark.HasAttrs), s}, nil
	}
	return args[0], nil
}

func (r receiver) Attr(name string) (starlark.Value, error) {
	value, err := r.HasAttrs.Attr(name)
	method, ok := value.(*starlark.Builtin)
	if !ok || name == "append" {
		return value, err
	}
	return builtin(name, func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if err := r.charge(name, args, kwargs); err != nil {
			return nil, err
		}
		if kind := r.Type(); kind == "dict" || kind == "set" {
			args = keyed(name, kind == "set", args)
		}
		return r.session.callCharged(method, args, kwargs)
	}).BindReceiver(r.HasAttrs), nil
}

// charge comes before a method runs, since some make a result far longer than what they read.
func (r receiver) charge(name string, args starlark.Tuple, kwargs []starlark.Tuple) error {
	s := r.session
	text, isString := starlark.AsString(r.HasAttrs)
	if isString || r.Type() == "list" && name != "extend" && (name != "pop" || len(args) > 0) {
		_ = s.charge(sizeOf(r.HasAttrs), 1)
	}
	copies := 1
	switch old, _ := firstString(args); name {
	case "extend":
		return s.charge(sizeOfElements(args), elementSteps)
	case "get", "pop", "setdefault", "insert":
		args = args[:min(len(args), 1)]
	case "format":
		copies += strings.Count(text, "{")
	case "replace":
		copies += strings.Count(text, old)
	case "join":
		copies += len(text) / 8
	}
	return s.chargeArguments(args, kwargs, copies*elementSteps)
}

// A slicer is a value whose slices charge.
type slicer struct {
	starlark.Sliceable
	session *session
}

func (s *session) slicer(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	if value, ok := args[0].(starlark.Sliceable); ok {
		return slicer{value, s}, nil
	}
	return args[0], nil
}

func (v slicer) Slice(start, end, step int) starlark.Value {
	part := v.Sliceable.Slice(start, end, step)
	_ = v.session.charge(sizeOf(part), elementSteps)
	return part
}

func (s *session) chargeArguments(args starlark.Tuple, kwargs []starlark.Tuple, each int) error {
	most := int(min(s.limits.Steps/stepsPerInstruction, 1<<30))
	size := wholeSize(args, most, 0)
	for _, pair := range kwargs {
		size += wholeSize(pair[1], most-size, 0)
	}
	return s.charge(size, each)
}

// chargeWhole charges for a walk through all that a value holds.
func (s *session) chargeWhole(value starlark.Value) error {
	if sizeOf(value) == 0 {
		return nil
	}
	return s.chargeArguments(starlark.Tuple{value}, nil, 1)
}

// wholeSize is like sizeOf, but takes in the parts of the parts, each as often as it
// appears. It stops once that is above most, as it is for a list that holds itself.
func wholeSize(value starlark.Value, most, depth int) int {
	if depth > deepestCall {
		return most + 1
	}
	size := sizeOf(value)
	switch value := value.(type) {
	case *starlark.Dict:
		for key, part := range value.Entries() {
			if size > most {
				break
			}
			size += wholeSize(starlark.Tuple{key, part}, most-size, depth+1)
		}
	case *starlark.List, starlark.Tuple:
		for k, list := 0, value.(starlark.Indexable); k < list.Len() && size <= most; k++ {
			size += wholeSize(list.Index(k), most-size, depth+1)
		}
	}
	return size
}

// sizeOf returns about how many words a value holds beyond itself.
func sizeOf(value starlark.Value) int {
	switch value := value.(type) {
	case starlark.String:
		return len(value) / 8
	case starlark.Int:
		if _, small := value.Int64(); !small {
			return len(value.BigInt().Bits())
		}
	}
	return max(starlark.Len(value), 0)
}

func sizeOfElements(list starlark.Tuple) int {
	size := 0
	for _, element := range list {
		size += sizeOf(element)
	}
	return size
}
