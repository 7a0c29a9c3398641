package template

import (
	"cmp"
	"slices"
)

// A proof is a condition under which a choice is known to determine something: that it
// has a bit from each of the sets. It serves every choice that meets it.
type proof []set

func (p proof) serves(kept set) bool {
	for _, s := range p {
		if s.lenIn(kept) == 0 {
			return false
		}
	}
	return true
}

// reduced returns the same condition without the sets that contain another.
func (p proof) reduced() proof {
	slices.SortStableFunc(p, func(a, b set) int { return cmp.Compare(a.len(), b.len()) })
	var least proof
	for _, s := range p {
		if !slices.ContainsFunc(least, func(other set) bool { return other.within(s) }) {
			least = append(least, s)
		}
	}
	return least
}

// serving returns the latest of the proofs that serves kept.
func serving(proofs []proof, kept set) (proof, bool) {
	for _, p := range slices.Backward(proofs) {
		if p.serves(kept) {
			return p, true
		}
	}
	return nil, false
}

// proofs are all that has been proved about a space.
type proofs struct {
	// twins[t][bit] are the bits that are the same wire after t symbols, or its negation.
	// What is proved of one holds of all.
	twins  [][]set
	byGoal map[goal][]proof
	// byBit are about all the steps of a bit. The last list is about the answer.
	byBit [][]proof
}

func newProofs(p *ports) *proofs {
	known := &proofs{byGoal: map[goal][]proof{}, byBit: make([][]proof, p.bits+1)}
	for _, row := range p.notes {
		byNode, twins := map[int]set{}, make([]set, len(row))
		for bit, wire := range row {
			if byNode[wire.Node()] == nil {
				byNode[wire.Node()] = newSet(p.bits)
			}
			twins[bit] = byNode[wire.Node()]
			twins[bit].add(bit)
		}
		known.twins = append(known.twins, twins)
	}
	return known
}

func (p *proofs) key(g goal) goal {
	if g.step < len(p.twins) {
		g.bit = p.twins[g.step][g.bit].first()
	}
	return g
}

func (p *proofs) find(g goal, kept set) (proof, bool) { return serving(p.byGoal[p.key(g)], kept) }

func (p *proofs) add(g goal, proved proof) { p.byGoal[p.key(g)] = append(p.byGoal[p.key(g)], proved) }

// addCore records that the bits of core determine the goal.
func (p *proofs) addCore(g goal, core set) {
	var proved proof
	for bit := range core.all() {
		proved = append(proved, p.twins[g.step-1][bit])
	}
	p.add(g, proved)
}
