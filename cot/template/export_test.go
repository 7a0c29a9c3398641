package template

// EmptySample leaves it to the prover to find each pair. On small cases the sample
// would hold every input.
func (s *Space) EmptySample() {
	clear(s.sample.inputs)
	clear(s.sample.bySymbol)
}

// TreatAsLarge makes the search take on small cases the ways that it has for large choices.
func (s *Space) TreatAsLarge() { s.many = 1 }
