package circuit

import (
	"context"
	"math/bits"
)

// A Simulator runs a circuit on many inputs at once, one in each bit of a few
// machine words. It is not safe for concurrent use.
//
// Conjunctions and disjunctions are word operations. Any other form is added up
// once, in bit planes, and each of its gates compares the planes with a constant.
type Simulator struct {
	words  int
	lanes  []uint64 // by node, then by word
	steps  []step
	planes []uint64
	cost   int64
}

// A step computes one conjunction, or all the other gates of one form.
type step struct {
	target   Wire   // the conjunction goes here, negated for a disjunction
	literals []Wire // its operands
	sum      *planeSum
}

type planeSum struct {
	form   *Form
	width  int
	nodes  []int
	bounds []Int // each node's threshold above the form's least value
}

// NewSimulator returns a simulator of 64*words lanes for the gates that the roots depend on.
func NewSimulator(c *Circuit, words int, roots ...Wire) *Simulator {
	s := &Simulator{words: words, lanes: make([]uint64, len(c.nodes)*words)}
	sums := make([]*planeSum, c.forms)
	for node, needed := range c.Cone(roots...) {
		gate := c.nodes[node]
		form := gate.Form
		if !needed || form == nil {
			continue
		}
		if isOr := gate.IsOr(); isOr || gate.IsAnd() {
			literals := make([]Wire, form.Len())
			for k := range literals {
				literals[k] = form.Literal(k).NotIf(isOr)
			}
			s.steps = append(s.steps, step{target: NodeWire(node).NotIf(isOr), literals: literals})
			s.cost += int64(len(literals))
			continue
		}
		sum := sums[form.id]
		if sum == nil {
			sum = &planeSum{form: form, width: form.high.Sub(form.low).BitLen()}
			sums[form.id] = sum
			s.steps = append(s.steps, step{sum: sum})
			s.cost += int64(form.Len()) * int64(8+2*min(sum.width, 64))
			if sum.width > len(s.planes) {
				s.planes = make([]uint64, sum.width)
			}
		}
		sum.nodes = append(sum.nodes, node)
		sum.bounds = append(sum.bounds, gate.Threshold.Sub(form.low))
		s.cost += 3 * int64(sum.width)
	}
	return s
}

// Cost estimates the word operations that Run spends on each 64 lanes.
func (s *Simulator) Cost() int64 { return s.cost }

// Input returns the lanes of an input wire, to be filled before Run.
func (s *Simulator) Input(w Wire) []uint64 { return s.node(w) }

// Word returns 64 lanes of a wire after Run.
func (s *Simulator) Word(w Wire, word int) uint64 { return s.lanes[w.Node()*s.words+word] ^ w.mask() }

// Run evaluates the gates. It fails only if ctx ends.
func (s *Simulator) Run(ctx context.Context) error {
	work := 0
	for _, step := range s.steps {
		if step.sum == nil {
			s.conjoin(step.target, step.literals)
			work += len(step.literals)
		} else {
			s.addAndCompare(step.sum)
			work += step.sum.form.Len()
		}
		if work >= pollWork {
			if work = 0; ctx.Err() != nil {
				break
			}
		}
	}
	return ctx.Err()
}

func (w Wire) mask() uint64 { return -uint64(w & 1) }

func (s *Simulator) node(w Wire) []uint64 { return s.lanes[w.Node()*s.words:][:s.words] }

func (s *Simulator) conjoin(target Wire, literals []Wire) {
	out := s.node(target)
	x, y := s.node(literals[0])[:len(out)], s.node(literals[1])[:len(out)]
	xMask, yMask := literals[0].mask(), literals[1].mask()
	for k := range out {
		out[k] = (x[k] ^ xMask) & (y[k] ^ yMask)
	}
	for _, literal := range literals[2:] {
		z, mask := s.node(literal)[:len(out)], literal.mask()
		for k := range out {
			out[k] &= z[k] ^ mask
		}
	}
	if target.Negated() {
		for k := range out {
			out[k] = ^out[k]
		}
	}
}

func (s *Simulator) addAndCompare(sum *planeSum) {
	form, planes := sum.form, s.planes[:sum.width]
	for word := range s.words {
		clear(planes)
		for k := range form.wires {
			lanes := s.Word(form.Literal(k), word)
			weight := form.Weight(k)
			if weight.large == nil {
				addToPlanes(planes, lanes, magnitude(weight.small))
				continue
			}
			for place, digit := range weight.large.Bits() {
				addToPlanes(planes[place*bits.UintSize:], lanes, uint64(digit))
			}
		}
		for g, node := range sum.nodes {
			atLeast := ^uint64(0)
			for place, plane := range planes {
				if sum.bounds[g].Bit(place) {
					atLeast &= plane
				} else {
					atLeast |= plane
				}
			}
			s.lanes[node*s.words+word] = atLeast
		}
	}
}

// addToPlanes adds amount in the given lanes. The planes are wide enough for any total.
func addToPlanes(planes []uint64, lanes, amount uint64) {
	if amount == 0 {
		return
	}
	place := bits.TrailingZeros64(amount)
	var carry uint64
	for amount >>= place; amount != 0 || carry != 0; amount >>= 1 {
		plane, addend := planes[place], lanes&-(amount&1)
		planes[place] = plane ^ addend ^ carry
		carry = plane&addend | carry&(plane^addend)
		place++
	}
}
