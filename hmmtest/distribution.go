package hmmtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/emit"
)

// samplesFollowTheCDF is a Kolmogorov-Smirnov test of each state and column.
func (s *suite) samplesFollowTheCDF(t *testing.T) {
	e, cumulative := s.emission.(emit.Cumulative)
	if !cumulative {
		t.Skip("the emission has no CDF")
	}
	const draws = 1000
	rng, context := rand.New(rand.NewPCG(1, 2)), s.draw(15, 1+s.input.Lags)
	row, past := context[:s.columns], context[s.columns:]
	for state := range s.histories() {
		for c := range s.columns - s.input.Covariates {
			cdf := func(x float64) float64 {
				row[c] = x
				return e.CDF(state, c, row, past)
			}
			near(t, "the CDF at -Inf", cdf(math.Inf(-1)), 0)
			near(t, "the CDF at +Inf", cdf(math.Inf(1)), 1)
			if p := cdf(math.NaN()); !math.IsNaN(p) {
				t.Errorf("the CDF of a missing value is %v, want NaN", p)
			}
			levels := make([]float64, draws)
			for k := range levels {
				e.Sample(row, past, state, rng)
				x := row[c]
				if levels[k] = cdf(x); s.input.Columns[c].Discrete() { // spread each step evenly
					levels[k] -= rng.Float64() * (levels[k] - cdf(x-1))
				}
			}
			slices.Sort(levels)
			for k, level := range levels {
				if !(math.Abs(level-float64(k)/draws) < 2.5/math.Sqrt(draws)) { // by chance once in 100,000
					t.Errorf("state %d, column %d: a share of %v of the samples has a CDF below %v", state, c, float64(k)/draws, level)
					break
				}
			}
		}
	}
}
