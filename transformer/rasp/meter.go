package rasp

import (
	"strings"

	"go.starlark.net/starlark"
)

func (s *session) addend(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return asNumber(args[0]), s.charge(sizeOf(args[0]), elementSteps)
}

// condition charges for a round of a loop, which may fill a dictionary in a few instructions.
func (s *session) condition(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return args[0], s.charge(1, roundSteps)
}

// meteredMethods can make a result far longer than the instructions that they take.
var meteredMethods = map[string]bool{"extend": true, "join": true, "replace": true, "format": true}

// meter returns a method that charges for its result before making it.
func (s *session) meter(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	method, ok := args[0].(*starlark.Builtin)
	if !ok {
		return args[0], nil
	}
	return builtin(method.Name(), func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		text, _ := starlark.AsString(method.Receiver())
		size, copies := 0, 1
		for _, arg := range args {
			size += sizeOf(arg) + 1
		}
		for _, pair := range kwargs {
			size += sizeOf(pair[1]) + 1
		}
		switch name := method.Name(); {
		case name == "format":
			copies = strings.Count(text, "{")
		case name == "replace" && len(args) > 0:
			old, _ := starlark.AsString(args[0])
			copies = strings.Count(text, old)
		case name == "join" && len(args) > 0:
			size = size*(len(text)/8+1) + sizeOfElements(args[0])
		}
		if err := s.charge(size, (copies+1)*elementSteps); err != nil {
			return nil, err
		}
		return method.CallInternal(s.thread, args, kwargs)
	}), nil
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

func sizeOfElements(value starlark.Value) int {
	size := 0
	if list, ok := value.(starlark.Sequence); ok {
		for element := range starlark.Elements(list) {
			size += sizeOf(element)
		}
	}
	return size
}
