package hmm_test

import (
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

// everyPath lists all paths of so many steps.
func everyPath(states, steps int) [][]int32 {
	paths := [][]int32{nil}
	for range steps {
		var longer [][]int32
		for _, path := range paths {
			for state := range int32(states) {
				longer = append(longer, append(slices.Clone(path), state))
			}
		}
		paths = longer
	}
	return paths
}

// agreesWithPaths compares inference with a sum over every path, given the probability of each.
func agreesWithPaths(t *testing.T, m *hmm.Model, d *hmm.Data, probability func(path []int32) float64) {
	t.Helper()
	n, sum, best := m.States(), 0.0, 0.0
	smoothed := make([]float64, d.Rows()*n)
	for _, path := range everyPath(n, d.Rows()) {
		p := probability(path)
		sum, best = sum+p, max(best, p)
		for step, state := range path {
			smoothed[step*n+int(state)] += p
		}
	}
	if within(t, 1e-9, "score", must(m.Scores(d)), math.Log(sum)); sum == 0 {
		return
	}
	floats.Scale(1/sum, smoothed)
	within(t, 1e-9, "posterior", must(m.Posterior(d)).Smoothed, smoothed...)
	path := must(m.Decode(d))
	within(t, 1e-9, "best path", []float64{path.LogProb, math.Log(probability(path.States))}, math.Log(best), math.Log(best))
	if text := saved(m); saved(must(hmm.Load(strings.NewReader(text)))) != text {
		t.Errorf("the model changes when it is loaded:\n%s", text)
	}
	within(t, 1e-9, "score after sorting", must(m.Sorted().Scores(d)), math.Log(sum))
}

func shares(rng *rand.Rand, n int) []float64 {
	p := make([]float64, n)
	for i := range p {
		p[i] = float64(rng.IntN(4))
	}
	p[rng.IntN(n)]++
	floats.Scale(1/floats.Sum(p), p)
	return p
}

func randomDiscrete(rng *rand.Rand, n int) (hmm.Params, table) {
	p, emitted := hmm.Params{Start: shares(rng, n)}, table{}
	for range n {
		p.Transitions, emitted = append(p.Transitions, shares(rng, n)), append(emitted, shares(rng, 2))
	}
	p.Emission = emit.Categorical{Probabilities: emitted}
	return p, emitted
}

func TestDurationsAgreeWithEnumeration(t *testing.T) {
	for trial := range 150 {
		rng := rand.New(rand.NewPCG(5, uint64(trial)))
		n, symbols := 2+rng.IntN(2), make([]int32, 1+rng.IntN(7))
		p, emitted := randomDiscrete(rng, n)
		for state, row := range p.Transitions {
			if p.Durations = append(p.Durations, []float64{1}); row[state] < 1 {
				p.Durations[state] = shares(rng, 1+rng.IntN(4))
			}
		}
		for step := range symbols {
			symbols[step] = rng.Int32N(2)
		}
		// atLeast is the probability that a stay lasts so many steps or more.
		atLeast := func(state int32, steps int) float64 {
			listed := p.Durations[state]
			if steps <= len(listed) {
				return floats.Sum(listed[steps-1:])
			}
			return listed[len(listed)-1] * math.Pow(p.Transitions[state][state], float64(steps-len(listed)))
		}
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			agreesWithPaths(t, must(hmm.New(p)), must(hmm.Symbols(symbols)), func(path []int32) float64 {
				product, length := p.Start[path[0]], 0
				for step, state := range path {
					product, length = product*emitted[state][symbols[step]], length+1
					if row := p.Transitions[state]; step == len(path)-1 {
						product *= atLeast(state, length)
					} else if next := path[step+1]; next != state {
						product, length = product*(atLeast(state, length)-atLeast(state, length+1))*row[next]/max(1-row[state], 1e-300), 0
					}
				}
				return product
			})
		})
	}
}

