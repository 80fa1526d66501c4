package hmm_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func TestStateThatIsNeverLeftKeepsItsRow(t *testing.T) {
	m := discrete([]float64{1, 0}, table{{0.5, 0.5}, {0.3, 0.7}}, table{{1, 0}, {0, 1}})
	within(t, 1e-15, "transitions", slices.Concat(oneStep(t, m, letters("aaab")).Model.Transitions()...), 2.0/3, 1.0/3, 0.3, 0.7)
}

func TestStateWithoutDataIsNamed(t *testing.T) {
	m := must(hmm.New(hmm.Params{
		Start: []float64{0.5, 0.5}, Transitions: table{{0.5, 0.5}, {0.5, 0.5}},
		Emission: emit.Gaussian{Means: table{{0}, {1000}}, Variances: table{{1}, {1}}},
	}))
	fit := oneStep(t, m, series(-1, 0, 1, 2))
	g := fit.Model.Emission().(emit.Gaussian)
	within(t, 1e-12, "parameters", slices.Concat(g.Means[0], g.Variances[0], g.Means[1], g.Variances[1]), 0.5, 1.25, 1000, 1)
	printed(t, "log-likelihood", fit.LogLik, -6.122041)
	if !slices.Equal(fit.Unused, []int{1}) || !strings.Contains(fit.Warnings[0], "state 1 is unused") {
		t.Errorf("got unused states %v and warnings %q", fit.Unused, fit.Warnings)
	}
}

func TestMinVarianceRaisesOnlyWhatIsBelowIt(t *testing.T) {
	d := must(hmm.Numbers([]float64{0, -3, 0.2, 3, 0.1, -3, 0.1, 3}, 2))
	fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 1, MinVariance: 0.5}))
	within(t, 1e-12, "variances", fit.Model.Emission().(emit.Gaussian).Variances[0], 0.5, 9)
}

func TestDataWithoutSpreadGetsTheFloor(t *testing.T) {
	line := must(hmm.Numbers([]float64{1, 2, 2, 4, 3, 6}, 2))
	for _, c := range []struct {
		data   *hmm.Data
		family emit.Family
		mean   []float64
	}{
		{line, emit.FullGaussian{}, []float64{2, 4}},
		{series(5, 5, 5, 5), emit.FullGaussian{}, []float64{5}},
		{series(5, 5, 5, 5), emit.Gaussian{}, []float64{5}},
		{series(0, 0, 0, 0), emit.Mixture{}, []float64{0}},
	} {
		fit := must(hmm.Fit(t.Context(), c.data, hmm.Spec{States: 1, Emission: c.family}))
		mean, _ := fit.Model.Moments(0)
		within(t, 1e-12, "mean", mean, c.mean...)
		if fit.Stopped != hmm.Converged || len(fit.Warnings) != 1 || !strings.Contains(fit.Warnings[0], "variance floor") {
			t.Errorf("%T: %v, with warnings %q", c.family, fit.Stopped, fit.Warnings)
		}
		_, err := hmm.Fit(t.Context(), c.data, hmm.Spec{States: 1, Emission: c.family, Plain: true})
		refused(t, err, "collapsed")
	}
	fit := must(hmm.Fit(t.Context(), line, hmm.Spec{States: 1, Emission: emit.FullGaussian{}}))
	within(t, 2e-3, "covariance", slices.Concat(fit.Model.Emission().(emit.FullGaussian).Covariances[0]...), 2.0/3, 4.0/3, 4.0/3, 8.0/3)
}

func TestFloorLeavesTightDistantClustersAlone(t *testing.T) {
	truth := must(hmm.New(hmm.Params{
		Start: []float64{0.5, 0.5}, Transitions: table{{0.9, 0.1}, {0.1, 0.9}},
		Emission: emit.Gaussian{Means: table{{0}, {1e9}}, Variances: table{{1e-6}, {1}}},
	}))
	d, _, _ := truth.Sample(1, 4000)
	v := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2})).Model.Emission().(emit.Gaussian).Variances
	within(t, 0.1, "variances", []float64{v[0][0] * 1e6, v[1][0]}, 1, 1)
}

func TestSequencesArePooledNotJoined(t *testing.T) {
	fit := oneStep(t, modelW(), letters("ab", "ba"))
	p := fit.Model.Emission().(emit.Categorical).Probabilities
	got := slices.Concat(fit.History, fit.Model.Start(), slices.Concat(fit.Model.Transitions()...), p[0][:1], p[1][:1])
	within(t, 5.1e-7, "results", got, -3.249747, -2.808174, 0.535272, 0.464728, 0.819884, 0.180116, 0.265513, 0.734487, 0.580627, 0.401947)
	if fit.Stopped != hmm.IterationLimit {
		t.Errorf("stopped: %v", fit.Stopped)
	}
}

// drifting is a faulty family, whose updates move away from the data.
type drifting struct{ emit.Gaussian }

type driftingEmission struct{ emit.Emission }

func (d drifting) Compile() (emit.Emission, error) {
	e, err := d.Gaussian.Compile()
	return driftingEmission{e}, err
}

func (e driftingEmission) Update([]float64, emit.Prior) (emit.Family, []int) {
	g := e.Family([]int{0}).(emit.Gaussian)
	g.Means[0][0] += 0.01
	return drifting{g}, nil
}

func TestFallIsReportedAndUndone(t *testing.T) {
	family := drifting{emit.Gaussian{Means: table{{0}}, Variances: table{{1}}}}
	m := must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: table{{1}}, Emission: family}))
	fit := must(hmm.Fit(t.Context(), series(-1, 1), hmm.Spec{Init: m}))
	if fit.Stopped != hmm.Fell || fit.LogLik != must(m.Score(series(-1, 1))) || len(fit.Warnings) != 1 {
		t.Errorf("got %+v", fit)
	}
}

