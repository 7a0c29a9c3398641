package circuit

import (
	"errors"
	"testing"
)

func TestObligationsFailOnlyInsideTheDomain(t *testing.T) {
	b := NewBuilder(t.Context(), Limits{})
	x := b.NewInputs(2)
	b.Input(BinaryPort("x", x))
	b.Output(BitPort("y", x[0]))
	b.Assume(b.Or(x...), "x > 0")
	b.Require(b.And(x...), "x is 3")
	c, err := b.Build(Family)
	if err != nil {
		t.Fatal(err)
	}
	if gates := c.Measure().Gates; gates != 0 {
		t.Errorf("the obligation counts as %d gates", gates)
	}
	for x, want := range map[string][2]bool{"0": {true, false}, "1": {false, true}, "3": {false, false}} {
		_, err := c.Eval(Values{Scalar("x", x)})
		if got := [2]bool{errors.As(err, new(*DomainError)), errors.As(err, new(*ObligationError))}; got != want {
			t.Errorf("x=%s: %v", x, err)
		}
	}
}
