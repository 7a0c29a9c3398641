package sat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tczero/tczero/sat/internal/aig"
	"github.com/tczero/tczero/sat/internal/encode"
)

// A task is a problem as an and-inverter graph with nothing in it but what it needs.
// Engines share tasks and never change them.
type task struct {
	graph     *aig.Graph
	radices   []int // of the digits behind the graph's inputs
	places    []int // likewise; a hint for ordering them
	domain    aig.Lit
	goals     []aig.Lit
	hasCounts bool
}

// encode makes the task of a problem. With a graph to imitate, large counts copy its adders.
func (p *prover) encode(ctx context.Context, q problem, imitate *aig.Graph) (*task, error) {
	phase, opts := "encode", p.opts.tuning.Options
	if opts.Imitate = imitate; imitate != nil {
		phase = "copy adders"
	}
	done := p.start(phase)
	encoding, err := encode.Encode(ctx, q.circuit, q.roots(), opts)
	if errors.Is(err, encode.ErrTooLarge) {
		err = fmt.Errorf("%w: %w", errGaveUp, err)
	}
	if err != nil {
		return nil, err
	}
	last := len(encoding.Roots) - 1
	t := newTask(encoding.Graph, radicesOf(q.circuit), encoding.Roots[last], encoding.Roots[:last])
	t.places, t.hasCounts = placesOf(q.circuit), encoding.HasCounts
	done(fmt.Sprintf("%d nodes, %d goals", t.graph.Len(), len(t.goals)))
	return t, nil
}

// newTask copies out the cone of the domain and the goals, without goals that are 0 or repeat.
func newTask(graph *aig.Graph, radices []int, domain aig.Lit, goals []aig.Lit) *task {
	t := &task{graph: aig.New(graph.Inputs()), radices: radices}
	image := graph.CopyCone(t.graph, append(slices.Clip(goals), domain)...)
	t.domain = domain.Through(image)
	for _, goal := range goals {
		if goal != aig.False && domain != aig.False {
			t.goals = append(t.goals, goal.Through(image))
		}
	}
	slices.Sort(t.goals)
	t.goals = slices.Compact(t.goals)
	return t
}

// randomInputs returns, for each input of the graph, 64 lanes from the sampler.
func (t *task) randomInputs(source *sampler) []uint64 {
	inputs := make([]uint64, t.graph.Inputs())
	for lane := range 64 {
		first := 0
		for k, value := range source.next() {
			if value > 0 {
				inputs[first+value-1] |= 1 << lane
			}
			first += t.radices[k] - 1
		}
	}
	return inputs
}
