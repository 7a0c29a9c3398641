package neural

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
)

// Float is the precision of a network. Training uses float32; the same code in
// float64 is precise enough to be checked against finite differences.
type Float interface{ float32 | float64 }

// A matrix is row-major. It may be a window on a wider one.
type matrix[F Float] struct {
	rows, cols, stride int
	data               []F
}

func (m matrix[F]) row(r int) []F { return m.data[r*m.stride:][:m.cols] }

func (m matrix[F]) window(row, rows, col, cols int) matrix[F] {
	return matrix[F]{rows, cols, m.stride, m.data[row*m.stride+col:]}
}

// addProduct adds scale * a * b to c, with a transposed if asked.
//
// It never lets BLAS transpose b: that route takes dot products, whose order of
// summation depends on addresses. This way a row of c depends on nothing but
// the numbers, so neither a run nor the company in a batch changes an answer.
func addProduct[F Float](c matrix[F], scale F, transpose blas.Transpose, a, b matrix[F]) {
	switch out := any(c.data).(type) {
	case []float32:
		blas32.Implementation().Sgemm(transpose, blas.NoTrans, c.rows, c.cols, b.rows, float32(scale),
			any(a.data).([]float32), a.stride, any(b.data).([]float32), b.stride, 1, out, c.stride)
	case []float64:
		blas64.Implementation().Dgemm(transpose, blas.NoTrans, c.rows, c.cols, b.rows, float64(scale),
			any(a.data).([]float64), a.stride, any(b.data).([]float64), b.stride, 1, out, c.stride)
	}
}

func addTo[F Float](sum, term []F) {
	for k, value := range term {
		sum[k] += value
	}
}

// A Scratch is the memory of one pass, which the next pass takes over.
// The zero value is ready for use.
type Scratch[F Float] struct {
	memory []F
	used   int
}

func (s *Scratch[F]) reset() {
	if s.used > len(s.memory) {
		s.memory = make([]F, s.used+s.used/8)
	}
	s.used = 0
}

func (s *Scratch[F]) zeros(rows, cols int) matrix[F] {
	start := s.used
	s.used += rows * cols
	if s.used > len(s.memory) {
		return matrix[F]{rows, cols, cols, make([]F, rows*cols)}
	}
	data := s.memory[start:s.used]
	clear(data)
	return matrix[F]{rows, cols, cols, data}
}

func (s *Scratch[F]) transposed(m matrix[F]) matrix[F] {
	t := s.zeros(m.cols, m.rows)
	for r := range m.rows {
		for c, value := range m.row(r) {
			t.data[c*t.stride+r] = value
		}
	}
	return t
}

// gather returns a copy of the given rows.
func (s *Scratch[F]) gather(m matrix[F], rows []int) matrix[F] {
	picked := s.zeros(len(rows), m.cols)
	for k, r := range rows {
		copy(picked.row(k), m.row(r))
	}
	return picked
}

// scatter is the gradient of gather: it adds the rows of picked to the given rows of m.
func scatter[F Float](m matrix[F], rows []int, picked matrix[F]) {
	for k, r := range rows {
		addTo(m.row(r), picked.row(k))
	}
}
