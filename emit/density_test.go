package emit_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/emit"
)

func logDensity(t *testing.T, family emit.Family, x ...float64) float64 {
	t.Helper()
	e, err := family.Compile()
	if err != nil {
		t.Fatal(err)
	}
	b, scores := &emit.Batch{Values: emit.NewMatrix(len(x), 8)}, emit.NewMatrix(e.Size().States, 8)
	for d := range x {
		copy(b.Values.Row(d), slices.Repeat(x[d:d+1], 8))
	}
	b.FindIncomplete()
	e.LogDensities(scores, b)
	return scores.Row(0)[0]
}

func TestDensitiesAgreeWithIndependentValues(t *testing.T) {
	nan := math.NaN()
	normal := func(x, mean, variance float64) float64 {
		return distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.LogProb(x)
	}
	poisson := func(rate float64) emit.Family { return emit.Poisson{Rates: table{{rate}}} }
	full := emit.FullGaussian{Means: table{{1, 2, 3}}, Covariances: []table{{{1, 0.8, 0.1}, {0.8, 2, -0.5}, {0.1, -0.5, 1}}}}
	lastTwo, _ := distmv.NewNormal([]float64{2, 3}, mat.NewSymDense(2, []float64{2, -0.5, -0.5, 1}), nil)
	mixture := emit.Mixture{Weights: table{{0.25, 0.75}}, Means: []table{{{0, 9}, {2, 9}}}, Variances: []table{{{1, 1}, {4, 1}}}}
	for name, c := range map[string]struct {
		family emit.Family
		x      []float64
		want   float64
	}{
		"a density above 1":       {emit.Gaussian{Means: table{{0}}, Variances: table{{1e-4}}}, []float64{0}, normal(0, 0, 1e-4)},
		"a mean of 1e9":           {emit.Gaussian{Means: table{{1e9}}, Variances: table{{0.01}}}, []float64{1e9 + 0.25}, normal(0.25, 0, 0.01)},
		"the same, full":          {emit.FullGaussian{Means: table{{1e9}}, Covariances: []table{{{0.01}}}}, []float64{1e9 + 0.25}, normal(0.25, 0, 0.01)},
		"full, partly missing":    {full, []float64{nan, 0.5, 4}, lastTwo.LogProb([]float64{0.5, 4})},
		"mixture, partly missing": {mixture, []float64{1, nan}, math.Log(0.25*math.Exp(normal(1, 0, 1)) + 0.75*math.Exp(normal(1, 2, 4)))},
		"mixture, far away":       {mixture, []float64{1000, 9}, math.Log(0.75) + normal(1000, 2, 4) + normal(0, 0, 1)},
		"a small count":           {poisson(3), []float64{5}, distuv.Poisson{Lambda: 3}.LogProb(5)},
		"a large count":           {poisson(1500), []float64{1400}, distuv.Poisson{Lambda: 1500}.LogProb(1400)},
		"a large outlier":         {poisson(2), []float64{5000}, distuv.Poisson{Lambda: 2}.LogProb(5000)},
		"a huge count":            {poisson(1e14), []float64{1e14}, normal(0, 0, 1e14)}, // the normal limit
		"a rate of zero":          {poisson(0), []float64{0}, 0},
		"tied covariance":         {emit.TiedGaussian{Means: table{{2, 3}}, Covariance: table{{2, -0.5}, {-0.5, 1}}}, []float64{0.5, 4}, lastTwo.LogProb([]float64{0.5, 4})},
		"spherical":               {emit.SphericalGaussian{Means: table{{2, 3}}, Variances: []float64{4}}, []float64{0, 1}, normal(0, 2, 4) + normal(1, 3, 4)},
		"student t":               {emit.StudentT{Means: table{{1}}, Scales: table{{2}}, Degrees: table{{3.5}}}, []float64{-40}, distuv.StudentsT{Mu: 1, Sigma: 2, Nu: 3.5}.LogProb(-40)},
		"bernoulli":               {emit.Bernoulli{Probabilities: table{{0.2, 0.3, 1}}}, []float64{1, 0, 1}, math.Log(0.2 * 0.7)},
		"negative binomial":       {emit.NegativeBinomial{Means: table{{6}}, Sizes: table{{2}}}, []float64{3}, math.Log(4 * 0.25 * 0.25 * 0.75 * 0.75 * 0.75)},
		"gamma":                   {emit.Gamma{Shapes: table{{2.5}}, Scales: table{{4}}}, []float64{3}, distuv.Gamma{Alpha: 2.5, Beta: 0.25}.LogProb(3)},
		"log-normal":              {emit.LogNormal{Means: table{{1}}, Variances: table{{4}}}, []float64{3}, distuv.LogNormal{Mu: 1, Sigma: 2}.LogProb(3)},
		"regression":              {emit.Regression{Covariates: 1, Intercepts: table{{1}}, Coefficients: []table{{{2}}}, Variances: table{{3}}}, []float64{5, 4}, normal(5, 9, 3)},
		"scores":                  {emit.Scores{Columns: []int{1, 0}, Linear: true}, []float64{0.2, 0.7}, math.Log(0.7)},
		"per column":              {emit.Columns(poisson(3), emit.Categorical{Probabilities: table{{0.4, 0.6}}}), []float64{0, 1}, math.Log(0.6) - 3},
		"an impossible count":     {poisson(0), []float64{2000}, math.Inf(-1)},
	} {
		if got := logDensity(t, c.family, c.x...); got != c.want && !(math.Abs(got-c.want) < 1e-11*math.Max(1, math.Abs(got))) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
