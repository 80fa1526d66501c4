package emit_test

import (
	"testing"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/hmmtest"
)

type table = [][]float64

func TestConformance(t *testing.T) {
	for name, family := range map[string]emit.Family{
		"categorical": emit.Categorical{
			Symbols:       []string{"a", "<b>", "", "d"},
			Probabilities: table{{0.7, 0.2, 0.1, 0}, {0.1, 0.7, 0.1, 0.1}, {1e-300, 0.1, 0.2, 0.7}},
		},
		"poisson":              emit.Poisson{Rates: table{{2, 9}, {8, 1}, {20, 5}}},
		"poisson, large rates": emit.Poisson{Rates: table{{1000}, {1100}, {1e9}}},
		"gaussian":             emit.Gaussian{Means: table{{-2, 1}, {0, 5}, {3, 0}}, Variances: table{{1, 2}, {0.5, 1}, {2, 0.3}}},
		"gaussian, odd units":  emit.Gaussian{Means: table{{1e5, 1e-9}, {1e5 + 3, 4e-9}}, Variances: table{{1, 1e-18}, {1, 2e-18}}},
		"full gaussian": emit.FullGaussian{
			Means: table{{0, 0, 1}, {3, 1, -1}},
			Covariances: []table{
				{{1, 0.8, 0.1}, {0.8, 2, -0.5}, {0.1, -0.5, 1}},
				{{2, -0.9, 0}, {-0.9, 1, 0.3}, {0, 0.3, 0.5}},
			},
		},
		"mixture": emit.Mixture{
			Weights:   table{{0.3, 0.7}, {0.5, 0.5}},
			Means:     []table{{{-5, 0}, {-1, 3}}, {{2, -3}, {6, 1}}},
			Variances: []table{{{1, 1}, {0.5, 1}}, {{1, 0.5}, {2, 1}}},
		},
		"tied covariance":          emit.TiedGaussian{Means: table{{0, 0}, {3, 1}}, Covariance: table{{1, 0.8}, {0.8, 2}}},
		"spherical":                emit.SphericalGaussian{Means: table{{0, 0}, {3, 1}}, Variances: []float64{1, 2.5}},
		"student t":                emit.StudentT{Means: table{{-2, 1e5}, {3, 1e5 + 1}}, Scales: table{{1, 2}, {0.5, 1}}, Degrees: table{{5, 30}, {8, 6}}},
		"bernoulli":                emit.Bernoulli{Probabilities: table{{0.1, 0.8, 0.3}, {0.85, 0.2, 0.6}}},
		"negative binomial":        emit.NegativeBinomial{Means: table{{2, 250}, {15, 40}}, Sizes: table{{1.5, 8}, {6, 3}}},
		"negative binomial, large": emit.NegativeBinomial{Means: table{{1e4}, {1e7}}, Sizes: table{{3}, {200}}},
		"gamma":                    emit.Gamma{Shapes: table{{0.7, 400}, {9, 3}}, Scales: table{{1, 1e-9}, {0.8, 1e-7}}},
		"log-normal":               emit.LogNormal{Means: table{{0, 20}, {2, 19}}, Variances: table{{0.3, 0.01}, {0.1, 0.2}}},
		"autoregression": emit.Regression{
			Lags: 2, Centres: []float64{0.1}, Intercepts: table{{-1}, {3}}, Coefficients: []table{{{0.6, -0.1}}, {{-0.4, 0.2}}}, Variances: table{{0.5}, {1.5}},
		},
		"regression": emit.Regression{
			Lags: 1, Covariates: 1, SharedCoefficients: true, Centres: []float64{1.3, 1, 0}, Intercepts: table{{-1, 0}, {3, 1}}, Variances: table{{0.5, 1}, {1.5, 1}},
			Coefficients: []table{{{0.3, -0.1, 1}, {0.2, 0.2, -2}}, {{0.3, -0.1, 1}, {0.2, 0.2, -2}}},
		},
		"regression, one variance": emit.Regression{
			Covariates: 2, SharedVariances: true, Intercepts: table{{-1}, {1}}, Coefficients: []table{{{2, 0}}, {{-1, 1}}}, Variances: table{{0.5}, {0.5}},
		},
		"switching mean": emit.SwitchingMean{Means: []float64{1e5 - 2, 1e5 + 2}, Coefficients: []float64{0.5, -0.3}, Variance: 0.8},
		"scores":         emit.Scores{Columns: []int{0, 1, 2}},
		"linear scores":  emit.Scores{Columns: []int{0, 1}, Linear: true},
		"per column": emit.Columns(
			emit.Gaussian{Means: table{{0}, {3}}, Variances: table{{1}, {2}}},
			emit.Categorical{Symbols: []string{"a", "b", "c"}, Probabilities: table{{0.7, 0.2, 0.1}, {0.1, 0.3, 0.6}}},
			emit.Poisson{Rates: table{{2}, {6}}},
			emit.Gamma{Shapes: table{{2}, {5}}, Scales: table{{1}, {1}}},
		),
		"tied": emit.Tied{Groups: []int{0, 0, 1, 1}, Shared: emit.Typed{Family: emit.Poisson{Rates: table{{2}, {12}}}}},
		// The rows lie far apart, or a spare state of one group could mimic the rare symbols of the other.
		"tied symbols": emit.Tied{Groups: []int{0, 0, 1, 1}, Shared: emit.Typed{Family: emit.Categorical{Probabilities: table{{0.88, 0.1, 0.02}, {0.02, 0.3, 0.68}}}}},
	} {
		t.Run(name, func(t *testing.T) { hmmtest.Run(t, family) })
	}
}