func TestDriversAgreeWithEnumeration(t *testing.T) {
	for trial := range 200 {
		rng := rand.New(rand.NewPCG(6, uint64(trial)))
		n, steps, given := 2+rng.IntN(2), 1+rng.IntN(6), trial%2 == 0
		p, emitted := randomDiscrete(rng, n)
		count := n * n
		if p.Drivers = (&hmm.Drivers{Given: given}); !given {
			count, p.Drivers.Means, p.Drivers.Scales = 2, []float64{1, -3}, []float64{2, 0.5}
			for from := range n {
				p.Drivers.Effects = append(p.Drivers.Effects, nil)
				for range n {
					p.Drivers.Effects[from] = append(p.Drivers.Effects[from], []float64{rng.NormFloat64(), 0.2 * rng.NormFloat64()})
				}
			}
		}
		var rows table
		for range steps {
			row := []float64{float64(rng.IntN(2))}
			for range count {
				row = append(row, []float64{0, 0.3, 1, 2.5, 1, 0.7, math.NaN()}[rng.IntN(7)])
			}
			rows = append(rows, row)
		}
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			agreesWithPaths(t, must(hmm.New(p)), must(hmm.Numbers(slices.Concat(rows...), 1+count)), func(path []int32) float64 {
				product := p.Start[path[0]]
				for step, state := range path {
					if product *= emitted[state][int(rows[step][0])]; step > 0 {
						product *= drivenMoves(p, int(path[step-1]), rows[step-1][1:])[state]
					}
				}
				return product
			})
		})
	}
}

func drivenMoves(p hmm.Params, from int, drivers []float64) []float64 {
	odds, d := slices.Clone(p.Transitions[from]), p.Drivers
	for to := range odds {
		if given := drivers[min(from*len(odds), len(drivers)):]; d.Given && odds[to] > 0 && !floats.HasNaN(given[:len(odds)]) {
			odds[to] = given[to]
		}
		for k := range d.Means {
			if !math.IsNaN(drivers[k]) {
				odds[to] *= math.Exp(d.Effects[from][to][k] * (drivers[k] - d.Means[k]) / d.Scales[k])
			}
		}
	}
	floats.Scale(1/max(floats.Sum(odds), 1e-300), odds)
	return odds
}

func twoLevels() emit.Gaussian {
	return emit.Gaussian{Means: table{{0}, {2}}, Variances: table{{1}, {1}}}
}

func rises(t *testing.T, fit *hmm.Result) {
	t.Helper()
	if fit.Stopped != hmm.Converged || len(fit.Warnings) > 0 {
		t.Errorf("training ended as %q, with warnings %q", fit.Stopped, fit.Warnings)
	}
}

func TestDurationsAreLearnt(t *testing.T) {
	skipIfShort(t)
	truth := must(hmm.New(hmm.Params{
		Start: []float64{1, 0}, Transitions: table{{0, 1}, {1, 0}}, Emission: twoLevels(),
		Durations: table{{0, 0, 0.02, 0.08, 0.2, 0.4, 0.2, 0.08, 0.02}, {0.1, 0.3, 0.4, 0.2}},
	}))
	within(t, 1e-12, "dwell", truth.Dwell(), 6, 2.7)
	within(t, 1e-9, "stationary", truth.Stationary(), 6/8.7, 2.7/8.7)
	d, _, err := truth.Sample(1, 3000, 3000)
	ordinary := must(hmm.Fit(t.Context(), must(d, err), hmm.Spec{States: 2, Restarts: 2}))
	for _, plain := range []bool{false, true} {
		fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2, Durations: 12, Restarts: 2, Plain: plain, Tolerance: new(0.01)}))
		rises(t, fit)
		within(t, 0.15, "dwell", fit.Model.Dwell(), truth.Dwell()...)
		within(t, 0.08, "durations", fit.Model.Durations()[0][:9], truth.Durations()[0]...)
		if fit.BIC > ordinary.BIC-100 || fit.LogLik < must(truth.Score(d))-10 {
			t.Errorf("the BIC is %v, and %v without durations", fit.BIC, ordinary.BIC)
		}
		if long := must(fit.Model.Score(series(make([]float64, 500)...))); !plain && long < -1500 {
			t.Errorf("a stay longer than any seen scores %v", long)
		}
	}
}

