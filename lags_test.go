package hmm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// autoregression has one state, with noise of variance 1.
func autoregression(coefficients ...float64) *hmm.Model {
	return must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: table{{1}}, Emission: emit.Regression{
		Lags: len(coefficients), Intercepts: table{{0}}, Coefficients: []table{{coefficients}}, Variances: table{{1}},
	}}))
}

func TestForecastBridgesMissingValues(t *testing.T) {
	gap := math.NaN()
	for _, c := range []struct {
		coefficients, values []float64
		mean, variance       float64
	}{
		{[]float64{1}, []float64{gap, 3, 50, gap, gap}, 50, 3},
		{[]float64{1}, []float64{3, gap, 50}, 50, 1},
		{[]float64{0, 1}, []float64{1, 20, 50, gap, 50}, 20, 2},
	} {
		for stepped := range len(c.values) + 1 { // so many rows go in one by one, and the rest at once
			m := autoregression(c.coefficients...)
			f, keeper := m.NewFilter(), must(m.NewKeeper())
			for _, x := range c.values[:stepped] {
				must(f.Update(x))
			}
			f = must(keeper.Resume(must(keeper.Save(f))))
			if stepped < len(c.values) {
				must(0, f.Advance(series(c.values[stepped:]...)))
			}
			o := must(f.Forecast(hmm.Horizon{Steps: 1}))[0].Columns[0]
			within(t, 0.1, "mean and variance", []float64{o.Mean, o.SD * o.SD}, c.mean, c.variance)
		}
	}
}

func TestForecastRefusesWhatItCannotKnow(t *testing.T) {
	f := autoregression(1e60).NewFilter()
	must(f.Update(1))
	_, err := f.Forecast(hmm.Horizon{Steps: 9})
	refused(t, err, "at step 3 the values grow past 1e150")
	must(0, f.Advance(series(slices.Repeat([]float64{math.NaN()}, 1001)...)))
	_, err = f.Forecast(hmm.Horizon{Steps: 1})
	refused(t, err, "each of the last 1001 rows lacks a value")

	p := modelW().Params()
	p.Emission = emit.Scores{Columns: []int{0, 1}}
	ahead := must(must(hmm.New(p)).NewFilter().Forecast(hmm.Horizon{Steps: 1}))[0]
	if within(t, 1e-12, "states", ahead.States, 0.6, 0.4); ahead.Columns != nil {
		t.Errorf("scores from outside were forecast as %v", ahead.Columns)
	}
}

func TestFitNeedsARowWithAllItsLags(t *testing.T) {
	d := must(hmm.Numbers([]float64{1, 2, 3, 5, math.NaN(), 4, 7}, 1, 2, 5))
	_, err := hmm.Fit(t.Context(), d, hmm.Spec{States: 1, Emission: emit.Regression{Lags: 2}})
	refused(t, err, "nothing to learn from")
	must(hmm.Fit(t.Context(), d, hmm.Spec{States: 1, Emission: emit.Regression{Lags: 1}}))
}

func TestRegressionOutlivesAWildValue(t *testing.T) {
	d, _, err := autoregression(0.8).Sample(1, 300)
	values := slices.Clone(must(d, err).Values())
	values[100] = 1e12
	fit := func(spec hmm.Spec) emit.Family {
		result := must(hmm.Fit(t.Context(), series(values...), spec))
		if result.Stopped != hmm.Converged {
			t.Errorf("%s stopped: %v", result.Model.Emission().Type(), result.Stopped)
		}
		return result.Model.Emission()
	}
	regression := fit(hmm.Spec{States: 2, Emission: emit.Regression{Lags: 1}, Restarts: 4}).(emit.Regression)
	within(t, 0.1, "regression", regression.Coefficients[0][0], 0.8)

	p := modelW().Params()
	p.Emission = emit.SwitchingMean{Means: []float64{1, 1e12}, Coefficients: []float64{0.1}, Variance: 4}
	switching := fit(hmm.Spec{Init: must(hmm.New(p))}).(emit.SwitchingMean)
	within(t, 0.2, "switching mean", append(switching.Coefficients, switching.Variance), 0.8, 1)
}
