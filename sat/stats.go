package sat

import (
	"sync"
	"time"
)

// A recorder collects the phases of one question from all its engines.
type recorder struct {
	mu     sync.Mutex
	phases []running
	engine string
}

type running struct {
	Phase
	since time.Time // zero once the phase is over
}

// start begins a phase and returns the function that ends it.
func (r *recorder) start(name string) (done func(detail string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	k := len(r.phases)
	r.phases = append(r.phases, running{Phase{Name: name}, time.Now()})
	return func(detail string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.phases[k] = running{Phase: Phase{Name: name, Time: time.Since(r.phases[k].since), Detail: detail}}
	}
}

func (r *recorder) credit(engine string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.engine = engine
}

// snapshot returns the phases so far. An engine that lost the race may still be winding down.
func (r *recorder) snapshot() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	stats := Stats{Engine: r.engine}
	for _, phase := range r.phases {
		if !phase.since.IsZero() {
			phase.Time, phase.Detail = time.Since(phase.since), "stopped"
		}
		stats.Phases = append(stats.Phases, phase.Phase)
	}
	return stats
}
