package rasp

import (
	"slices"

	"go.starlark.net/starlark"
)

// lock stops all changes to the lists, dictionaries and sets that the values can reach. A function
// that kept state in one would give the interpreter and the compiler different answers.
//
// Starlark's own Freeze overflows the stack on an inner function that calls itself. So this walk
// begins a loop over each container and never ends it, for Starlark lets none change during a loop.
func (s *session) lock(pending []starlark.Value) {
	type tupleID struct {
		first  *starlark.Value
		length int
	}
	seen := map[any]bool{}
	for len(pending) > 0 {
		value := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		var id any
		switch value := value.(type) {
		case *starlark.List, *starlark.Dict, *starlark.Set, *starlark.Function, *starlark.Builtin:
			id = value
		case starlark.Tuple:
			if len(value) > 0 {
				id = tupleID{&value[0], len(value)}
			}
		}
		if id == nil || seen[id] {
			continue
		}
		seen[id] = true
		pending = append(pending, partsOf(value)...)
		if container, ok := value.(starlark.Iterable); ok {
			container.Iterate()
		}
	}
	s.locked = true
}

// partsOf returns the values that a container or a function holds, some of which may be nil.
func partsOf(value starlark.Value) []starlark.Value {
	switch value := value.(type) {
	case *starlark.Dict:
		return slices.Concat(value.Items()...)
	case starlark.Iterable:
		return slices.Collect(starlark.Elements(value))
	case *starlark.Builtin:
		return []starlark.Value{value.Receiver()}
	case *starlark.Function:
		return append(tabulate(value.NumParams(), value.ParamDefault), tabulate(value.NumFreeVars(), func(k int) starlark.Value {
			_, captured := value.FreeVar(k)
			return captured
		})...)
	}
	return nil
}
