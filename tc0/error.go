package tc0

import (
	"fmt"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// An Error is a fault at a place in a family's text.
type Error struct {
	File         string
	Line, Column int      // from 1; a column counts characters
	Text         string   // the line
	Message      string   // what is wrong
	Values       string   // the parameters and indices, as "n = 3, k = 0", if it depends on them
	Notes        []string // how evaluation came to this place, innermost first
	Err          error    // the cause, if any: a [*circuit.LimitError], or the error of a context or of Resolve
}

func (e *Error) Error() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
	if e.Values != "" {
		fmt.Fprintf(&out, " (%s)", e.Values)
	}
	if line, caret := excerpt(e.Text, e.Column-1); strings.TrimSpace(line) != "" {
		fmt.Fprintf(&out, "\n    %s\n    %s^", line, strings.Repeat(" ", caret))
	}
	for _, note := range e.Notes {
		out.WriteString("\n  " + note)
	}
	return out.String()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func (e *Error) because(cause error) *Error {
	e.Err = cause
	e.Message += ": " + cause.Error()
	return e
}

func overLimit(resource circuit.Resource, limit int64) error {
	return &circuit.LimitError{Resource: resource, Limit: limit}
}

// excerpt returns the printable part of a line around a place, and the place within that.
func excerpt(line string, place int) (string, int) {
	const reach = 100
	runes := []rune(line)
	place = min(max(place, 0), len(runes))
	from, to := max(place-reach, 0), min(place+reach, len(runes))
	return printable(string(runes[from:to])), place - from
}

// catch, when deferred, turns a panic with an *Error into a returned error.
// Parsing and evaluation recurse deeply and fail rarely, so they unwind that way.
func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}

// suggest returns a hint with the known name that is nearest to name.
func suggest(name string, known []string) string {
	const longest = 64 // a bound on the quadratic work
	best, least := "", longest
	for _, candidate := range known {
		if len(name) > longest || len(candidate) > longest {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	switch {
	case best == "":
		return ""
	case least <= max(1, len(name)/2):
		return "; did you mean " + best + "?"
	}
	return "; the nearest is " + best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// showInt writes an integer for a message, giving only the size of a long one.
func showInt(x circuit.Int) string {
	switch {
	case x.BitLen() <= 100:
		return x.String()
	case x.Sign() < 0:
		return fmt.Sprintf("about -2^%d", x.BitLen()-1)
	}
	return fmt.Sprintf("about 2^%d", x.BitLen()-1)
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
