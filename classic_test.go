package hmm_test

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/testenv"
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
	prices := column(t, testenv.Shared(t, "data/signal/markets/sp500.csv.gz"), "Adj Close")
	var returns []float64
	for i, price := range prices[1:] {
		returns = append(returns, 100*math.Log(price/prices[i]))
	}
	return series(returns...)
}

func TestDefaultSearchReachesThePublishedLikelihoods(t *testing.T) {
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
		"S&P 500":        {marketReturns, emit.Gaussian{}, 3, -6900.8},
	} {
		t.Run(name, func(t *testing.T) {
			d, seeds := c.data(t), uint64(20)
			if testing.Short() {
				seeds = 1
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
