// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tczero/tczero/circuit"
)

// Nearest returns the known name that is closest to name, if one is close enough
// to be a slip of the fingers.
func Nearest(name string, known []string) (string, bool) {
	best, least := "", max(2, (len(name)+2)/3+1)
	for _, candidate := range known {
		if len(name) > 2*len(candidate) {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least && distance < len(candidate) {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// Hint returns the end of a message about an unknown name: the nearest known one,
// or else all of them.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return "did you mean " + nearest + "?"
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "the choices are " + circuit.Abridge(known)
}
