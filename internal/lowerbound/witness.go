package lowerbound

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tczero/tczero/circuit"
)

// A Witness shows that no gate equals a wire. It lists inputs of the domain, each some
// number of times, so that those where the wire is 1 are as many as those where it is 0,
// and set each input wire as often. Any weighted sum then has the same total over the two
// halves, yet a gate's would reach its threshold throughout one and nowhere in the other.
type Witness struct {
	// Input, if set, is an input wire with which the output both rises and falls. There
	// are then four points: Input is 0 and then 1 in one pair, and likewise in another.
	Input  string  `json:"input,omitempty"`
	Points []Point `json:"points"`
}

// A Point is an input, with the value of the output wire there.
type Point struct {
	Inputs circuit.Values `json:"inputs"`
	Value  int            `json:"value"`
	Times  string         `json:"times"` // a positive integer
}

// Check runs the circuit on each point and adds them up, in exact arithmetic.
func (w *Witness) Check(c *circuit.Circuit, wire circuit.Wire) error {
	if len(w.Points) == 0 {
		return errors.New("the witness is empty")
	}
	wires := append(circuit.PortWires(c.Inputs()), circuit.True)
	balance := make([]circuit.Int, len(wires))
	for _, point := range w.Points {
		trace, err := c.Trace(point.Inputs)
		if err != nil {
			return fmt.Errorf("%s: %w", point.Inputs, err)
		}
		times, ok := circuit.ParseInt(point.Times)
		if !ok || times.Sign() <= 0 || point.Value != number(trace.Bit(wire)) {
			return fmt.Errorf("%s has the wrong value or count", point.Inputs)
		}
		if point.Value == 0 {
			times = times.Neg()
		}
		for k, input := range wires {
			if trace.Bit(input) {
				balance[k] = balance[k].Add(times)
			}
		}
	}
	if slices.ContainsFunc(balance, func(total circuit.Int) bool { return total.Sign() != 0 }) {
		return errors.New("the two halves of the witness do not balance")
	}
	return nil
}

func number(bit bool) int {
	if bit {
		return 1
	}
	return 0
}

// A quartet is four copies of a circuit. They read two free inputs, each with one
// chosen wire first cleared and then set.
type quartet struct {
	circuit *circuit.Circuit
	choices []int             // the places of the input wires that can be chosen
	chosen  []circuit.Wire    // one-hot, by choice
	inputs  [4][]circuit.Wire // what each copy reads
	goals   []circuit.Wire    // by output: it has the values of risingThenFalling, within the domain
}

var risingThenFalling = [4]bool{false, true, true, false}

// riseAndFall looks for an input wire with which the output both rises and falls.
func (q *question) riseAndFall(ctx context.Context, output int, answer *Answer) (err error) {
	if !slices.Contains(q.oneHot, false) {
		return nil
	}
	if q.quartet == nil {
		if q.quartet, err = q.newQuartet(ctx); err != nil {
			return err
		}
	}
	found, _, err := q.find(ctx, q.quartet.circuit, q.quartet.goals[output])
	if found == nil || err != nil {
		return err
	}
	trace := q.quartet.circuit.Run(found)
	witness := &Witness{Input: q.names[q.quartet.choices[slices.IndexFunc(q.quartet.chosen, trace.Bit)]]}
	for k, wires := range q.quartet.inputs {
		inputs := circuit.Decode(q.circuit.Inputs(), func(w circuit.Wire) bool { return trace.Bit(wires[q.place[w]]) })
		witness.Points = append(witness.Points, Point{inputs, number(risingThenFalling[k]), "1"})
	}
	if err := witness.Check(q.circuit, q.outputs[output]); err != nil {
		return fmt.Errorf("internal error: %w", err)
	}
	answer.Witness = witness
	return nil
}

func (q *question) newQuartet(ctx context.Context) (_ *quartet, err error) {
	b := circuit.NewBuilder(ctx, q.limits)
	four := &quartet{}
	for k, fixed := range q.oneHot {
		if !fixed {
			four.choices = append(four.choices, k)
		}
	}
	if four.chosen = b.NewInputs(len(four.choices)); b.Err() != nil {
		return nil, b.Err()
	}
	b.Input(circuit.OneHotPort("chosen", four.chosen, circuit.NumberLabels(0, len(four.chosen))))
	for pair := range 2 {
		ports := slices.Clone(q.circuit.Inputs())
		for k := range ports {
			ports[k].Name = strconv.Itoa(pair) + ports[k].Name
		}
		cleared := circuit.PortWires(b.InputsLike(ports))
		set := slices.Clone(cleared)
		for choice, k := range four.choices {
			cleared[k], set[k] = b.And(cleared[k], four.chosen[choice].Not()), b.Or(set[k], four.chosen[choice])
		}
		four.inputs[2*pair], four.inputs[2*pair+1] = cleared, set
	}
	var images [4]circuit.Image
	var assumed []circuit.Wire
	for k := range images {
		images[k] = b.Embed(q.circuit, four.inputs[k])
		for _, assumption := range q.circuit.Assumptions() {
			assumed = append(assumed, images[k].Wire(assumption.Wire))
		}
	}
	inDomain := b.And(assumed...)
	for _, wire := range q.outputs {
		conditions := []circuit.Wire{inDomain}
		for k, image := range images {
			conditions = append(conditions, image.Wire(wire).NotIf(!risingThenFalling[k]))
		}
		four.goals = append(four.goals, b.And(conditions...))
	}
	if four.circuit, err = b.Build(circuit.Family); err != nil {
		return nil, err
	}
	return four, nil
}
