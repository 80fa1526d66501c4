package emit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// square is a square matrix, row by row.
type square struct {
	n      int
	values []float64
}

func newSquare(n int) square { return square{n, make([]float64, n*n)} }

func (s square) row(i int) []float64 { return s.values[i*s.n:][:s.n] }

func (s square) rows() [][]float64 {
	return slices.Collect(slices.Chunk(slices.Clone(s.values), s.n))
}

// part copies the given rows and columns.
func (s square) part(indexes []int) square {
	part := newSquare(len(indexes))
	for r, i := range indexes {
		for c, j := range indexes {
			part.row(r)[c] = s.row(i)[j]
		}
	}
	return part
}

// cholesky gives the lower triangle L with L Lᵀ = s, if s is positive definite beyond rounding.
// What lies above the diagonal is undefined.
func (s square) cholesky() (root square, ok bool) {
	root = square{s.n, slices.Clone(s.values)}
	ok = gonum.Implementation{}.Dpotrf(blas.Lower, s.n, root.values, s.n)
	for i := range s.n {
		pivot := root.row(i)[i]
		ok = ok && pivot*pivot > max(1e-15*s.row(i)[i], 1e-300)
	}
	return root, ok
}

// inverseTriangle inverts a lower triangle.
func (s square) inverseTriangle() square {
	inverse := square{s.n, slices.Clone(s.values)}
	gonum.Implementation{}.Dtrtri(blas.Lower, blas.NonUnit, s.n, inverse.values, s.n)
	return inverse
}

// floor gives s the least variance in each direction that the floors of the columns ask for,
// and reports whether it had less. Raising the eigenvalues, in units of the floors, gives the
// likeliest covariance that obeys them, so training still climbs.
func (s square) floor(floors []float64) bool {
	units, excess := make([]float64, s.n), square{s.n, slices.Clone(s.values)}
	for i := range units {
		least := max(floors[i], 1e-12*s.row(i)[i]) // any thinner, and it would not factorise
		units[i], excess.row(i)[i] = math.Sqrt(least), s.row(i)[i]-least
	}
	if _, ok := excess.cholesky(); ok {
		return false
	}

	vectors, values, work := newSquare(s.n), make([]float64, s.n), make([]float64, 3*s.n)
	for i := range s.n {
		for j := range s.n {
			vectors.row(i)[j] = s.row(i)[j] / units[i] / units[j]
		}
	}
	gonum.Implementation{}.Dsyev(lapack.EVCompute, blas.Lower, s.n, vectors.values, s.n, values, work, len(work))
	for k, value := range values {
		for i := 0; i < s.n && value < 1; i++ {
			for j := range s.n {
				s.row(i)[j] += (1 - value) * (vectors.row(i)[k] * units[i] * (vectors.row(j)[k] * units[j]))
			}
		}
	}
	return true
}

// marginal is a Gaussian whose columns are ordered with the observed ones first. The upper left
// of its Cholesky factor then describes those, and the rest describes the others given them.
type marginal struct {
	order    []int
	observed int
	root     square
	logPeak  float64
}

func newMarginal(covariance square, order []int, observed int) *marginal {
	m := &marginal{order: order, observed: observed}
	m.root, _ = covariance.part(order).cholesky() // the whole is positive definite
	m.logPeak = logPeak(m.root, observed)
	return m
}

// logPeak is the log density at the mean, of the first columns of a Gaussian with this factor.
func logPeak(root square, columns int) (sum float64) {
	for d := range columns {
		sum -= math.Log(root.row(d)[d] * math.Sqrt(2*math.Pi))
	}
	return sum
}

// complete takes distances from the mean, and replaces the missing ones by their expectations.
// It returns the log density of the others.
func (m *marginal) complete(diff, scratch []float64) float64 {
	logDensity := m.logPeak
	for r, d := range m.order {
		explained := 0.0
		for c, weight := range m.root.row(r)[:min(r, m.observed)] {
			explained += weight * scratch[c]
		}
		if r < m.observed {
			scratch[r] = (diff[d] - explained) / m.root.row(r)[r]
			logDensity -= 0.5 * scratch[r] * scratch[r]
		} else {
			diff[d] = explained
		}
	}
	return logDensity
}

// addUncertainty adds the covariance of the missing columns, given the others, to sums.
func (m *marginal) addUncertainty(sums square, weight float64) {
	for r := m.observed; r < len(m.order); r++ {
		for c := m.observed; c < len(m.order); c++ {
			for k := m.observed; k <= min(r, c); k++ {
				sums.row(m.order[r])[m.order[c]] += weight * m.root.row(r)[k] * m.root.row(c)[k]
			}
		}
	}
}
