package run

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tczero/tczero/experiment"
)

// A Group is the trials that may be pooled.
type Group struct {
	Task     string // as [experiment.Instance.Variant] gives it
	N        int
	Style    string
	Model    string
	Strategy Strategy
	Settings string
}

// A Tally counts the trials of a group. Those that were cut off or failed are not graded.
type Tally struct {
	Group
	Verdicts       map[experiment.Verdict]int
	Graded         int
	CutOff, Failed int
}

// Accuracy returns the share of the graded trials that were solved, with its 95% Wilson
// score interval. It reports false if none was graded.
func (t Tally) Accuracy() (share, low, high float64, ok bool) {
	const z = 1.959963984540054
	if t.Graded == 0 {
		return 0, 0, 0, false
	}
	solved, n := t.Verdicts[experiment.Solved], float64(t.Graded)
	lower := func(successes float64) float64 {
		if successes == 0 {
			return 0 // exactly, whatever the rounding
		}
		return (successes + z*z/2 - z*math.Sqrt(successes*(n-successes)/n+z*z/4)) / (n + z*z)
	}
	return float64(solved) / n, lower(float64(solved)), 1 - lower(n-float64(solved)), true
}

// Unfinished counts the trials that have replies and no outcome. They are in no tally.
func (l *Log) Unfinished() int {
	count := 0
	for trial := range l.asked {
		if l.outcomes[trial] == nil {
			count++
		}
	}
	return count
}

// Tallies grades every answer. The order of the tallies does not depend on that of the lines.
func (l *Log) Tallies(ctx context.Context) ([]Tally, error) {
	tallies := map[Group]Tally{}
	for _, o := range l.outcomes {
		group := Group{o.Variant(), o.N, o.Style, o.Model, o.Strategy, o.Settings}
		t, known := tallies[group]
		if !known {
			t = Tally{Group: group, Verdicts: map[experiment.Verdict]int{}}
		}
		switch o.Status {
		case cutOff:
			t.CutOff++
		case failed:
			t.Failed++
		case answered:
			result, err := experiment.Grade(ctx, o.Instance, o.Replies...)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			t.Graded++
			t.Verdicts[result.Verdict]++
		}
		tallies[group] = t
	}
	return slices.SortedFunc(maps.Values(tallies), func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.N, b.N), cmp.Compare(a.Style, b.Style),
			cmp.Compare(a.Model, b.Model), cmp.Compare(a.Strategy, b.Strategy), cmp.Compare(a.Settings, b.Settings))
	}), nil
}
