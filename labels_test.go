package hmm_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func symbolTable(m *hmm.Model) []float64 {
	return slices.Concat(m.Emission().(emit.Categorical).Probabilities...)
}

func chainOf(m *hmm.Model) []float64 { return append(m.Start(), slices.Concat(m.Transitions()...)...) }

func meansOf(m *hmm.Model) (means []float64) {
	for state := range m.States() {
		mean, _ := m.Moments(state)
		means = append(means, mean[0])
	}
	return means
}

// levels is a model of Gaussians of variance 1, which starts anywhere.
func levels(transitions table, means ...float64) *hmm.Model {
	return must(hmm.New(hmm.Params{
		Start: slices.Repeat([]float64{1 / float64(len(means))}, len(means)), Transitions: transitions,
		Emission: emit.Gaussian{Means: slices.Collect(slices.Chunk(means, 1)), Variances: slices.Repeat(table{{1}}, len(means))},
	}))
}

func sticky(states int, stay float64) (rows table) {
	for state := range states {
		rows = append(rows, slices.Repeat([]float64{(1 - stay) / float64(states-1)}, states))
		rows[state][state] = stay
	}
	return rows
}

func TestLabelsAreCounted(t *testing.T) {
	spec := hmm.Spec{Labels: []int32{0, 0, 1, 1, 1, 0, 1}, StateNames: []string{"x", "y"}, Plain: true}
	m := must(hmm.Fit(t.Context(), letters("aabb", "bba"), spec)).Model
	within(t, 1e-15, "chain", chainOf(m), 0.5, 0.5, 1.0/3, 2.0/3, 0.5, 0.5)
	within(t, 1e-15, "symbols", symbolTable(m), 2.0/3, 1.0/3, 0.25, 0.75)

	m = must(hmm.Fit(t.Context(), series(1, 3, 10, 20, 30, 2, 20), spec)).Model
	g := m.Emission().(emit.Gaussian)
	within(t, 1e-12, "Gaussians", slices.Concat(append(g.Means, g.Variances...)...), 2, 20, 2.0/3, 50)
}

func TestPartlyLabelledStepAgreesWithEnumeration(t *testing.T) {
	m, symbols, labels := modelW(), []int{0, 1, 1, 0, 1}, []int32{hmm.Missing, 1, hmm.Missing, hmm.Missing, 0}
	emits := m.Emission().(emit.Categorical).Probabilities
	c := tiny{model: m}
	for step, symbol := range symbols {
		c.scores = append(c.scores, []float64{math.Log(emits[0][symbol]), math.Log(emits[1][symbol])})
		if labels[step] != hmm.Missing {
			c.scores[step][1-labels[step]] = math.Inf(-1)
		}
	}
	counts := slices.Collect(slices.Chunk(make([]float64, 10), 2)) // of the start, then the transitions, then the symbols
	paths, scores := c.paths(0, len(symbols), m.Start())
	for k, path := range paths {
		row := int32(0)
		for step, state := range path {
			counts[row][state] += math.Exp(scores[k])
			counts[3+state][symbols[step]] += math.Exp(scores[k])
			row = 1 + state
		}
	}
	fit := must(hmm.Fit(t.Context(), letters("abbab"), hmm.Spec{Init: m, Labels: labels, Plain: true, Iterations: 1}))
	within(t, 1e-12, "log-likelihood with the labels", fit.History[:1], math.Log(counts[0][0]+counts[0][1]))
	var want []float64
	for _, row := range counts {
		want = append(want, row[0]/(row[0]+row[1]), row[1]/(row[0]+row[1]))
	}
	within(t, 1e-12, "parameters", append(chainOf(fit.Model), symbolTable(fit.Model)...), want...)
}

func TestFewLabelsPlaceTheStates(t *testing.T) {
	d, states, _ := levels(sticky(3, 0.9), 8, 0, 4).Sample(1, 2000)
	labels := slices.Repeat([]int32{hmm.Missing}, len(states))
	for row := 0; row < len(states); row += 100 {
		if states[row] < 2 { // the third state is never named
			labels[row] = states[row]
		}
	}
	fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 3, Labels: labels, StateNames: []string{"high", "low"}}))
	within(t, 0.15, "means", meansOf(fit.Model), 8, 0, 4)
	if names := fit.Model.StateNames(); !slices.Equal(names, []string{"high", "low", "2"}) {
		t.Errorf("got names %q", names)
	}
}

func TestBadLabelsAreRefused(t *testing.T) {
	for want, spec := range map[string]hmm.Spec{
		"2 labels for 3 rows":     {Labels: []int32{0, 1}},
		"label 2 is not one of":   {States: 2, Labels: []int32{0, 1, 2}},
		"state 0 never follows 1": {Labels: []int32{0, 1, 0}, Constraints: hmm.Constraints{Topology: hmm.LeftToRight}},
		"no sequence ends in":     {Labels: []int32{0, 1, 0}, Constraints: hmm.Constraints{Last: []int{-1}}},
	} {
		_, err := hmm.Fit(t.Context(), letters("aba"), spec)
		refused(t, err, want)
	}
}

func TestViterbiTrainingEndsAtTheCountsOfItsOwnPath(t *testing.T) {
	d, _, _ := levels(sticky(3, 0.9), 0, 3, 6).Sample(2, 600, 400)
	m := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 3, Viterbi: true})).Model
	counted := must(hmm.Fit(t.Context(), d, hmm.Spec{Labels: must(m.Decode(d)).States})).Model
	within(t, 1e-9, "parameters", append(chainOf(m), meansOf(m)...), append(chainOf(counted), meansOf(counted)...)...)
	within(t, 0.2, "means", meansOf(m), 0, 3, 6)
}

func TestUnseenSymbolIsSmoothed(t *testing.T) {
	learn := func(spec hmm.Spec) *hmm.Model {
		spec.States, spec.Emission = 1, emit.Categorical{Symbols: []string{"a", "b", "c"}}
		return must(hmm.Fit(t.Context(), letters("aab"), spec)).Model
	}
	m := learn(hmm.Spec{Pseudocount: new(1.0)})
	within(t, 1e-15, "with a pseudocount", symbolTable(m), 1.0/2, 1.0/3, 1.0/6)
	printed(t, "its score", must(m.Score(letters("c"))), -1.791759)
	within(t, 0, "with none", must(learn(hmm.Spec{Pseudocount: new(0.0)}).Scores(letters("c"))), math.Inf(-1))
	_, err := m.Score(letters("aad"))
	refused(t, err, "symbol 3 is unknown")
	if place, ok := errors.AsType[*hmm.DataError](err); !ok || place.Step != 2 {
		t.Errorf("got %#v, want the third observation", err)
	}

	within(t, 1e-15, "with a floor", symbolTable(learn(hmm.Spec{Pseudocount: new(0.0), MinProbability: 0.1})), 0.6, 0.3, 0.1)
	within(t, 1e-15, "by Good-Turing, the share of those seen once", symbolTable(learn(hmm.Spec{GoodTuring: true}))[2:], 1.0/3)
}
