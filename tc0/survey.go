package tc0

import "fmt"

// A peak is the largest thing of some kind in a text.
type peak struct {
	order order
	src   *source // nil if there is no such thing
	place span
	what  string // a format for the text at place
}

func (p *peak) raise(other peak) {
	if other.src != nil && (p.src == nil || other.order > p.order && p.order <= polynomial) {
		*p = other
	}
}

// peaks are what the judgement needs to know of a family and those that it uses.
type peaks struct {
	ranges, weights, exponents peak
	recurrence                 peak // any one
}

// A survey bounds every expression of a family, given bounds on its parameters.
type survey struct {
	*Family
	peaks
	slots []magnitude
	lets  map[*decl]magnitude
	done  map[partKey]peaks
}

// survey returns the peaks of f. The argument bounds each unbounded parameter.
func (f *Family) survey(argument func(name string) order, done map[partKey]peaks) peaks {
	s := &survey{Family: f, slots: make([]magnitude, f.slots), lets: map[*decl]magnitude{}, done: done}
	var orders []byte
	for _, d := range f.ofKind(declParam) {
		size := magnitude{above: constant}
		if !d.param.Bounded {
			size.above = max(constant, argument(d.name))
		}
		if d.param.Low < 0 {
			size.below = constant
		}
		s.slots[d.slot], orders = size, append(orders, byte(size.above))
	}
	key := partKey{f, string(orders)}
	if known, ok := done[key]; ok {
		return known
	}
	if d := f.recurrence; d != nil {
		s.peaks.recurrence = peak{unbounded, f.src, span{d.at, d.at}, d.title()}
	}
	for _, d := range f.decls {
		s.statement(d)
	}
	done[key] = s.peaks
	return s.peaks
}

func (s *survey) statement(d *decl) {
	switch d.kind {
	case declParam:
	case declLet:
		s.let(d)
	case declInput:
		s.count(d.ranges)
	case declUse:
		s.count(d.ranges)
		s.use(d)
	default:
		s.count(d.ranges)
		s.gate(d.body, s.expr(d.body))
	}
}

// let bounds a let for all subscripts at once; building refuses any outside its ranges.
func (s *survey) let(d *decl) magnitude {
	size, ok := s.lets[d]
	if !ok {
		s.count(d.ranges)
		size = s.expr(d.body)
		s.lets[d] = size
	}
	return size
}

func (s *survey) use(d *decl) {
	arguments := map[string]order{}
	for _, arg := range d.arguments {
		arguments[arg.name.text] = s.expr(arg.value).above
	}
	inner := d.family.survey(func(name string) order { return arguments[name] }, s.done)
	s.ranges.raise(inner.ranges)
	s.weights.raise(inner.weights)
	s.exponents.raise(inner.exponents)
	s.peaks.recurrence.raise(inner.recurrence)
}

// count bounds the variables of ranges, and returns a bound on how many settings they have.
func (s *survey) count(ranges []*variable) order {
	total := constant
	for _, v := range ranges {
		low := s.expr(v.low)
		high := low
		if v.high != v.low {
			high = s.expr(v.high)
		}
		s.slots[v.slot] = magnitude{above: high.above, below: low.below}
		s.ranges.raise(peak{max(low.size(), high.size()), s.src, span{v.low.from, v.high.to}, "the range %s"})
		total = total.times(max(constant, s.slots[v.slot].size()))
	}
	return total
}

// gate notes the weights of a gate over a form.
func (s *survey) gate(e *expr, form magnitude) {
	s.weights.raise(peak{form.weights, s.src, e.span, "the total weight in %s"})
}

func (s *survey) expr(e *expr) magnitude {
	if e.op.aggregates() {
		return s.aggregate(e)
	}
	args := make([]magnitude, len(e.args))
	for k, arg := range e.args {
		args[k] = s.expr(arg)
	}
	switch {
	case e.op == opNumber:
		return magnitude{above: order(min(e.number.BitLen(), int(constant)))}
	case e.op == opVariable || e.op == opParam:
		return s.slots[e.slot]
	case e.op == opLet:
		return s.let(e.decl)
	case e.op == opWire || e.op == opUsedWire:
		return wireSize
	case e.op == opPower:
		s.exponents.raise(peak{args[1].size(), s.src, e.args[1].span, "the exponent %s"})
	case e.sort == sortIndex:
	case e.op == opModulo:
		// There are two gates for each of some values in the form's range.
		s.ranges.raise(peak{args[0].size(), s.src, e.args[0].span, "the range of the form %s under %%"})
		s.gate(e.args[0], args[0])
		return magnitude{above: constant, weights: max(constant, args[0].weights)}
	case e.op.compares() || e.op == opAnd || e.op == opOr:
		return s.layer(e, operate(opAdd, args))
	}
	return operate(e.op, args)
}

// layer bounds a comparison or connective whose operands add up to form.
func (s *survey) layer(e *expr, form magnitude) magnitude {
	if e.op.compares() && remainderOperand(e) != nil {
		return magnitude{form.weights, form.weights, form.weights}
	}
	s.gate(e, form)
	if e.op == opEqual || e.op == opUnequal {
		return magnitude{constant, constant, constant}
	}
	return wireSize
}

func (s *survey) aggregate(e *expr) magnitude {
	count := s.count(e.ranges)
	if e.filter != nil {
		s.expr(e.filter)
	}
	total := s.expr(e.args[0]).times(magnitude{above: count})
	switch {
	case e.op == opSum:
		return total
	case e.sort == sortIndex:
		return indexBitSize
	}
	return s.layer(e, total)
}

// finding says whether a peak is polynomial. The noun names its kind.
func (p peak) finding(key, noun string) Finding {
	if p.src == nil {
		return Finding{Key: key, Shown: true, Reason: "there is no " + noun}
	}
	what := fmt.Sprintf(p.what, p.src.brief(p.place))
	if p.order > polynomial {
		return p.src.finding(key, false, p.place.from, "no polynomial bound is found for "+what)
	}
	return p.src.finding(key, true, p.place.from, fmt.Sprintf("%s is at most %v, and no %s has a higher bound", what, p.order, noun))
}
