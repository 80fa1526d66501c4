package hmm_test

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/transform"
)

func column(t *testing.T, path, name string) (values []float64) {
	file := must(os.Open(path))
	t.Cleanup(func() { _ = file.Close() })
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		text = must(gzip.NewReader(file))
	}
	rows := must(csv.NewReader(text).ReadAll())
	for _, row := range rows[1:] {
		values = append(values, must(strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)))
	}
	return values
}

func earthquakes(t *testing.T) *hmm.Data {
	return series(numbersIn(string(must(os.ReadFile(testenv.Shared(t, "data/signal/classic/earthquakes.txt")))))...)
}

func marketReturns(t *testing.T) *hmm.Data {
	prices := series(column(t, testenv.Shared(t, "data/signal/markets/sp500.csv.gz"), "Adj Close")...)
	return must(prices.Transformed(transform.Transform{{Change: transform.LogReturn}}))
}

func TestDefaultSearchReachesThePublishedLikelihoods(t *testing.T) {
	skipIfShort(t)
	nile := func(t *testing.T) *hmm.Data { return series(column(t, "examples/nile.csv", "volume")...) }
	for name, c := range map[string]struct {
		data   func(*testing.T) *hmm.Data
		family emit.Family
		states int
		want   float64
	}{
		"Nile":           {nile, emit.Gaussian{}, 2, -629.81},
		"earthquakes, 2": {earthquakes, emit.Poisson{}, 2, -341.88},
		"earthquakes, 3": {earthquakes, emit.Poisson{}, 3, -328.53},
		"earthquakes, 4": {earthquakes, emit.Poisson{}, 4, -326.45},
		"S&P 500":        {marketReturns, emit.Gaussian{}, 3, -6900.8},
	} {
		t.Run(name, func(t *testing.T) {
			d, seeds := c.data(t), uint64(20)
			if testing.Short() {
				seeds = 1
			} else if d.Rows() > 1000 {
				seeds = 5 // bench/search tries all 20
			}
			for seed := range seeds {
				fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: c.states, Emission: c.family, Pseudocount: new(0.0), Seed: seed}))
				if fit.LogLik < c.want || len(fit.Warnings) > 0 {
					t.Errorf("seed %d: got %v, with warnings %q; want %v", seed, fit.LogLik, fit.Warnings, c.want)
				}
			}
		})
	}
}

// The figures are those of Zucchini and MacDonald's routine.
func TestStationaryStartReachesThePublishedLikelihoods(t *testing.T) {
	for states, want := range map[int]float64{2: -342.3183, 3: -329.4603, 4: -327.8316} {
		spec := hmm.Spec{States: states, Emission: emit.Poisson{}, Pseudocount: new(0.0), Constraints: hmm.Constraints{Stationary: true}}
		within(t, 5e-4, "log-likelihood", []float64{must(hmm.Fit(t.Context(), earthquakes(t), spec)).LogLik}, want)
	}
}

func TestHamiltonsModelOfGNP(t *testing.T) {
	d := series(column(t, testenv.Shared(t, "data/signal/markets/hamilton_gnp.csv"), "growth")...)
	fit := must(hmm.Fit(t.Context(), d, hmm.Spec{
		States: 2, Emission: emit.SwitchingMean{Lags: 4}, Constraints: hmm.Constraints{Stationary: true}, Pseudocount: new(0.0), Tolerance: new(1e-9),
	}))
	e, a := fit.Model.Emission().(emit.SwitchingMean), fit.Model.Transitions()
	within(t, 2e-5, "figures", slices.Concat([]float64{fit.LogLik, a[0][0], a[1][1], e.Variance}, e.Means, e.Coefficients),
		-181.26339, 0.754673, 0.904085, 0.769005*0.769005, -0.358811, 1.163516, 0.013486, -0.057521, -0.246983, -0.212923)
}
