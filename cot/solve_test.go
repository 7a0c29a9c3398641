package cot_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/cot"
)

func find(t testing.TB, name string) cot.Task {
	t.Helper()
	task, ok := cot.Find(name)
	require.True(t, ok, name)
	return task
}

// split reads symbols with spaces between them, or else one to a character.
func split(text string) []string {
	if strings.Contains(text, " ") {
		return strings.Fields(text)
	}
	return strings.Split(text, "")
}

func TestSolve(t *testing.T) {
	for _, c := range []struct{ task, w, want string }{
		{"parity", "b", "True"},
		{"parity", "abb", "False"},
		{"pairs", "a", "0"},
		{"pairs", "bbbbababbbbbababbbba", "9"},
		{"cycle", "0121", "1"},
		{"cycle", "2", "4"},
		{"reverse", "abcd", "dcba"},
		{"balance", "0011", "True"},
		{"balance", "0", "False"},
		{"balance", "0110", "False"},
		{"palindrome", "#", "True"},
		{"palindrome", "ab#ab", "False"},
		{"palindrome", "ab#ba", "True"},
		{"odds", "abcd", "bdac"},
		{"odds", "aaba", "aaab"},
		{"sort", "aBCd", "BCad"},
		{"duplicate", "ab", "abab"},
		{"arithmetic", "1+2*3", "2"},
		{"arithmetic", "1-1-1", "4"},
		{"arithmetic", "1-2*2*2+4", "2"},
		{"stack", "0 1 1 0 PUSH1 POP POP", "110"},
		{"stack", "1 POP POP PUSH0", "0"},
		{"stack", "1 POP", ""},
		{"brackets", "-2", "3"},
		{"brackets", "((1+2)*(-3))", "1"},
		{"brackets", "(-1--3)", "2"},
	} {
		answer, err := find(t, c.task).Solve(split(c.w))
		require.NoError(t, err, c)
		assert.Equal(t, c.want, answer.String(), c)
	}
}

func TestSolveRefuses(t *testing.T) {
	for _, c := range []struct{ task, w, want string }{
		{"parity", "", "the input is empty"},
		{"parity", "abc", `symbol 3 is "c", and not one of a b`},
		{"palindrome", "a#", "the length must be odd, and is 2"},
		{"palindrome", "###", "expected # as symbol 2 and nowhere else"},
		{"arithmetic", "1+", "expected a digit after the last symbol"},
		{"arithmetic", "12", `expected an operator as symbol 2, found "2"`},
		{"stack", "POP 1", `symbol 2 is "1", but only actions may follow an action`},
		{"brackets", "1+2", `expected the end as symbol 2, found "+"`},
		{"brackets", "((1))", `expected an operator as symbol 5, found ")"`},
		{"brackets", "(1+2", "expected a closing bracket after the last symbol"},
	} {
		_, err := find(t, c.task).Solve(split(c.w))
		assert.EqualError(t, err, c.task+": "+c.want)
	}
}

func TestSamplesAreInTheDomain(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, task := range cot.Tasks() {
		for n := range 30 {
			w, err := task.Sample(rng, n)
			if n == 0 || n%2 == 0 && (task.Name == "palindrome" || task.Name == "arithmetic") {
				require.Error(t, err)
				continue
			}
			require.NoError(t, err)
			require.Len(t, w, n)
			_, err = task.Solve(w)
			require.NoError(t, err, w)
		}
	}
}

func TestSamplesHaveBothAnswers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for name, n := range map[string]int{"balance": 20, "palindrome": 25} {
		task, yes := find(t, name), 0
		for range 1000 {
			w, err := task.Sample(rng, n)
			require.NoError(t, err)
			if answer, _ := task.Solve(w); answer.Yes {
				yes++
			}
		}
		assert.InDelta(t, 400, yes, 60, name)
	}
}

func FuzzSolve(f *testing.F) {
	for _, seed := range []string{"((1+2)*(-3))", "1+2*3", "ab#ba", "0 POP PUSH1", "((("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, task := range cot.Tasks() {
			if answer, err := task.Solve(split(text)); err == nil {
				require.GreaterOrEqual(t, answer.Number, 0)
			}
		}
	})
}
