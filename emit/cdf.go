package emit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Cumulative is an Emission with distribution functions, which forecast intervals and
// pseudo-residuals need. Every family here is one, except [Scores].
type Cumulative interface {
	Emission
	// CDF is the probability, in a state, that a column is at most row[column], which may be any
	// number. Symbols are ordered by index. Of the rest of row, only covariates are read; past is
	// as for Sample. The result is NaN if a value that it needs is missing.
	CDF(state, column int, row, past []float64) float64
}

func normalCDF(x, mean, variance float64) float64 {
	return 0.5 * math.Erfc((mean-x)/math.Sqrt(2*variance))
}

// outside gives the CDF at an x that is missing, negative or infinite, for values from 0.
func outside(x float64) (cdf float64, ok bool) {
	return min(max(x*math.Inf(1), 0), 1), !(x >= 0 && x <= math.MaxFloat64)
}

func (e *gaussian) CDF(state, column int, row, _ []float64) float64 {
	return normalCDF(row[column], e.means[state][column], e.variances[state][column])
}

func (e *fullGaussian) CDF(state, column int, row, _ []float64) float64 {
	return normalCDF(row[column], e.means[state][column], e.covariances[state].row(column)[column])
}

func (e *mixture) CDF(state, column int, row, past []float64) (sum float64) {
	for c, w := range e.weights[state] {
		sum += w * e.parts.CDF(state*e.k+c, column, row, past)
	}
	return min(sum, 1)
}

func (e *poisson) CDF(state, column int, row, _ []float64) float64 {
	if cdf, ok := outside(row[column]); ok {
		return cdf
	}
	if rate := e.rates[state][column]; rate > 0 {
		return mathext.GammaIncRegComp(math.Floor(row[column])+1, rate)
	}
	return 1
}

func (e *categorical) runningSums() (sums [][]float64) {
	for _, row := range e.rows {
		sums = append(sums, floats.CumSum(make([]float64, len(row)), row))
	}
	return sums
}

func (e *categorical) CDF(state, _ int, row, _ []float64) float64 {
	if cdf, ok := outside(row[0]); ok {
		return cdf
	}
	sums := e.sums()[state]
	return min(sums[int(min(row[0], float64(len(sums)-1)))], 1)
}
