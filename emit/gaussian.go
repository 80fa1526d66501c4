package emit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Gaussian emits normally distributed numbers, whose columns are independent within a state.
type Gaussian struct {
	Means     [][]float64 `json:"means"`     // states × columns
	Variances [][]float64 `json:"variances"` // states × columns
}

// Type implements [Family].
func (Gaussian) Type() string { return "gaussian_diag" }

// Input implements [Family].
func (Gaussian) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family].
func (Gaussian) Guess(h Hint) Family {
	ones := slices.Repeat([]float64{1}, len(h.Prior.Means))
	return h.Refine(Gaussian{repeated(h.Prior.Means, h.Weights.Rows), repeated(ones, h.Weights.Rows)})
}

// Compile implements [Family].
func (g Gaussian) Compile() (Emission, error) {
	states, columns, err := valid.Shape("means", g.Means)
	if err == nil {
		err = g.check("", states, columns)
	}
	if err != nil {
		return nil, err
	}
	return g.compile(make([]float64, states)), nil
}

func (g Gaussian) check(index string, rows, columns int) error {
	if err := valid.Table("means"+index, g.Means, rows, columns, valid.Location); err != nil {
		return err
	}
	return valid.Table("variances"+index, g.Variances, rows, columns, valid.Variance)
}

// compile adds a logarithm to each row's density, which a mixture uses for its weights.
func (g Gaussian) compile(logWeights []float64) *gaussian {
	e := &gaussian{means: valid.Clone(g.Means), variances: valid.Clone(g.Variances), logWeights: logWeights}
	for i, means := range e.means {
		constant := len(e.params)
		e.params = append(e.params, logWeights[i])
		for d, mean := range means {
			logPeak := -0.5 * math.Log(2*math.Pi*e.variances[i][d])
			e.logPeaks = append(e.logPeaks, logPeak)
			e.params[constant] += logPeak
			e.params = append(e.params, mean, -0.5/e.variances[i][d])
		}
	}
	return e
}

type gaussian struct {
	means, variances [][]float64
	logWeights       []float64
	logPeaks         []float64 // each column's log density at its mean
	params           []float64 // for kernel.Gaussian
}

func (e *gaussian) Family(states []int) Family {
	return Gaussian{pick(e.means, states), pick(e.variances, states)}
}

func (e *gaussian) Size() Size {
	n, d := len(e.means), len(e.means[0])
	return Size{States: n, Columns: d, Parameters: 2 * n * d, Statistics: n * columnSumsSize(d)}
}

func (e *gaussian) LogDensities(dst Matrix, b *Batch) {
	kernel.Gaussian(kernel.Matrix(dst), kernel.Matrix(b.Values), e.params)
	for i, means := range e.means {
		row, set, logPeaks := dst.Row(i), e.params[i*(1+2*len(means)):], e.logPeaks[i*len(means):]
		for _, j := range b.Incomplete {
			row[j] = e.logWeights[i]
			for d, mean := range means {
				if diff := b.at(d, j) - mean; !math.IsNaN(diff) {
					row[j] += logPeaks[d] + set[2+2*d]*diff*diff
				}
			}
		}
	}
}

func (e *gaussian) Accumulate(sums []float64, b *Batch, weights Matrix) {
	accumulateColumns(sums, b, weights, e.means)
}

func (e *gaussian) Update(sums []float64, p Prior) (Family, []int) { return e.update(sums, p) }

func (e *gaussian) update(sums []float64, p Prior) (next Gaussian, floored []int) {
	next = Gaussian{valid.Clone(e.means), valid.Clone(e.variances)}
	for i, means := range next.Means {
		s := columnSumsAt(sums, i, len(means))
		for d := range means {
			weight, shift, variance := s.column(d)
			if weight < noEvidence {
				continue
			}
			if p.Floors != nil && variance < p.Floors[d] {
				variance, floored = p.Floors[d], append(floored, i)
			}
			means[d], next.Variances[i][d] = means[d]+shift, variance
		}
	}
	return next, slices.Compact(floored)
}

func (*gaussian) LogPrior(Prior) float64 { return 0 }

func (e *gaussian) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	for d, mean := range e.means[state] {
		dst[d] = mean + math.Sqrt(e.variances[state][d])*rng.NormFloat64()
	}
}

func (e *gaussian) Moments(state int) (mean, variance []float64) {
	return slices.Clone(e.means[state]), slices.Clone(e.variances[state])
}