func TestForbiddenTransitionsStayForbidden(t *testing.T) {
	m := discrete([]float64{1, 0, 0}, table{{0.5, 0.5, 0}, {0, 0.5, 0.5}, {0, 0, 1}}, table{{0.9, 0.1, 0}, {0.2, 0.8, 0}, {0.9, 0.1, 0}})
	d := letters("aabba")
	fit := oneStep(t, m, d)
	printed(t, "log-likelihood", fit.History[0], -2.849265)
	within(t, 5.1e-7, "transitions", slices.Concat(fit.Model.Transitions()...), 0.484448, 0.515552, 0, 0, 0.559902, 0.440098, 0, 0, 1)

	for _, restarts := range []int{0, 8} {
		fit = must(hmm.Fit(t.Context(), d, hmm.Spec{Init: m, Pseudocount: new(1.0), Restarts: restarts}))
		loaded := must(hmm.Load(strings.NewReader(saved(fit.Model))))
		a, b := loaded.Transitions(), loaded.Emission().(emit.Categorical).Probabilities
		within(t, 0, "zeros", []float64{a[0][2], a[1][0], a[2][0], a[2][1], loaded.Start()[1], b[1][2]}, 0, 0, 0, 0, 0, 0)
	}
}

func TestSameSeedSameModel(t *testing.T) {
	// Enough rows for several tasks, and for the race to run on an excerpt.
	d, _, _ := modelW().Sample(1, append(slices.Repeat([]int{700}, 99), 100_000)...)
	learnt := func(seed uint64, workers int) string {
		return saved(must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2, Restarts: 2, Iterations: 2, Seed: seed, Workers: workers})).Model)
	}
	one := learnt(5, 1)
	if learnt(5, 2) != one || learnt(5, 8) != one {
		t.Error("the model depends on the workers")
	}
	if !slices.ContainsFunc([]uint64{6, 7, 8, 9}, func(seed uint64) bool { return learnt(seed, 1) != one }) { // two may cluster alike
		t.Error("the model does not depend on the seed")
	}
}

func TestStatesComeOutInOrder(t *testing.T) {
	d := series(0, 0.2, -0.2, 10, 10.2, 9.8)
	for seed := range uint64(10) {
		fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2, Seed: seed}))
		got := append(slices.Concat(fit.Model.Emission().(emit.Gaussian).Means...), must(fit.Model.Score(d)))
		within(t, 1e-9, "means and score", got, 0, 10, fit.LogLik)
	}
}

func TestFixedPartsStay(t *testing.T) {
	parts := func(m *hmm.Model) map[hmm.Parts][]float64 {
		return map[hmm.Parts][]float64{
			hmm.Start: m.Start(), hmm.Transitions: slices.Concat(m.Transitions()...),
			hmm.Emission: slices.Concat(m.Emission().(emit.Categorical).Probabilities...),
		}
	}
	for fixed := range hmm.Parts(8) {
		fit := must(hmm.Fit(t.Context(), letters("aabbbab"), hmm.Spec{Init: modelW(), Fix: fixed, Restarts: 2}))
		for part, after := range parts(fit.Model) {
			if slices.Equal(after, parts(modelW())[part]) != (fixed&part != 0) {
				t.Errorf("with %03b fixed, part %03b is %v", fixed, part, after)
			}
		}
	}
}

func TestInformationCriteria(t *testing.T) {
	fit := must(hmm.Fit(t.Context(), letters("aabbcab", "cca"), hmm.Spec{States: 2}))
	const free = 1 + 2 + 4
	within(t, 1e-12, "AIC and BIC", []float64{fit.AIC, fit.BIC}, 2*free-2*fit.LogLik, free*math.Log(10)-2*fit.LogLik)
}

func TestCancellationKeepsTheBestSoFar(t *testing.T) {
	for _, rows := range []int{500, 60_000} { // the larger is raced on an excerpt
		d, _, _ := modelW().Sample(2, rows)
		ctx, cancel := context.WithCancel(t.Context())
		fit, err := hmm.Fit(ctx, d, hmm.Spec{States: 3, Progress: func(p hmm.Progress) {
			if p.Iteration == 3 {
				cancel()
			}
		}})
		if !errors.Is(err, context.Canceled) || fit == nil || fit.Stopped != hmm.Cancelled {
			t.Fatalf("got %+v and %v", fit, err)
		}
		within(t, 1e-7, "log-likelihood", must(fit.Model.Scores(d)), fit.LogLik)
		if fit, err = hmm.Fit(ctx, d, hmm.Spec{States: 3}); fit != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled from the start: got %+v and %v", fit, err)
		}
	}
}

func TestBadSpecIsRefused(t *testing.T) {
	for want, spec := range map[string]hmm.Spec{
		"number of states":           {},
		"more states than":           {States: 4},
		"need an initial model":      {States: 1, Fix: hmm.Start},
		"initial model has 2":        {States: 3, Init: modelW()},
		"initial model has categori": {Emission: emit.Poisson{}, Init: modelW()},
		"not negative":               {States: 1, Pseudocount: new(math.NaN())},
		"no pseudocount":             {States: 1, Plain: true, Pseudocount: new(1.0)},
		"-1 is not a count":          {States: 1, Emission: emit.Poisson{}},
		"columns has 2 names":        {States: 1, Columns: []string{"a", "b"}},
	} {
		_, err := hmm.Fit(t.Context(), series(1, -1, 2), spec)
		refused(t, err, want)
	}
	_, err := hmm.Fit(t.Context(), series(math.NaN()), hmm.Spec{States: 1})
	refused(t, err, "nothing but missing values")
}
