package tc0

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// A circuit that passes a limit has taken gigabytes by then. So once a build proves
// to be a large one, its size is forecast from a few rounds of each loop. What the
// text shares is counted once, and where that is unclear the forecast errs low. It
// cannot see that gates are constant or equal, but evaluating so many is slow too.

const (
	largeBuild    = 1 << 22 // steps or elements, from which a forecast is worth its time
	forecastSteps = 1 << 22 // for one forecast; what it has not reached by then counts as nothing
	strata        = 16      // rounds sampled from a loop
	forecasts     = 3       // that must agree, as one may fall on a rare heavy round
	leeway        = 1.05    // for the error of sampling
	// Circuits below these sizes are left to the builder, which counts exactly.
	fewestGates, fewestWires = 1 << 24, 1 << 26
)

// lookAhead refuses a family that is forecast to pass the limit on gates or wires.
func (m *machine) lookAhead() {
	if !m.mayLookAhead || m.probing {
		return
	}
	m.mayLookAhead = false
	var refusal *Error
	for seed := range uint64(forecasts) {
		if refusal = m.forecastRefusal(seed); refusal == nil {
			return
		}
	}
	panic(refusal)
}

func (m *machine) forecastRefusal(seed uint64) *Error {
	f, limits := m.newForecast(rand.NewPCG(seed, 0)), m.limits
	refusal := func(d *decl, count float64, resource circuit.Resource, limit int64) *Error {
		return f.errorAt(d.at, nil, "the size forecast up to %s is %.2g, before equal and constant gates are merged", d.title(), count).
			because(overLimit(resource, limit))
	}
	for _, d := range m.buildingOrder() {
		// Faults are left for the build, which meets them in order.
		finished := f.block(d) == nil
		switch {
		case f.gates > max(fewestGates, leeway*float64(limits.Gates)):
			return refusal(d, f.gates, circuit.Gates, limits.Gates)
		case f.wires > max(fewestWires, leeway*float64(limits.Wires)):
			return refusal(d, f.wires, circuit.Wires, limits.Wires)
		case !finished:
			return nil
		}
	}
	return nil
}

// buildingOrder returns the inputs, and then the blocks that have bodies.
func (f *Family) buildingOrder() []*decl {
	bodies := slices.DeleteFunc(slices.Clone(f.order), func(d *decl) bool { return !d.isBlock() || d.body == nil })
	return append(f.ofKind(declInput), bodies...)
}

// A forecast counts gates and stored wires. Its machine evaluates index expressions only.
type forecast struct {
	*machine
	random       *rand.Rand
	draws        []draw
	firstUse     map[*decl]*expr // of each let: the one place where its gates count
	gates, wires float64
	nodes        float64 // a bound on the distinct wires in a form
}

func (m *machine) newForecast(source rand.Source) *forecast {
	limits := m.limits
	limits.Steps = forecastSteps
	f := &forecast{machine: newMachine(m.Family, newRun(m.ctx, limits)), random: rand.New(source), firstUse: map[*decl]*expr{}}
	f.params = m.params
	for _, d := range m.params {
		f.values[d.slot] = m.values[d.slot]
	}
	return f
}

// A draw is one of so many samples of some variables. It stands for weight settings of them.
type draw struct {
	variables       []*variable
	weight, samples float64
}

// An outline is what a forecast knows of a form.
type outline struct {
	terms, span float64
	extraWords  float64 // in long weights
	copies      float64 // the distinct forms that this one stands for
}

// share returns how many distinct things the present sample stands for, of a kind
// that changes with some variables. Over the other variables it is an average.
func (f *forecast) share(changesWith func(*variable) bool) float64 {
	share := 1.0
	for _, d := range f.draws {
		if slices.ContainsFunc(d.variables, func(v *variable) bool { return !changesWith(v) }) {
			share /= d.samples
		} else {
			share *= d.weight
		}
	}
	return share
}

func (f *forecast) copies(e *expr) float64 {
	return f.share(func(v *variable) bool { return slices.Contains(e.free, v) })
}

// sample visits some settings of the ranges, with the number that each stands for.
func (f *forecast) sample(at *expr, ranges []*variable, weight float64, visit func(weight float64)) {
	if f.spend(at, 4); len(ranges) == 0 {
		visit(weight)
		return
	}
	v := ranges[0]
	low := f.index(v.low)
	rounds, _ := f.index(v.high).Sub(low).Add(one).Int64() // 0 if it is beyond a word, and beyond other limits
	samples := min(rounds, strata)
	for k := range samples {
		length := rounds / samples
		first := k*length + min(k, rounds%samples)
		if k < rounds%samples {
			length++
		}
		f.values[v.slot] = low.Add(circuit.NewInt(first + f.random.Int64N(length)))
		f.draws = append(f.draws, draw{ranges[:1], float64(length), float64(samples)})
		f.sample(at, ranges[1:], weight*float64(length), visit)
		f.draws = f.draws[:len(f.draws)-1]
	}
}

