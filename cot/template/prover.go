package template

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/sat"
)

// A double is two copies of the circuit under construction, each in its domain.
type double struct {
	*circuit.Builder
	images [2]circuit.Image
}

// newDouble feeds both copies from one input for each shared symbol. The inputs of
// the others alternate, an order that keeps decision diagrams narrow.
func (p *ports) newDouble(ctx context.Context, shared func(symbol int) bool) double {
	d := double{Builder: circuit.NewBuilder(ctx, p.limits)}
	both := circuit.Port{Name: p.w.Name, Coding: p.w.Coding, Array: true}
	var inputs [2][]circuit.Wire
	symbol := 0
	for k, element := range p.w.Elements {
		if k == 0 || element.Index[0] != p.w.Elements[k-1].Index[0] {
			symbol++
		}
		for side := range inputs {
			if side == 0 || !shared(symbol) {
				element.Index, element.Wires = []int{len(both.Elements)}, d.NewInputs(len(p.w.Elements[k].Wires))
				both.Elements = append(both.Elements, element)
			}
			inputs[side] = append(inputs[side], element.Wires...)
		}
	}
	d.Input(both)
	for side := range inputs {
		d.images[side] = p.embed(d.Builder, inputs[side])
	}
	return d
}

// differences returns, for each of the circuit's wires, one that is 1 when its copies differ.
func (d double) differences(wires []circuit.Wire) []circuit.Wire {
	differs := make([]circuit.Wire, len(wires))
	for k, wire := range wires {
		if left, right := d.images[0].Wire(wire), d.images[1].Wire(wire); left != right {
			differs[k] = d.Xor(left, right)
		}
	}
	return differs
}

// A goal is one thing that a step must write: a note bit, or at the last step the answer.
type goal struct{ step, bit int }

// A prover looks for two inputs that differ on a goal, although the step reads the
// same symbol and the same given bits.
type prover struct {
	*ports
	session *sat.Session
	images  [2]circuit.Image
	// These wires are 1 where the two inputs differ, by step. The last step has one, for the answer.
	written [][]circuit.Wire
	read    []circuit.Wire
	// patience is how long the session gets before the whole prover takes over.
	patience, mostPatience time.Duration
}

const (
	leastPatience = 20 * time.Millisecond
	mostPatience  = 2 * time.Second
)

func newProver(ctx context.Context, p *ports) (*prover, error) {
	d := p.newDouble(ctx, func(int) bool { return false })
	v := &prover{ports: p, images: d.images, read: make([]circuit.Wire, p.last()+1), patience: 10 * leastPatience, mostPatience: mostPatience}
	for t, row := range p.notes {
		v.written = append(v.written, d.differences(row))
		if t > 0 {
			v.read[t] = d.Or(d.differences(p.symbols[t-1])...)
		}
	}
	v.written = append(v.written, []circuit.Wire{d.Or(d.differences(p.answerWires())...)})
	differs := circuit.Port{Name: "differs", Array: true}
	for k, wire := range slices.Concat(slices.Concat(v.written...), v.read) {
		differs.Elements = append(differs.Elements, circuit.Element{Index: []int{k}, Wires: []circuit.Wire{wire}})
	}
	d.Output(differs)
	c, err := d.Build(circuit.Family)
	if err != nil {
		return nil, err
	}
	v.session, err = sat.NewSession(ctx, c)
	return v, err
}

// A witness gives the value of each of the circuit's wires on two inputs.
type witness [2]func(circuit.Wire) bool

func witnessOf(trace circuit.Trace, images [2]circuit.Image) *witness {
	if trace == nil {
		return nil
	}
	var w witness
	for k, image := range images {
		w[k] = func(wire circuit.Wire) bool { return trace.Bit(image.Wire(wire)) }
	}
	return &w
}

// confuse returns two such inputs, or nil if it proves that there are none.
func (v *prover) confuse(ctx context.Context, g goal, given set) (*witness, error) {
	found, settled, err := v.try(ctx, g, given, v.patience)
	if settled || err != nil {
		return found, err
	}
	start := time.Now()
	found, err = v.race(ctx, g, given)
	v.patience = min(max(time.Since(start), leastPatience), v.mostPatience)
	return found, err
}

// try asks the session, which is quick on most questions since it keeps what it learns.
func (v *prover) try(ctx context.Context, g goal, given set, limit time.Duration) (_ *witness, settled bool, _ error) {
	wires := []circuit.Wire{v.written[g.step][g.bit], v.read[g.step].Not()}
	for bit := range given.all() {
		wires = append(wires, v.written[g.step-1][bit].Not())
	}
	brief, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	trace, err := v.session.Solve(brief, wires...)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, false, ctx.Err()
	}
	return witnessOf(trace, v.images), err == nil, err
}

// race puts the question to all of the prover's engines. Decision diagrams settle the
// counting and the parities on which clauses are slow.
func (v *prover) race(ctx context.Context, g goal, given set) (*witness, error) {
	d := v.newDouble(ctx, func(symbol int) bool { return symbol == g.step })
	written := v.answerWires()
	if g.step != v.last() {
		written = v.notes[g.step][g.bit : g.bit+1]
	}
	var before []circuit.Wire
	for bit := range given.all() {
		before = append(before, v.notes[g.step-1][bit])
	}
	confused := d.And(d.Or(d.differences(written)...), d.Or(d.differences(before)...).Not())
	c, err := d.Build(circuit.Family)
	if err != nil {
		return nil, err
	}
	trace, err := v.find(ctx, c, confused)
	return witnessOf(trace, d.images), err
}
