package hmm_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// stream feeds one sequence to online learning, in batches.
func stream(t *testing.T, init *hmm.Model, memory int, values []float64) *hmm.Result {
	t.Helper()
	o := must(hmm.NewOnline(hmm.Spec{Init: init}, memory))
	learn := o.Learn
	for batch := range slices.Chunk(values, 500) {
		if err := learn(t.Context(), series(batch...)); err != nil {
			t.Fatal(err)
		}
		learn = o.Continue
	}
	return o.Result()
}

// noisy adds noise of variance 1 to a level that depends on the row.
func noisy(rows int, level func(row int) float64) []float64 {
	rng, values := rand.New(rand.NewPCG(7, 8)), make([]float64, rows)
	for row := range values {
		values[row] = level(row) + rng.NormFloat64()
	}
	return values
}

func TestOnlineLearningNearsTheBatchFit(t *testing.T) {
	_, states, _ := levels(table{{0.9, 0.1}, {0.2, 0.8}}, 0, 3).Sample(1, 60_000)
	values := noisy(len(states), func(row int) float64 { return 3 * float64(states[row]) })
	for _, family := range []emit.Family{
		emit.Gaussian{Means: table{{1}, {2}}, Variances: table{{4}, {4}}},
		emit.StudentT{Means: table{{1}, {2}}, Scales: table{{2}, {2}}, Degrees: table{{5}, {5}}},
	} {
		init := must(hmm.New(hmm.Params{Start: []float64{0.5, 0.5}, Transitions: sticky(2, 0.6), Emission: family}))
		m := stream(t, init, 0, values).Model
		_, variance := m.Moments(0)
		within(t, 0.06, family.Type()+" means", meansOf(m), 0, 3)
		within(t, 0.2, family.Type()+" variance", variance, 1) // degrees of freedom settle slowly
		within(t, 0.015, family.Type()+" transitions", slices.Concat(m.Transitions()...), 0.9, 0.1, 0.2, 0.8)
	}
}

func TestOnlineLearningKeepsAStateThroughItsAbsence(t *testing.T) {
	for _, rows := range []int{50_000, 120_000} {
		values := noisy(rows, func(row int) float64 {
			if row >= 10_000 && row < 15_000 {
				return 4
			}
			return 0
		})
		within(t, 0.1, "means", meansOf(stream(t, levels(sticky(2, 0.999), 0.5, 3.5), 0, values).Model), 0, 4)
	}
}

func TestOnlineLearningFollowsADrift(t *testing.T) {
	values := noisy(40_000, func(row int) float64 { return 6*float64(row/20%2) + float64(row)/10_000 })
	within(t, 0.25, "means", meansOf(stream(t, levels(sticky(2, 0.9), 0, 6), 1000, values).Model), 4, 10)
}

func TestOnlineBatchesAreOneSequence(t *testing.T) {
	m, o := modelW(), must(hmm.NewOnline(hmm.Spec{Init: modelW()}, 0))
	refused(t, o.Continue(t.Context(), letters("ab")), "can continue")
	if err := o.Learn(t.Context(), letters("aab")); err != nil || o.Continue(t.Context(), letters("bba")) != nil {
		t.Fatal("a batch was refused")
	}
	within(t, 1e-12, "log-likelihood", must(m.Scores(letters("aabbba"))), o.Result().LogLik)
	if warnings := o.Result().Warnings; len(warnings) != 1 {
		t.Errorf("got %q, want a warning of too few rows", warnings)
	}
}

func TestRefitterUsesThePastAlone(t *testing.T) {
	const every = 100
	spec, values := hmm.Spec{Init: levels(sticky(2, 0.8), 1, 2)}, noisy(450, func(row int) float64 { return 3 * float64(row/15%2) })
	for _, window := range []int{0, 150} {
		r := must(hmm.NewRefitter(spec, every, window))
		m, from := spec.Init, 0
		for row, x := range values {
			if row >= 200 && row%every == 0 { // seven parameters need 140 rows
				if window > 0 {
					from = row - window
				}
				m = must(hmm.Fit(t.Context(), series(values[from:row]...), spec)).Model
			}
			within(t, 1e-9, "belief", must(r.Update(x)), must(m.Posterior(series(values[from:row+1]...))).At(row-from)...)
		}
		within(t, 0, "first refit", []float64{float64(r.FirstRefit())}, 200)
	}
}
