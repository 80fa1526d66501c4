package emit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/gohmm/hmm/internal/nums"
)

// noiseFloor turns the variance floor of a column into that of its residuals, which can be far
// smaller than the column's own spread.
func noiseFloor(p Prior, column int) float64 { return 1e-4 * p.column(column).floor }

// lower reads a symmetric matrix from its lower triangle.
func (s square) lower(i, j int) float64 { return s.row(max(i, j))[min(i, j)] }

// form is vᵀ s v, for s as lower reads it.
func (s square) form(v []float64) (sum float64) {
	for i, x := range v {
		for j, y := range v {
			sum += x * s.lower(i, j) * y
		}
	}
	return sum
}

// solve replaces b by the step that solves the normal equations s × step = b. A slight ridge keeps
// the step at zero in directions that the data says nothing about. It spoils s.
func (s square) solve(b []float64) {
	for i := range s.n {
		if s.row(i)[i] *= 1 + 1e-11; s.row(i)[i] < noEvidence {
			s.row(i)[i], b[i] = 1, 0
		}
	}
	root, ok := s.cholesky()
	if !ok {
		clear(b)
		return
	}
	gonum.Implementation{}.Dpotrs(blas.Lower, s.n, 1, root.values, s.n, b, 1)
}

// Update regresses the residuals, which gives the step to take from the present coefficients.
func (e *regression) Update(sums []float64, p Prior) (Family, []int) {
	n, side := len(e.noises), e.side()
	next, products := e.r.with(nums.UpTo(n)), make([]square, n)
	for i := range products {
		products[i] = square{side, sums[i*side*side:][:side*side]}
	}
	var floored []int
	for c := range e.targets {
		squares := make([]float64, n)
		for _, states := range teams(n, next.SharedCoefficients) {
			e.stepCoefficients(&next, c, states, products, squares)
		}
		for _, states := range teams(n, next.SharedVariances) {
			sum, weight := 0.0, 0.0
			for _, i := range states {
				sum, weight = sum+squares[i], weight+products[i].lower(e.targets, e.targets)
			}
			if weight < noEvidence {
				continue
			}
			for _, i := range states {
				next.Variances[i][c] = math.Max(sum/weight, noiseFloor(p, c))
			}
			if p.Floors != nil && sum/weight < noiseFloor(p, c) {
				floored = append(floored, states...)
			}
		}
	}
	slices.Sort(floored)
	return next, slices.Compact(floored)
}

// teams divides the states into those that share a parameter.
func teams(states int, shared bool) [][]int {
	if shared {
		return [][]int{nums.UpTo(states)}
	}
	return slices.Collect(slices.Chunk(nums.UpTo(states), 1))
}

// stepCoefficients fits a column's coefficients for states that share them, with an intercept each,
// and sets those states' sums of squared residuals.
func (e *regression) stepCoefficients(next *Regression, c int, states []int, products []square, squares []float64) {
	k, one := e.regressors, e.targets
	// The unknowns are the coefficients and then the intercepts. Term 0 is the 1.
	unknown := func(member, term int) int {
		if term == 0 {
			return k + member
		}
		return term - 1
	}
	normal, step := newSquare(k+len(states)), make([]float64, k+len(states))
	for member, i := range states {
		precision := e.r.Variances[states[0]][c] / e.r.Variances[i][c]
		for a := range 1 + k {
			step[unknown(member, a)] += precision * products[i].lower(one+a, c)
			for b := range 1 + k {
				normal.row(unknown(member, a))[unknown(member, b)] += precision * products[i].lower(one+a, one+b)
			}
		}
	}
	normal.solve(step)
	for member, i := range states {
		residual, shift := make([]float64, e.side()), step[k+member]
		residual[c], residual[one] = 1, -shift
		for a, change := range step[:k] {
			next.Coefficients[i][c][a] += change
			residual[one+1+a], shift = -change, shift-change*e.centres[a]
		}
		next.Intercepts[i][c] += shift
		// A variance may stay as it was, but is not lowered to where rounding decides the scores.
		weight := products[i].lower(one, one)
		squares[i] = max(products[i].form(residual), min(e.rounding(next, i, c, products[i]), weight*e.r.Variances[i][c]))
	}
}

// rounding is a sum of squared residuals below which a state's sums, or its residuals, have no digits left.
func (e *regression) rounding(next *Regression, state, c int, products square) float64 {
	one := e.targets
	level := next.Intercepts[state][c] - e.centres[e.regressors+c]
	terms := 0.0
	for a, coefficient := range next.Coefficients[state][c] {
		level += coefficient * e.centres[a]
		terms += coefficient * coefficient * products.lower(one+1+a, one+1+a)
	}
	return 1e-12*products.lower(c, c) + 1e-22*(terms+level*level*products.lower(one, one))
}
