package hmm_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func TestPathSearchesAgreeWithEnumeration(t *testing.T) {
	for trial := range trials(200) {
		c := newTiny(rand.New(rand.NewPCG(4, uint64(trial))))
		paths, scores := c.paths(0, len(c.scores), c.model.Start())
		scoreOf := map[string]float64{}
		for k, path := range paths {
			scoreOf[fmt.Sprint(path)] = scores[k]
		}
		want := slices.DeleteFunc(slices.Sorted(slices.Values(scores)), func(s float64) bool { return math.IsInf(s, -1) })
		slices.Reverse(want)
		best, err := c.model.BestPaths(c.data, 12)
		beam, beamErr := c.model.DecodeBeam(c.data, 1e9)
		if len(want) == 0 {
			if !errors.Is(err, hmm.ErrImpossible) || !errors.Is(beamErr, hmm.ErrImpossible) {
				t.Fatalf("trial %d: got %v and %v", trial, err, beamErr)
			}
			continue
		}
		within(t, 1e-8, "beam", []float64{beam.LogProb, scoreOf[fmt.Sprint(beam.States)]}, want[0], want[0])
		var claimed, actual []float64
		for _, p := range best[0] {
			claimed, actual = append(claimed, p.LogProb), append(actual, scoreOf[fmt.Sprint(p.States)])
			scoreOf[fmt.Sprint(p.States)] = math.NaN() // no path may come twice
		}
		within(t, 1e-8, "best paths", slices.Concat(claimed, actual), slices.Repeat(want[:min(12, len(want))], 2)...)
	}
}

func TestSampledPathsFollowThePosterior(t *testing.T) {
	const draws = 20_000
	c := tiny{model: modelW(), scores: table{{math.Log(0.8), math.Log(0.3)}, {math.Log(0.2), math.Log(0.7)}, {0, 0}}}
	paths, scores := c.paths(0, 3, c.model.Start())
	shares := map[string]float64{}
	for _, path := range must(c.model.SamplePaths(letters("bb", "ab."), draws, 1)) {
		shares[fmt.Sprint(path[2:])] += 1.0 / draws
	}
	for k, path := range paths {
		within(t, 0.012, fmt.Sprint(path), []float64{shares[fmt.Sprint(path)]}, math.Exp(scores[k]-floats.LogSumExp(scores)))
	}
}

func TestNarrowBeamSaysWhatItDropped(t *testing.T) {
	m := discrete([]float64{0.5, 0.5}, table{{1, 0}, {0, 1}}, table{{1, 0}, {0.1, 0.9}})
	if _, err := m.DecodeBeam(letters("aaab"), 3); !errors.Is(err, hmm.ErrPruned) {
		t.Errorf("got %v", err)
	}
}

func TestDecoderSettlesAsItGoes(t *testing.T) {
	m := fourStates(fourLevels)
	for _, delay := range []int{0, 1, 2, 7} {
		sampler, decoder := m.NewSampler(1), must(m.NewDecoder(hmm.Search{Delay: delay}))
		var values []float64
		var states []int32
		for len(values) < 3000 {
			_, _, x := sampler.Next()
			values, states = append(values, x...), append(states, must(decoder.Update(x...))...)
			if held := len(values) - len(states); held > 80 || delay > 0 && held > delay {
				t.Fatalf("delay %d: %d rows are held", delay, held)
			}
		}
		rest, best := must(decoder.Finish()), must(m.Decode(series(values...)))
		states = append(states, rest.States...)
		if delay == 0 && !slices.Equal(states, best.States) {
			t.Error("the path is not the best one")
		}
		// Forced or not, the states must be one path with the score that is claimed.
		score := math.Log(0.25)
		for row, state := range states {
			if score -= (math.Pow(values[row]-float64(state), 2) + math.Log(2*math.Pi)) / 2; row > 0 {
				score += math.Log(m.Transitions()[states[row-1]][state])
			}
		}
		within(t, 1e-8, "score", []float64{rest.LogProb}, score)
	}
}

func TestSmootherIsThePosteriorOfTheRowsSoFar(t *testing.T) {
	const text = "abb.baabbbab"
	m := modelW()
	for _, lag := range []int{0, 1, 4, 20} {
		s := must(m.NewSmoother(lag))
		for range 2 { // Finish readies it for another sequence
			for row, letter := range text {
				got, want := must(s.UpdateSymbol(max(letter-'a', hmm.Missing))), []float64(nil)
				if row >= lag {
					want = must(m.Posterior(letters(text[:row+1]))).At(row - lag)
				}
				within(t, 1e-12, "lagged", got, want...)
			}
			within(t, 1e-12, "rest", must(s.Finish()), must(m.Posterior(letters(text))).Smoothed[2*max(len(text)-lag, 0):]...)
		}
	}
}

func TestForecastStartsFromTheFilteredDistribution(t *testing.T) {
	f := modelW().NewFilter()
	if err := f.Advance(letters("ab")); err != nil {
		t.Fatal(err)
	}
	p := must(f.Forecast(hmm.Horizon{Steps: 200}))
	a := func(step int) float64 { return p[step].Columns[0].Probabilities[0] }
	within(t, 5.1e-7, "forecast", append(p[0].States, a(0), a(1), a(199)), 0.5325, 0.4675, 0.56625, 0.586375, 0.633333)
}

// opaque hides a family's distribution function, so that forecasts must simulate.
type opaque struct{ emit.Gaussian }

func (o opaque) Compile() (emit.Emission, error) {
	e, err := o.Gaussian.Compile()
	return struct{ emit.Emission }{e}, err
}

func TestForecastIntervals(t *testing.T) {
	ahead := func(family emit.Family) []float64 {
		p := hmm.Params{Start: []float64{1, 0}, Transitions: table{{0.5, 0.5}, {0, 1}}, Emission: family}
		o := must(must(hmm.New(p)).NewFilter().Forecast(hmm.Horizon{Steps: 2, Level: 0.95}))[1].Columns[0]
		return []float64{o.Mean, o.SD, o.Low, o.High}
	}
	// An even mixture of distant parts puts its 2.5% points at their 5% points.
	apart := emit.Gaussian{Means: table{{-20}, {20}}, Variances: table{{1}, {4}}}
	want := []float64{0, math.Sqrt(402.5), -20 - 1.6448536, 20 + 2*1.6448536}
	within(t, 1e-6, "exact", ahead(apart), want...)
	within(t, 0.45, "simulated", ahead(opaque{apart}), want...)
	// For a rate of 100, P(≤ 116) is 0.948 and P(≤ 117) is 0.957.
	within(t, 1e-9, "counts", ahead(emit.Poisson{Rates: table{{1}, {100}}}), 50.5, math.Sqrt(50.5+49.5*49.5), 0, 117)
}

func TestResiduals(t *testing.T) {
	m := fourStates(fourLevels)
	d, _, _ := m.Sample(1, 8000, 2000)
	z := must(m.Residuals(d))
	n := float64(len(z))
	within(t, 0.04, "mean, variance and correlation", []float64{floats.Sum(z) / n, floats.Dot(z, z) / n, floats.Dot(z[1:], z[:len(z)-1]) / n}, 0, 1, 0)

	// The first symbol is a with probability 0.6, so its step has its middle at 0.3.
	z = must(modelW().Residuals(letters("a.")))
	if printed(t, "symbol", z[0], -0.524401); !math.IsNaN(z[1]) {
		t.Errorf("a missing value has residual %v", z[1])
	}
	_, err := m.Residuals(letters(strings.Repeat("a", 3)))
	refused(t, err, "takes numbers")
}
