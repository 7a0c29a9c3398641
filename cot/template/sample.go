package template

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// A run is what the circuit does on one input of its domain.
type run struct {
	input  []bool
	notes  []set // by t
	answer int   // the same for equal answers
}

// differs reports whether two runs differ on a goal.
func (r *run) differs(other *run, g goal) bool {
	if g.step == len(r.notes) {
		return r.answer != other.answer
	}
	return r.notes[g.step].has(g.bit) != other.notes[g.step].has(g.bit)
}

// A pair is two runs that read the same symbol at a step, and differ on its goal.
type pair struct {
	goal
	runs [2]*run
}

// apart returns the bits on which the runs differ after t symbols.
func (p *pair) apart(t int) set { return slices.Clone(p.runs[0].notes[t]).xor(p.runs[1].notes[t]) }

// A sample is some runs. It refutes most choices without a call to the prover, and
// never accepts one.
type sample struct {
	*ports
	rng     *rand.Rand
	inputs  map[string]*run
	numbers [2]map[string]int // of symbols, and of answers
	// bySymbol holds, for each step, the runs by the symbol that it reads.
	bySymbol [][][]*run
}

const (
	mostRuns     = 2048
	mostNoteBits = 1 << 26 // in all the drawn runs together
)

func newSample(ctx context.Context, p *ports) (*sample, error) {
	s := &sample{
		ports: p, rng: rand.New(rand.NewPCG(1, 1)), inputs: map[string]*run{},
		numbers: [2]map[string]int{{}, {}}, bySymbol: make([][][]*run, p.last()+1),
	}
	b := p.newBatch(slices.Concat(p.notes...))
	count := min(mostRuns, mostNoteBits/(p.last()*max(p.bits, 64)))
	return s, b.each(ctx, count, s.drawer(b.digits), func(bit func(circuit.Wire) bool) { s.add(bit) })
}

// drawer returns a source of inputs. Some lean to one symbol, which reaches the ends of
// counters, and most are a small change to the one before, which few bits tell apart.
func (s *sample) drawer(digits []inputDigit) func() []int {
	values, drawn := make([]int, len(digits)), 0
	return func() []int {
		drawn++
		switch {
		case len(digits) == 0:
		case drawn%4 == 1:
			favourite, lean := s.rng.Int(), max(0, 2*s.rng.Float64()-1)
			for k, digit := range digits {
				if values[k] = s.rng.IntN(digit.radix()); s.rng.Float64() < lean {
					values[k] = favourite % digit.radix()
				}
			}
		case s.rng.IntN(3) == 0:
			i, j := s.rng.IntN(len(digits)), s.rng.IntN(len(digits))
			values[i], values[j] = values[j]%digits[i].radix(), values[i]%digits[j].radix()
		default:
			k := s.rng.IntN(len(digits))
			radix := digits[k].radix()
			values[k] = (values[k] + 1 + s.rng.IntN(max(radix-1, 1))) % radix
		}
		return values
	}
}

// add returns the run on which the wires have the given values, adding it if it is new.
func (s *sample) add(bit func(circuit.Wire) bool) *run {
	wires := circuit.PortWires(s.circuit.Inputs())
	key := string(pack(nil, wires, bit))
	if r, ok := s.inputs[key]; ok {
		return r
	}
	r := &run{answer: number(s.numbers[1], pack(nil, s.answerWires(), bit))}
	s.inputs[key] = r
	for _, wire := range wires {
		r.input = append(r.input, bit(wire))
	}
	r.notes = slices.Collect(slices.Chunk(make(set, len(s.notes)*len(newSet(s.bits))), len(newSet(s.bits))))
	for t, row := range s.notes {
		for b, wire := range row {
			if bit(wire) {
				r.notes[t].add(b)
			}
		}
		symbol := 0
		if t < len(s.symbols) {
			symbol = number(s.numbers[0], pack(nil, s.symbols[t], bit))
		}
		for len(s.bySymbol[t+1]) <= symbol {
			s.bySymbol[t+1] = append(s.bySymbol[t+1], nil)
		}
		s.bySymbol[t+1][symbol] = append(s.bySymbol[t+1][symbol], r)
	}
	return r
}

func number(numbers map[string]int, key []byte) int {
	if _, ok := numbers[string(key)]; !ok {
		numbers[string(key)] = len(numbers)
	}
	return numbers[string(key)]
}

// answers returns the number of different answers seen.
func (s *sample) answers() int { return len(s.numbers[1]) }

// adopt adds the inputs that the prover found.
func (s *sample) adopt(g goal, w *witness) *pair {
	return &pair{g, [2]*run{s.add(w[0]), s.add(w[1])}}
}

// A tangle is the groups of runs that a step cannot tell apart, although each holds
// two that differ on its goal.
type tangle struct {
	goal
	groups [][]*run
}

// tangle returns what the symbol and the given bits leave confused.
func (s *sample) tangle(g goal, given set) tangle {
	t := tangle{goal: g}
	for _, group := range s.bySymbol[g.step] {
		t.addGroup(slices.Clone(group))
	}
	if g.step != s.last() && given.has(g.bit) {
		t = t.split(g.bit) // most likely to leave nothing
	}
	for bit := range given.all() {
		t = t.split(bit)
	}
	return t
}

func (t *tangle) addGroup(group []*run) {
	if len(group) > 1 && slices.ContainsFunc(group, func(r *run) bool { return r.differs(group[0], t.goal) }) {
		t.groups = append(t.groups, group)
	}
}

// split returns what is left when one more bit is given. It reorders t's groups within themselves.
func (t tangle) split(bit int) tangle {
	rest := tangle{goal: t.goal}
	for _, group := range t.groups {
		ones := 0
		for k, r := range group {
			if r.notes[t.step-1].has(bit) {
				group[ones], group[k] = r, group[ones]
				ones++
			}
		}
		rest.addGroup(group[:ones])
		rest.addGroup(group[ones:])
	}
	return rest
}

// pair returns two confused runs, or nil.
func (t tangle) pair() *pair {
	if len(t.groups) == 0 {
		return nil
	}
	group := t.groups[0]
	other := slices.IndexFunc(group, func(r *run) bool { return r.differs(group[0], t.goal) })
	return &pair{t.goal, [2]*run{group[0], group[other]}}
}
