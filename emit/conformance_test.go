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
	} {
		t.Run(name, func(t *testing.T) { hmmtest.Run(t, family) })
	}
}
