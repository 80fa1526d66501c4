package hmm_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// tiny is a model and a sequence small enough to try every path.
type tiny struct {
	model  *hmm.Model
	data   *hmm.Data
	scores table // log densities by step and state
}

// distribution has zeros, and few different values so that paths tie.
func distribution(rng *rand.Rand, n int) []float64 {
	p := make([]float64, n)
	for i := range p {
		p[i] = []float64{0, 1, 1, 2, 1e-200}[rng.IntN(5)]
	}
	p[rng.IntN(n)] = 1
	floats.Scale(1/floats.Sum(p), p)
	return p
}

func newTiny(rng *rand.Rand) tiny {
	n, steps := 1+rng.IntN(4), 1+rng.IntN(6)
	p := hmm.Params{Start: distribution(rng, n)}
	var categorical emit.Categorical
	var gaussian emit.Gaussian
	for range n {
		p.Transitions = append(p.Transitions, distribution(rng, n))
		categorical.Probabilities = append(categorical.Probabilities, distribution(rng, 3))
		gaussian.Means = append(gaussian.Means, []float64{float64(rng.IntN(3))})
		gaussian.Variances = append(gaussian.Variances, []float64{[]float64{1, 1, 0.01}[rng.IntN(3)]})
	}

	var c tiny
	symbols, values, discrete := make([]int32, steps), make([]float64, steps), rng.IntN(2) == 0
	for t := range steps {
		symbols[t], values[t] = rng.Int32N(4)-1, []float64{0, 0.5, 1, 2, -70, 90, math.NaN()}[rng.IntN(7)]
		scores := make([]float64, n)
		for i := range scores {
			if diff, v := values[t]-gaussian.Means[i][0], gaussian.Variances[i][0]; !discrete && !math.IsNaN(diff) {
				scores[i] = -0.5 * (math.Log(2*math.Pi*v) + diff*diff/v)
			} else if discrete && symbols[t] != hmm.Missing {
				scores[i] = math.Log(categorical.Probabilities[i][symbols[t]])
			}
		}
		c.scores = append(c.scores, scores)
	}
	if p.Emission, c.data = gaussian, series(values...); discrete {
		p.Emission, c.data = categorical, must(hmm.Symbols(symbols))
	}
	c.model = must(hmm.New(p))
	return c
}

// paths gives every path through steps [from, to), entered with the given odds, and its score.
func (c tiny) paths(from, to int, odds []float64) (paths [][]int32, scores []float64) {
	if from == to {
		return [][]int32{nil}, []float64{0}
	}
	for state, row := range c.model.Transitions() {
		rests, restScores := c.paths(from+1, to, row)
		for k, rest := range rests {
			paths = append(paths, append([]int32{int32(state)}, rest...))
			scores = append(scores, math.Log(odds[state])+c.scores[from][state]+restScores[k])
		}
	}
	return paths, scores
}

// through gives the log-probability of the first steps, together with each state at step t.
func (c tiny) through(t, steps int) []float64 {
	paths, scores := c.paths(0, steps, c.model.Start())
	sums := slices.Repeat([]float64{math.Inf(-1)}, c.model.States())
	for k, path := range paths {
		sums[path[t]] = floats.LogSumExp([]float64{sums[path[t]], scores[k]})
	}
	return sums
}

func TestAgreesWithEnumeration(t *testing.T) {
	for trial := range trials(400) {
		c := newTiny(rand.New(rand.NewPCG(3, uint64(trial))))
		t.Run(fmt.Sprint(trial), c.check)
	}
}

func (c tiny) check(t *testing.T) {
	m, n, steps := c.model, c.model.States(), len(c.scores)
	const tolerance = 1e-8 // the outliers put scores near 1e6, whose last digit is 1e-10
	paths, scores := c.paths(0, steps, m.Start())
	logLik := floats.LogSumExp(scores)
	within(t, tolerance, "score", must(m.Scores(c.data)), logLik)

	forward, backward, firstImpossible := must(m.Forward(c.data)), must(m.Backward(c.data)), -1
	for step := range steps {
		alphas := c.through(step, step+1)
		within(t, tolerance, "forward", forward[step*n:][:n], alphas...)
		if firstImpossible < 0 && math.IsInf(slices.Max(alphas), -1) {
			firstImpossible = step
		}
		for state, row := range m.Transitions() {
			_, rests := c.paths(step+1, steps, row)
			within(t, tolerance, "backward", backward[step*n+state:][:1], floats.LogSumExp(rests))
		}
	}

	path, decodeErr := m.Decode(c.data)
	posterior, smoothErr := m.Posterior(c.data)
	for _, err := range []error{decodeErr, smoothErr} {
		if place, ok := errors.AsType[*hmm.DataError](err); ok && place.Step != firstImpossible || !ok && firstImpossible >= 0 {
			t.Fatalf("got %v, but the first impossible step is %d", err, firstImpossible)
		}
	}
	if firstImpossible >= 0 {
		return
	}
	found := scores[slices.IndexFunc(paths, func(p []int32) bool { return slices.Equal(p, path.States) })]
	within(t, tolerance, "best path", []float64{path.LogProb, found}, slices.Max(scores), slices.Max(scores))
	for step := range steps {
		want := c.through(step, steps)
		for i := range want {
			want[i] = math.Exp(want[i] - logLik)
		}
		within(t, 1e-9, "posterior", posterior.At(step), want...)
	}
}
