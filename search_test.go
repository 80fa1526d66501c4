package hmm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func TestChooseFindsTheTrueNumberOfStates(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits 70 models")
	}
	for seed := range uint64(10) {
		var means []float64
		for state := range 2 + seed%5 {
			means = append(means, 5*float64(state))
		}
		d, _, _ := levels(sticky(len(means), 0.9), means...).Sample(seed, 400)
		choice := must(hmm.Choose(t.Context(), d, hmm.Spec{States: 2, Seed: seed}, 8, hmm.BIC))
		if got := choice.Best.Model.States(); got != len(means) || len(choice.Candidates) != 7 {
			t.Errorf("seed %d: chose %d states of %d candidates, want %d of 7", seed, got, len(choice.Candidates), len(means))
		}
	}
}

func TestHeldOutScoresEachRowOnce(t *testing.T) {
	skipIfShort(t)
	d := letters("aab", "ab") // a row to a fold
	choice := must(hmm.Choose(t.Context(), d, hmm.Spec{States: 1, Pseudocount: new(1.0)}, 1, hmm.HeldOut))
	within(t, 1e-12, "with one state", []float64{choice.Candidates[0].HeldOut}, 3*math.Log(3.0/6)+2*math.Log(2.0/6))

	d, _, _ = levels(sticky(3, 0.9), 0, 5, 10).Sample(1, 400)
	for _, by := range []hmm.Criterion{hmm.AIC, hmm.HeldOut} {
		if got := must(hmm.Choose(t.Context(), d, hmm.Spec{States: 2, Restarts: 2}, 4, by)).Best.Model.States(); got != 3 {
			t.Errorf("%v chose %d states, want 3", by, got)
		}
	}
}

func TestAccelerationNeverFallsAndArrivesSooner(t *testing.T) {
	d, _, _ := levels(sticky(3, 0.8), 0, 1.5, 3).Sample(4, 1000)
	spec := hmm.Spec{Init: levels(sticky(3, 0.5), 1, 1.5, 2), Pseudocount: new(0.0), Tolerance: new(1e-7), Iterations: 10_000}
	quick := must(hmm.Fit(t.Context(), d, spec))
	spec.Plain = true
	plain := must(hmm.Fit(t.Context(), d, spec))
	within(t, 1e-3, "log-likelihood", []float64{quick.LogLik}, plain.LogLik)
	if !slices.IsSorted(quick.History) || 3*quick.Iterations > plain.Iterations {
		t.Errorf("plain EM took %d updates, and accelerated EM went %v", plain.Iterations, quick.History)
	}
}

func TestResultsDoNotDependOnUnits(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits every continuous family twice")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var values, rescaled []float64
	for row := range 300 {
		x, y := math.Exp(0.3*rng.NormFloat64()+float64(row/30%2)), math.Exp(0.3*rng.NormFloat64()+float64(row/50%2))
		values, rescaled = append(values, x, y), append(rescaled, x*1e-9, y*1e12)
	}
	for _, family := range []emit.Family{
		emit.Gaussian{}, emit.FullGaussian{}, emit.TiedGaussian{}, emit.Mixture{}, emit.StudentT{}, emit.Gamma{}, emit.LogNormal{}, emit.Regression{Covariates: 1},
	} {
		spec := hmm.Spec{States: 3, Emission: family, Restarts: 2, Tolerance: new(1e-7)}
		one, other := must(hmm.Fit(t.Context(), must(hmm.Numbers(values, 2)), spec)), must(hmm.Fit(t.Context(), must(hmm.Numbers(rescaled, 2)), spec))
		within(t, 1e-3, family.Type(), chainOf(other.Model), chainOf(one.Model)...)
	}
}

func TestSpikeIsNotABestFit(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	values := make([]float64, 150)
	for row := range values {
		if values[row] = rng.NormFloat64() + 4*float64(row/25%2); row%30 == 7 {
			values[row] = 0.5
		}
	}
	d := series(values...)
	trap := levels(table{{0.9, 0.05, 0.05}, {0.9, 0.05, 0.05}, {0.05, 0.05, 0.9}}, 0, 0.5, 4).Params()
	trap.Emission.(emit.Gaussian).Variances[1][0] = 1e-6
	spiked := must(hmm.Fit(t.Context(), d, hmm.Spec{Init: must(hmm.New(trap))}))
	if !slices.Equal(spiked.Spikes, []int{1}) || !strings.Contains(spiked.Warnings[0], "try fewer states") {
		t.Fatalf("got spikes %v and warnings %q", spiked.Spikes, spiked.Warnings)
	}
	for seed := range uint64(3) {
		fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 3, Seed: seed}))
		if least := slices.Min(slices.Concat(fit.Model.Emission().(emit.Gaussian).Variances...)); least < 0.01 || fit.LogLik > spiked.LogLik {
			t.Errorf("seed %d: a variance of %v, and a log-likelihood of %v beside the spike's %v", seed, least, fit.LogLik, spiked.LogLik)
		}
	}
}

func TestDuplicateStatesAreNamed(t *testing.T) {
	d, _, _ := levels(sticky(2, 0.9), 0, 5).Sample(1, 500)
	spec := hmm.Spec{Init: levels(sticky(3, 0.8), 0, 5, 5)}
	fit := must(hmm.Fit(t.Context(), d, spec))
	if !slices.Equal(fit.Duplicates, [][2]int{{1, 2}}) || !strings.Contains(fit.Warnings[0], "states 1 and 2 are nearly the same") {
		t.Errorf("got duplicates %v and warnings %q", fit.Duplicates, fit.Warnings)
	}
}

func TestAccelerationKeepsDegreesOfFreedomInRange(t *testing.T) {
	cauchy := emit.StudentT{Means: table{{0}}, Scales: table{{1}}, Degrees: table{{1}}}
	truth := must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: table{{1}}, Emission: cauchy}))
	for seed := range uint64(5) {
		d, _, _ := truth.Sample(seed, 300)
		degrees := func(spec hmm.Spec) []float64 {
			return must(hmm.Fit(t.Context(), d, spec)).Model.Emission().(emit.StudentT).Degrees[0]
		}
		within(t, 1e-9, "from scratch", degrees(hmm.Spec{States: 1, Emission: emit.StudentT{}}), 2.05)
		within(t, 0.25, "from a start outside the range", degrees(hmm.Spec{Init: truth}), 1)
	}
}

func TestStartBelowTheVarianceFloorIsStillTrained(t *testing.T) {
	p := levels(sticky(2, 0.5), 0, 5).Params()
	p.Emission.(emit.Gaussian).Variances[0][0] = 1e-200
	fit := must(hmm.Fit(t.Context(), series(0, 0, 0, 0, 6, 7, 8, 9), hmm.Spec{Init: must(hmm.New(p))}))
	within(t, 1e-9, "means", meansOf(fit.Model), 0, 7.5)
}
