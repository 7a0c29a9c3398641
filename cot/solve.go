package cot

import (
	"fmt"
	"slices"
	"strings"
)

// parity tells whether the number of a's is even.
func parity(w []string) (Answer, error) {
	return Answer{Yes: count(w, "a")%2 == 0}, nil
}

// pairs counts the places where ab or ba stands.
func pairs(w []string) (Answer, error) {
	runs := slices.Compact(slices.Clone(w))
	return Answer{Number: len(runs) - 1}, nil
}

// cycle walks round five places: 0 stays, 1 goes forward and 2 goes back.
func cycle(w []string) (Answer, error) {
	return Answer{Number: reduce(count(w, "1") - count(w, "2"))}, nil
}

func reverse(w []string) (Answer, error) {
	return Answer{List: reversed(w)}, nil
}

// balance tells whether w is a Dyck word, in which 0 opens and 1 closes.
func balance(w []string) (Answer, error) {
	open := 0
	for _, symbol := range w {
		if symbol == "0" {
			open++
		} else if open--; open < 0 {
			break
		}
	}
	return Answer{Yes: open == 0}, nil
}

// palindrome tells whether v is u backwards in u#v.
func palindrome(w []string) (Answer, error) {
	if err := requireOdd(len(w)); err != nil {
		return Answer{}, err
	}
	if middle := len(w) / 2; w[middle] != marker || count(w, marker) != 1 {
		return Answer{}, fmt.Errorf("expected %s as symbol %d and nowhere else", marker, middle+1)
	}
	return Answer{Yes: slices.Equal(w, reversed(w))}, nil
}

// oddsFirst returns the symbols at odd places, counted from 0, and then the others.
func oddsFirst(w []string) (Answer, error) {
	var byParity [2][]string
	for k, symbol := range w {
		byParity[k%2] = append(byParity[k%2], symbol)
	}
	return Answer{List: slices.Concat(byParity[1], byParity[0])}, nil
}

func sorted(w []string) (Answer, error) {
	return Answer{List: slices.Sorted(slices.Values(w))}, nil
}

func duplicate(w []string) (Answer, error) {
	return Answer{List: slices.Concat(w, w)}, nil
}

// stack reads a stack from the bottom up, applies the actions that follow it, and
// returns what is left from the top down.
func stack(w []string) (Answer, error) {
	var items []string
	acting := false
	for k, symbol := range w {
		bit, push := strings.CutPrefix(symbol, "PUSH")
		switch {
		case symbol == "POP":
			items, acting = items[:max(len(items)-1, 0)], true
		case acting && !push:
			return Answer{}, fmt.Errorf("symbol %d is %q, but only actions may follow an action", k+1, symbol)
		default:
			items, acting = append(items, bit), push
		}
	}
	return Answer{List: reversed(items)}, nil
}

func count(w []string, symbol string) int {
	found := 0
	for _, s := range w {
		if s == symbol {
			found++
		}
	}
	return found
}

func reversed(w []string) []string {
	w = slices.Clone(w)
	slices.Reverse(w)
	return w
}

// reduce returns x modulo 5, which unlike Go's % is never negative.
func reduce(x int) int { return (x%modulus + modulus) % modulus }

func requireOdd(n int) error {
	if n%2 == 0 {
		return fmt.Errorf("the length must be odd, and is %d", n)
	}
	return nil
}
