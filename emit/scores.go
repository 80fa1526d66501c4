package emit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// Scores takes each state's log-likelihood from a column of the data, where another model has put it.
// It has nothing to learn. A row with a missing value says nothing.
type Scores struct {
	// Columns gives each state's column, from 0. In training, the default is one each, in order.
	Columns []int `json:"columns"`
	// Linear says that the data holds likelihoods, and not their logarithms.
	Linear bool `json:"linear,omitempty"`
}

// Type implements [Family].
func (Scores) Type() string { return "scores" }

// Input implements [Family].
func (s Scores) Input(columns int) Input {
	if s.Linear {
		return each(NonNegative, columns)
	}
	return each(Real, columns)
}

// Guess implements [Family].
func (s Scores) Guess(h Hint) Family {
	if len(s.Columns) == 0 {
		s.Columns = nums.UpTo(h.Batch.Values.Rows)
	}
	return s
}

// Compile implements [Family].
func (s Scores) Compile() (Emission, error) {
	const mostColumns = 1 << 20
	if len(s.Columns) == 0 {
		return nil, errors.New("columns is missing or empty")
	}
	if i := slices.IndexFunc(s.Columns, func(c int) bool { return c < 0 || c >= mostColumns }); i >= 0 {
		return nil, fmt.Errorf("columns[%d] is %d: columns count from 0", i, s.Columns[i])
	}
	return &scores{slices.Clone(s.Columns), slices.Max(s.Columns) + 1, s.Linear}, nil
}

type scores struct {
	columns []int
	width   int
	linear  bool
}

func (e *scores) Family(states []int) Family {
	s := Scores{Linear: e.linear}
	for _, i := range states {
		s.Columns = append(s.Columns, e.columns[i])
	}
	return s
}

func (e *scores) Size() Size { return Size{States: len(e.columns), Columns: e.width} }

func (e *scores) LogDensities(dst Matrix, b *Batch) {
	for i, c := range e.columns {
		row, x := dst.Row(i), b.Values.Row(c)
		if copy(row, x); e.linear {
			kernel.Log(row)
			for j := range row {
				if x[j] < 1e-300 {
					row[j] = kernel.Logarithm(x[j])
				}
			}
		}
		for _, j := range b.Incomplete {
			row[j] = 0
		}
	}
}

func (*scores) Accumulate([]float64, *Batch, Matrix) {}
func (*scores) LogPrior(Prior) float64               { return 0 }

func (e *scores) Update([]float64, Prior) (Family, []int) {
	return e.Family(nums.UpTo(len(e.columns))), nil
}

// Only the other model knows how its scores are distributed. Sample and Moments stand in for it
// with the log-likelihood ratios of Gaussian states that lie well apart, which have this variance.
const standInVariance = 4

func (e *scores) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	for c := range dst {
		if dst[c] = e.standInMean(state, c) + math.Sqrt(standInVariance)*rng.NormFloat64(); e.linear {
			dst[c] = math.Exp(dst[c])
		}
	}
}

func (e *scores) standInMean(state, column int) float64 {
	if column == e.columns[state] {
		return standInVariance / 2
	}
	return -standInVariance / 2
}

// Moments are those of the logarithms.
func (e *scores) Moments(state int) (mean, variance []float64) {
	for c := range e.width {
		mean, variance = append(mean, e.standInMean(state, c)), append(variance, standInVariance)
	}
	return mean, variance
}
