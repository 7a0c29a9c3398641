package circuit

import (
	"cmp"
	"fmt"
)

// Limits bound what reading and building may take. A zero field means its default.
type Limits struct {
	Gates       int64 // gates and inputs in a circuit
	Wires       int64 // stored weights; one that is longer than a word counts once a word
	FileBytes   int64 // the size of a file that is read
	Nesting     int64 // levels of nesting in a text
	IntegerBits int64 // the length of an integer
	Steps       int64 // steps spent on evaluating a family
}

// OrDefault returns l with each zero field set to its default.
func (l Limits) OrDefault() Limits {
	return Limits{
		Gates:       cmp.Or(l.Gates, 50_000_000),
		Wires:       cmp.Or(l.Wires, 200_000_000),
		FileBytes:   cmp.Or(l.FileBytes, 1<<30),
		Nesting:     cmp.Or(l.Nesting, 200),
		IntegerBits: cmp.Or(l.IntegerBits, 1_000_000),
		Steps:       cmp.Or(l.Steps, 1_000_000_000),
	}
}

// A Resource names a field of [Limits].
type Resource string

// The resources, in the words that messages use.
const (
	Gates       Resource = "gates and inputs"
	Wires       Resource = "stored wires"
	FileBytes   Resource = "bytes in a file"
	Nesting     Resource = "levels of nesting"
	IntegerBits Resource = "bits in an integer"
	Steps       Resource = "evaluation steps"
)

// A LimitError reports that work was refused because it would pass a limit.
type LimitError struct {
	Resource Resource
	Limit    int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("over the limit of %d %s", e.Limit, e.Resource)
}
