package cot

import (
	"math/rand/v2"
	"slices"
)

// yesShare is how often an input is made to have the answer yes, which uniform
// symbols would hardly ever give.
const yesShare = 0.4

func draw(rng *rand.Rand, alphabet []string, n int) []string {
	w := make([]string, n)
	for k := range w {
		w[k] = alphabet[rng.IntN(len(alphabet))]
	}
	return w
}

func shuffle(rng *rand.Rand, w []string) {
	rng.Shuffle(len(w), func(i, j int) { w[i], w[j] = w[j], w[i] })
}

// sampleBalance shuffles until the answer is the one wanted. One shuffle in n/2 + 1
// is a Dyck word.
func sampleBalance(rng *rand.Rand, n int) ([]string, error) {
	w := slices.Concat(slices.Repeat([]string{"0"}, n-n/2), slices.Repeat([]string{"1"}, n/2))
	want := n%2 == 0 && rng.Float64() < yesShare
	for {
		shuffle(rng, w)
		if answer, err := balance(w); err != nil || answer.Yes == want {
			return w, err
		}
	}
}

// samplePalindrome makes the right half of a no from the letters of the left half,
// so that counting letters does not give the answer away.
func samplePalindrome(rng *rand.Rand, n int) ([]string, error) {
	if err := requireOdd(n); err != nil {
		return nil, err
	}
	want := n == 1 || rng.Float64() < yesShare
	for {
		left := draw(rng, symbols(lower), n/2)
		right := reversed(left)
		switch {
		case want:
		case len(left) == 1:
			right = draw(rng, symbols(lower), 1)
		default:
			shuffle(rng, right)
		}
		if slices.Equal(right, reversed(left)) == want {
			return slices.Concat(left, []string{marker}, right), nil
		}
	}
}

func sampleArithmetic(rng *rand.Rand, n int) ([]string, error) {
	if err := requireOdd(n); err != nil {
		return nil, err
	}
	w := draw(rng, symbols(digits), n)
	for k, operator := range draw(rng, symbols(operators), n/2) {
		w[2*k+1] = operator
	}
	return w, nil
}

// sampleStack has at least one item, and at least one action if n allows.
func sampleStack(rng *rand.Rand, n int) ([]string, error) {
	items := 1 + rng.IntN(max(n-1, 1))
	return slices.Concat(draw(rng, symbols("01"), items), draw(rng, actions(), n-items)), nil
}

func sampleBrackets(rng *rand.Rand, n int) ([]string, error) {
	return appendExpression(nil, rng, n), nil
}

// appendExpression appends an expression of exactly n symbols to w.
func appendExpression(w []string, rng *rand.Rand, n int) []string {
	switch n {
	case 1:
		return append(w, draw(rng, symbols(digits), 1)...)
	case 2:
		return appendExpression(append(w, "-"), rng, 1)
	case 3, 4:
		return append(appendExpression(append(w, "("), rng, n-2), ")")
	}
	left := 1 + rng.IntN(n-4)
	w = appendExpression(append(w, "("), rng, left)
	w = append(w, draw(rng, symbols(operators), 1)...)
	return append(appendExpression(w, rng, n-3-left), ")")
}
