package template

// Handicap empties the sample, which on small cases holds every input, so that the
// prover has to find each pair. With race set, the session is passed over too.
func (s *Space) Handicap(race bool) {
	clear(s.sample.inputs)
	clear(s.sample.bySymbol)
	if race {
		s.prover.patience, s.prover.mostPatience = 0, 0
	}
}
