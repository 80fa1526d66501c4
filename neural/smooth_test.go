package neural_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/neural"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func accuracy(got, want []int32) float64 {
	right := 0.0
	for i := range want {
		if got[i] == want[i] {
			right++
		}
	}
	return right / float64(len(want))
}

// regimes has unit Gaussians at 0 and 2, of which the first has three quarters of the time.
func regimes() *hmm.Model {
	return must(hmm.New(hmm.Params{
		Start: []float64{0.75, 0.25}, Transitions: [][]float64{{0.98, 0.02}, {0.06, 0.94}},
		Emission: emit.Gaussian{Means: [][]float64{{0}, {2}}, Variances: [][]float64{{1}, {1}}},
	}))
}

// idealOutputs are those of a classifier that knows the regimes, but sees one row at a time.
func idealOutputs(d *hmm.Data) map[string]*hmm.Data {
	values := map[string][]float64{}
	add := func(name string, row ...float64) { values[name] = append(values[name], row...) }
	for _, x := range d.Values() {
		logit := 2*x - 2 - math.Log(3)
		p := 1 / (1 + math.Exp(-logit))
		add("loglik", -x*x/2, -(x-2)*(x-2)/2)
		add("logits", x, x+logit)
		add("logit", logit)
		add("probabilities", 1-p, p)
		add("percentages", 100-100*p, 100*p)
		add("probability", p)
		add("labels", math.Round(p))
	}
	outputs := map[string]*hmm.Data{}
	for name, v := range values {
		outputs[name] = must(hmm.Numbers(v, len(v)/d.Rows()))
	}
	return outputs
}

func TestOutputsOverPriorsGiveTheTruePosterior(t *testing.T) {
	d, _, _ := regimes().Sample(1, 300)
	want := must(regimes().Posterior(d)).Smoothed
	for name, outputs := range idealOutputs(d) {
		o := neural.ChainOptions{Chain: regimes(), Priors: []float64{3, 1}}
		if name == "labels" {
			continue
		} else if name == "loglik" {
			o.Kind, o.Priors = neural.LogLikelihoods, nil
		}
		if got := must(must(neural.Fit(t.Context(), outputs, o)).Posterior(outputs, 1)); !floats.EqualApprox(got.Smoothed, want, 1e-9) {
			t.Errorf("%s: the posterior differs", name)
		}
	}
}

func TestSmoothingLearnsFromTheOutputsAlone(t *testing.T) {
	d, states, _ := regimes().Sample(2, 3000)
	best := accuracy(must(regimes().Decode(d)).States, states)
	for name, outputs := range idealOutputs(d) {
		m := must(neural.Fit(t.Context(), outputs, neural.ChainOptions{}))
		if got := accuracy(must(m.Decode(outputs, 1)).States, states); got < best-0.04 {
			t.Errorf("%s: accuracy %v, against %v for the true model", name, got, best)
		}
	}
}

func TestLabelsGiveTheTransitionsAndThePriors(t *testing.T) {
	d, states, _ := regimes().Sample(3, 20000)
	outputs := idealOutputs(d)["logits"]
	got := must(must(neural.Fit(t.Context(), outputs, neural.ChainOptions{Labels: states})).Posterior(outputs, 1))
	if gap := floats.Distance(got.Smoothed, must(regimes().Posterior(d)).Smoothed, 1) / 20000; gap > 0.005 {
		t.Errorf("the posterior is off by %v", gap)
	}
}

func TestOrderGivesTheBestValidTags(t *testing.T) {
	const rows = 4
	for order, c := range map[neural.Order]struct{ tags, spans string }{
		neural.IOB:  {"O B-x I-x B-y I-y", "^(O |B-x (I-x )*|B-y (I-y )*)*$"},
		neural.BMES: {"O B-x M-x E-x S-x B-y E-y", "^(O |S-x |B-x (M-x )*E-x |B-y E-y )*$"},
	} {
		names, valid, rng := strings.Fields(c.tags), regexp.MustCompile(c.spans), rand.New(rand.NewPCG(1, 1))
		var paths [][]int32
		for code := range int32(math.Pow(float64(len(names)), rows)) {
			path, text := make([]int32, rows), ""
			for i := range path {
				path[i], code = code%int32(len(names)), code/int32(len(names))
				text += names[path[i]] + " "
			}
			if valid.MatchString(text) {
				paths = append(paths, path)
			}
		}
		for range 30 {
			logits := make([]float64, rows*len(names))
			for i := range logits {
				logits[i] = rng.NormFloat64()
			}
			score := func(path []int32) (sum float64) {
				for row, state := range path {
					sum += logits[row*len(names)+int(state)]
				}
				return sum
			}
			want := slices.MaxFunc(paths, func(a, b []int32) int { return cmp.Compare(score(a), score(b)) })
			d := must(hmm.Numbers(logits, len(names)))
			m := must(neural.Fit(t.Context(), d, neural.ChainOptions{States: names, Order: order, OrderOnly: true}))
			if got := must(m.Decode(d, 1)).States; !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", order, got, want)
			}
		}
	}
}

func TestFaultsInOutputsAreNamed(t *testing.T) {
	d := must(hmm.Numbers([]float64{1, 2, 3, 4, 5, 6}, 3))
	for want, o := range map[string]neural.ChainOptions{
		"there are 2 states, and the outputs have 3 columns": {States: []string{"a", "b"}},
		"2 is not a probability":                             {Kind: neural.Probabilities},
		`one is named "PER"`:                                 {States: []string{"O", "B", "PER"}, Order: neural.IOB},
		"I cannot follow O":                                  {States: []string{"O", "B", "I"}, Order: neural.IOB, Labels: []int32{0, 2}},
		"priors are for logits":                              {Kind: neural.LogLikelihoods, Priors: []float64{1, 1, 1}},
		"priors[1]":                                          {Priors: []float64{1, 0, 1}},
		"1 labels for 2 rows":                                {Labels: []int32{0}},
	} {
		if _, err := neural.Fit(t.Context(), d, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
