package sat

import "math/rand/v2"

// A sampler draws seeded random assignments. Uniform ones almost never set a wide
// conjunction or carry far, so half are skewed: a stretch of the digits leans
// towards their least or greatest value.
type sampler struct {
	radices []int
	random  *rand.Rand
	drawn   int
	values  assignment
}

func newSampler(radices []int) *sampler {
	return &sampler{radices: radices, random: rand.New(rand.NewPCG(1, 2)), values: make(assignment, len(radices))}
}

// next returns an assignment that is valid until the next call.
func (s *sampler) next() assignment {
	for k, radix := range s.radices {
		s.values[k] = s.random.IntN(radix)
	}
	if s.drawn++; s.drawn%2 == 0 {
		s.skew()
	}
	return s.values
}

func (s *sampler) skew() {
	start, end := 0, len(s.radices)
	switch cut := s.random.IntN(end + 1); s.random.IntN(3) {
	case 0:
		start = cut
	case 1:
		end = cut
	}
	greatest := s.random.IntN(2)
	spared := s.random.Uint64N(2) * s.random.Uint64N(64) // of 64 digits
	for k := start; k < end; k++ {
		if s.random.Uint64()%64 >= spared {
			s.values[k] = greatest * (s.radices[k] - 1)
		}
	}
}