func TestDriversAreLearntInAnyUnits(t *testing.T) {
	skipIfShort(t)
	truth := must(hmm.New(hmm.Params{
		Start: []float64{1, 0}, Transitions: table{{0.9, 0.1}, {0.2, 0.8}}, Emission: twoLevels(),
		Drivers: &hmm.Drivers{Effects: [][][]float64{{{0, 0}, {1.5, 0}}, {{-1, 0}, {0, 0}}}},
	}))
	var logLiks []float64
	for _, unit := range []float64{1, 1e6} {
		sampler, rng := truth.NewSampler(2), rand.New(rand.NewPCG(1, 1))
		var values []float64
		for range 10_000 {
			_, _, row := sampler.Next(rng.NormFloat64(), rng.NormFloat64())
			values = append(values, row[0], (row[1]+1000)*unit, row[2])
		}
		d := must(hmm.Numbers(values, 3))
		fit := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2, Drivers: 2, Restarts: 2}))
		rises(t, fit)
		within(t, 0.2, "effects", slices.Concat(slices.Concat(fit.Model.Drivers().Effects...)...), 0, 0, 1.5, 0, -1, 0, 0, 0)
		within(t, 0.03, "transitions", slices.Concat(fit.Model.Transitions()...), 0.9, 0.1, 0.2, 0.8)
		residuals := slices.DeleteFunc(must(fit.Model.Residuals(d)), math.IsNaN)
		within(t, 0.03, "residuals", []float64{floats.Sum(residuals) / 1e4, floats.Dot(residuals, residuals) / 1e4}, 0, 1)
		logLiks = append(logLiks, fit.LogLik)
	}
	within(t, 1e-3, "log-likelihood", logLiks[:1], logLiks[1])
}

// With known states, training is logistic regression, whose answer for one binary driver is to count.
func TestDriversOfLabelledSymbolsAreCounted(t *testing.T) {
	var values []float64
	var labels []int32
	var lengths []int
	for driver, leaving := range []int{2, 7} {
		for i := range 10 {
			next := int32(0)
			if i < leaving {
				next = 1
			}
			values, labels, lengths = append(values, 0, float64(driver), float64(next), 0), append(labels, 0, next), append(lengths, 2)
		}
	}
	spec := hmm.Spec{Emission: emit.Categorical{}, Labels: labels, Drivers: 1, Pseudocount: new(0.0), Tolerance: new(1e-12)}
	m := must(hmm.Fit(t.Context(), must(hmm.Numbers(values, 2, lengths...)), spec)).Model
	for driver, want := range []float64{0.2, 0.7} {
		f := m.NewFilter()
		must(f.Update(0, float64(driver)))
		ahead := must(f.Forecast(hmm.Horizon{Steps: 1, Covariates: []float64{0}}))[0]
		within(t, 1e-6, "forecast", ahead.States, 1-want, want)
		within(t, 0.02, "forecast symbols", ahead.Columns[0].Probabilities, 1-want, want)
	}
}

func TestBadDurationsAndDriversAreRefused(t *testing.T) {
	for want, p := range map[string]hmm.Params{
		"durations has 1 ":         {Durations: table{{1}}},
		"durations[1] adds up to":  {Durations: table{{}, {0.5, 0.4}}},
		"durations[0] ends a stay": {Durations: table{{0.5, 0.5}, {1}}},
		"drivers.effects is":       {Drivers: &hmm.Drivers{}},
		"drivers.effects[1] has":   {Drivers: &hmm.Drivers{Effects: [][][]float64{{{0}, {1}}, {{1}}}}},
		"drivers.scales[0] is 0":   {Drivers: &hmm.Drivers{Effects: [][][]float64{{{0}, {1}}, {{1}, {0}}}, Scales: []float64{0}}},
		"durations go with":        {Durations: table{{}, {}}, Drivers: &hmm.Drivers{Given: true}},
	} {
		p.Start, p.Transitions, p.Emission = []float64{1, 0}, table{{1, 0}, {0.5, 0.5}}, twoLevels()
		_, err := hmm.New(p)
		refused(t, err, want)
	}
}