func (f *forecast) block(d *decl) (err error) {
	defer catch(&err)
	f.sample(d.place(), d.ranges, 1, func(elements float64) {
		if f.nodes += elements; d.kind == declInput {
			f.gates += elements
		} else {
			f.layer(d.body, f.form(d.body), 1)
		}
	})
	return nil
}

// layer counts so many gates on a form, and returns the sum of them.
func (f *forecast) layer(e *expr, form outline, gates float64) outline {
	if form.terms <= 1 {
		return outline{terms: form.terms, span: form.terms, copies: form.copies}
	}
	copies := f.copies(e)
	f.gates += min(copies*gates, form.copies*form.span)
	f.wires += form.copies * (form.terms + form.extraWords) * min(1, (f.nodes+f.gates)/form.terms)
	return outline{terms: gates, span: gates, copies: copies}
}

func (f *forecast) form(e *expr) (total outline) {
	f.spend(e, 4+len(f.draws))
	switch {
	case e.sort == sortIndex:
	case e.op == opWire || e.op == opUsedWire:
		return outline{terms: 1, span: 1, copies: f.copies(e)}
	case e.op == opLet:
		return f.let(e)
	case e.op == opIf:
		return f.form(f.branch(e))
	case e.op == opMultiply:
		factor, form := e.args[0], e.args[1]
		if factor.sort != sortIndex {
			factor, form = form, factor
		}
		return f.form(form).times(f.index(factor))
	case e.op.aggregates():
		f.sample(e, e.ranges, 1, func(rounds float64) {
			if e.filter == nil || f.index(e.filter).Sign() != 0 {
				total.add(f.form(e.args[0]), rounds)
			}
		})
		total.copies = f.copies(e)
	case e.op == opModulo:
		return f.form(e.args[0])
	default:
		for _, arg := range e.args {
			if (e.op == opAnd || e.op == opOr) && arg.sort == sortIndex && f.indexBit(arg) == (e.op == opOr) {
				return outline{}
			}
			total.add(f.form(arg), 1)
		}
	}
	return f.top(e, total)
}

// top counts the gates, if any, that e makes over the sum of its operands.
func (f *forecast) top(e *expr, total outline) outline {
	switch {
	case e.isGate() && !e.op.compares():
		total.copies = f.copies(e)
		return f.layer(e, total, 1)
	case e.isGate():
		return f.layer(e, total, 1)
	case e.sort == sortIndex || !e.op.compares():
		return total
	}
	values := 1.0
	if rest := remainderOperand(e); rest != nil {
		// Weights may cancel, so a span is believed only as far as the terms go.
		values = min(total.span/max(1, approximate(f.index(rest.args[1]))), total.terms)
	}
	return f.layer(e, total, 2*values)
}

// let outlines the body of a let, whose variables become one draw.
func (f *forecast) let(e *expr) outline {
	d, outer := e.decl, f.draws
	inner := draw{d.ranges, 0, math.Inf(1)}
	if f.firstUse[d] == nil || f.firstUse[d] == e {
		f.firstUse[d] = e
		inner.samples = 1 / f.share(func(*variable) bool { return false })
		inner.weight = f.share(func(v *variable) bool {
			return slices.ContainsFunc(e.args, func(arg *expr) bool { return movesWith(arg, v) })
		})
	}
	f.bindLet(e)
	f.draws = []draw{inner}
	body := f.form(d.body)
	f.draws = outer
	return body
}

// movesWith reports whether a subscript is v or its negation, plus terms without v.
func movesWith(e *expr, v *variable) bool {
	if e.op != opAdd && e.op != opSubtract && e.op != opNegate {
		return e.op == opVariable && e.slot == v.slot
	}
	with := slices.DeleteFunc(slices.Clone(e.args), func(arg *expr) bool { return !slices.Contains(arg.free, v) })
	return len(with) == 1 && movesWith(with[0], v)
}

func (o *outline) add(part outline, rounds float64) {
	o.terms += rounds * part.terms
	o.span += rounds * part.span
	o.extraWords += rounds * part.extraWords
	o.copies = max(o.copies, part.copies)
}

func (o outline) times(factor circuit.Int) outline {
	if factor.Sign() == 0 {
		return outline{}
	}
	o.span = min(o.span*approximate(factor), math.MaxInt64)
	o.extraWords += o.terms * float64(factor.BitLen()/64)
	return o
}

// approximate returns the size of x, up to that of a machine word.
func approximate(x circuit.Int) float64 {
	if small, ok := x.Abs().Int64(); ok {
		return float64(small)
	}
	return math.MaxInt64
}
