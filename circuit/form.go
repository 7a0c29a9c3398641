package circuit

import (
	"cmp"
	"slices"
)

// A Term is a wire with a weight.
type Term struct {
	Wire   Wire
	Weight Int
}

// A Sum is a weighted sum of wires plus a constant, under construction.
// The zero value is 0. Wires may repeat, and be negated or constant.
type Sum struct {
	terms    []Term // over plain nodes only
	constant Int
}

// Add adds weight * wire.
func (s *Sum) Add(wire Wire, weight Int) {
	if wire.Negated() {
		s.constant = s.constant.Add(weight)
		wire, weight = wire.Not(), weight.Neg()
	}
	if wire == False {
		return
	}
	if len(s.terms) == cap(s.terms) {
		s.terms = slices.Grow(s.terms, len(s.terms)) // append would copy a wide sum far more often
	}
	s.terms = append(s.terms, Term{wire, weight})
}

// AddConstant adds a constant.
func (s *Sum) AddConstant(constant Int) { s.constant = s.constant.Add(constant) }

// AddSum adds scale * other, which must not be s itself.
func (s *Sum) AddSum(other *Sum, scale Int) {
	s.AddConstant(other.constant.Mul(scale))
	s.terms = slices.Grow(s.terms, len(other.terms))
	for _, term := range other.terms {
		s.terms = append(s.terms, Term{term.Wire, term.Weight.Mul(scale)})
	}
}

// Reset makes s 0 and keeps its memory.
func (s *Sum) Reset() { *s = Sum{terms: s.terms[:0]} }

// Len returns the number of terms held, before equal wires are joined.
func (s *Sum) Len() int { return len(s.terms) }

// Terms joins equal wires and returns the terms and the constant. The terms are
// over distinct plain nodes in rising order, have no zero weight, and are valid
// until s changes.
func (s *Sum) Terms() ([]Term, Int) {
	byWire := func(a, b Term) int { return cmp.Compare(a.Wire, b.Wire) }
	if !slices.IsSortedFunc(s.terms, byWire) {
		slices.SortFunc(s.terms, byWire)
	}
	joined := s.terms[:0]
	for _, term := range s.terms {
		if last := len(joined) - 1; last >= 0 && joined[last].Wire == term.Wire {
			term.Weight = term.Weight.Add(joined[last].Weight)
			joined = joined[:last]
		}
		if term.Weight.Sign() != 0 {
			joined = append(joined, term)
		}
	}
	s.terms = joined
	return joined, s.constant
}

// Range returns the constant plus the negative weights, and plus the positive ones.
func (s *Sum) Range() (low, high Int) {
	terms, constant := s.Terms()
	low, high = termRange(terms)
	return low.Add(constant), high.Add(constant)
}

func termRange(terms []Term) (low, high Int) {
	for _, term := range terms {
		if term.Weight.Sign() < 0 {
			low = low.Add(term.Weight)
		} else {
			high = high.Add(term.Weight)
		}
	}
	return low, high
}

// A Form is a stored weighted sum of distinct plain nodes, in rising order, with
// no zero weight and no constant. Within a circuit, equal forms are one pointer.
type Form struct {
	id        int
	wires     []Wire
	small     []int64 // the weights, if all fit a word
	large     []Int   // the weights otherwise
	low, high Int
	lightest  Int // the least magnitude of a weight
}

func newForm(id int, terms []Term) *Form {
	f := &Form{id: id, wires: make([]Wire, len(terms))}
	f.low, f.high = termRange(terms)
	if slices.ContainsFunc(terms, func(t Term) bool { return t.Weight.large != nil }) {
		f.large = make([]Int, len(terms))
	} else {
		f.small = make([]int64, len(terms))
	}
	for k, term := range terms {
		f.wires[k] = term.Wire
		if f.large != nil {
			f.large[k] = term.Weight
		} else {
			f.small[k] = term.Weight.small
		}
		if size := term.Weight.Abs(); k == 0 || size.Cmp(f.lightest) < 0 {
			f.lightest = size
		}
	}
	return f
}

// ID returns a number below [Circuit.Forms] that is unique to f in its circuit.
func (f *Form) ID() int { return f.id }

// Len returns the number of terms.
func (f *Form) Len() int { return len(f.wires) }

// Wire returns the wire of term k.
func (f *Form) Wire(k int) Wire { return f.wires[k] }

// Weight returns the weight of term k.
func (f *Form) Weight(k int) Int {
	if f.large != nil {
		return f.large[k]
	}
	return Int{small: f.small[k]}
}

// Literal returns the wire of term k, negated if its weight is negative.
// The form is its least value plus the sum of |Weight(k)| * Literal(k).
func (f *Form) Literal(k int) Wire { return f.wires[k].NotIf(f.Weight(k).Sign() < 0) }

// Range returns the sum of the negative weights and the sum of the positive ones.
func (f *Form) Range() (low, high Int) { return f.low, f.high }

func (f *Form) equals(terms []Term) bool {
	if len(terms) != len(f.wires) {
		return false
	}
	for k, term := range terms {
		if term.Wire != f.wires[k] || term.Weight.Cmp(f.Weight(k)) != 0 {
			return false
		}
	}
	return true
}

// IsAnd reports whether the gate is the conjunction of its form's literals.
func (g Gate) IsAnd() bool { return g.Threshold.Cmp(g.Form.high.Sub(g.Form.lightest)) > 0 }

// IsOr reports whether the gate is the disjunction of its form's literals.
func (g Gate) IsOr() bool { return g.Threshold.Cmp(g.Form.low.Add(g.Form.lightest)) <= 0 }
