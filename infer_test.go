package hmm_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func TestImpossibleSequenceIsNamed(t *testing.T) {
	m := discrete([]float64{1, 0}, table{{0.5, 0.5}, {0, 1}}, table{{1, 0}, {0, 1}})
	d := letters("ab", "abab")
	within(t, 1e-15, "scores", must(m.Scores(d)), math.Log(0.5), math.Inf(-1))
	_, decoding := m.Decode(d)
	_, smoothing := m.Posterior(d)
	_, fitting := hmm.Fit(t.Context(), d, hmm.Spec{Init: m})
	for _, err := range []error{decoding, smoothing, fitting} {
		if refused(t, err, "sequence 2, observation 3:"); !errors.Is(err, hmm.ErrImpossible) {
			t.Errorf("%v is not ErrImpossible", err)
		}
	}

	f := m.NewFilter()
	must(f.UpdateSymbol(0))
	must(f.UpdateSymbol(1))
	_, err := f.UpdateSymbol(0)
	refused(t, err, "observation 3")
	within(t, 0, "belief after the error", must(f.UpdateSymbol(1)), 0, 1)
}

func TestTimePassesInAGap(t *testing.T) {
	m := modelW()
	printed(t, "probability", math.Exp(must(m.Score(letters("a.b")))), 0.2004)
	printed(t, "posterior", must(m.Posterior(letters("a.b"))).At(1)[0], 0.568862)
	within(t, 0, "nothing but gaps", must(m.Scores(letters("...", strings.Repeat(".", 1000)))), 0, 0)

	full := emit.FullGaussian{Means: table{{0, 0}}, Covariances: []table{{{1, 0.8}, {0.8, 2}}}}
	m = must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: table{{1}}, Emission: full}))
	printed(t, "marginal", must(m.Score(must(hmm.Numbers([]float64{1, math.NaN()}, 2)))), -1.418939)
}

func TestOnlySmoothingLooksAhead(t *testing.T) {
	m := modelW()
	f, posterior := m.NewFilter(), must(m.Posterior(letters("abbb")))
	for step, want := range [][2]float64{{0.8, 0.447135}, {0.475, 0.185335}, {0.245533, 0.119408}, {0.144680, 0.144680}} {
		printed(t, "filtered", must(f.UpdateSymbol(int32(min(step, 1))))[0], want[0])
		printed(t, "smoothed", posterior.At(step)[0], want[1])
	}
	if got := must(m.Decode(letters("ab", "abb"))).States; !slices.Equal(got, []int32{0, 0, 1, 1, 1}) {
		t.Errorf("got paths %v", got)
	}
}

func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLongSequence(t *testing.T) {
	m, d := modelW(), letters(strings.Repeat("ab", 500_000))
	var score float64
	if bytes := allocated(func() { score = must(m.Score(d)) }); bytes > 1<<20 {
		t.Errorf("scoring allocated %d bytes", bytes)
	}
	path := must(m.Decode(d))
	within(t, 5e-4, "scores", []float64{score, path.LogProb}, -831591.849, -1003468.119)
	if slices.Contains(path.States, 0) {
		t.Error("the path leaves state 1")
	}
	if bytes := allocated(func() { oneStep(t, m, d) }); bytes > 16<<20 { // length × states alone would be 16 MB
		t.Errorf("training allocated %d bytes", bytes)
	}
}

func TestFilterDoesNotAllocate(t *testing.T) {
	gaussian := emit.Gaussian{Means: table{{0}, {1}}, Variances: table{{1}, {1}}}
	symbols := modelW().NewFilter()
	numbers := must(hmm.New(hmm.Params{Start: []float64{1, 0}, Transitions: table{{0.5, 0.5}, {0, 1}}, Emission: gaussian})).NewFilter()
	if n := testing.AllocsPerRun(100, func() { must(symbols.UpdateSymbol(1)); must(numbers.Update(0.5)) }); n > 0 {
		t.Errorf("%v allocations per update", n)
	}
}

func TestStateThatUnderflowsEarlyIsThereWhenNeeded(t *testing.T) {
	d := letters(strings.Repeat("a", 2000) + strings.Repeat("b", 4000))
	want := math.Log(0.5) + 2000*math.Log(0.1) + 4000*math.Log(0.9)
	m := discrete([]float64{0.5, 0.5}, table{{1, 0}, {0, 1}}, table{{0.9, 0.1}, {0.1, 0.9}})
	f := m.NewFilter()
	for step := range 6000 {
		must(f.UpdateSymbol(int32(min(step/2000, 1))))
	}
	path, posterior := must(m.Decode(d)), must(m.Posterior(d))
	within(t, 1e-9, "scores", []float64{must(m.Score(d)), path.LogProb, posterior.LogLik, f.LogLik()}, want, want, want, want)
	within(t, 1e-12, "posterior", posterior.Smoothed, slices.Repeat([]float64{0, 1}, 6000)...)
	if slices.Contains(path.States, 0) {
		t.Error("the path visits state 0")
	}
	within(t, 1e-12, "emissions", oneStep(t, m, d).Model.Emission().(emit.Categorical).Probabilities[1], 1.0/3, 2.0/3)
}

// However large an outlier is, what the other observations say must survive it.
func TestHugeOutlierCostsNoDigits(t *testing.T) {
	gaussian := emit.Gaussian{Means: table{{0}, {2}, {0}}, Variances: table{{1}, {1}, {100}}}
	for _, transitions := range []table{
		{{0.8, 0.1, 0.1}, {0.1, 0.8, 0.1}, {0.3, 0.3, 0.4}},
		{{0.8, 0.1, 0.1}, {0, 0.8, 0.2}, {0.5, 0.5, 0}},
	} {
		m := must(hmm.New(hmm.Params{Start: []float64{1, 0, 0}, Transitions: transitions, Emission: gaussian}))
		around := func(outlier float64) *hmm.Data { return series(0, 1.5, 2, outlier, 2.2, 0.3, 1.9, 2) }
		for _, outlier := range []float64{1e9, -1e37, 1e150} {
			within(t, 1e-12, "posterior", must(m.Posterior(around(outlier))).Smoothed, must(m.Posterior(around(1000))).Smoothed...)
			if got, want := must(m.Decode(around(outlier))).States, must(m.Decode(around(1000))).States; !slices.Equal(got, want) {
				t.Errorf("around %v: got path %v, want %v", outlier, got, want)
			}
		}
	}
}

func TestBadDataIsRefused(t *testing.T) {
	second := func(_ *hmm.Data, err error) error { return err }
	scoring := func(m *hmm.Model, d *hmm.Data) error { _, err := m.Score(d); return err }
	counts := must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: table{{1}}, Emission: emit.Poisson{Rates: table{{1}}}}))
	for want, err := range map[string]error{
		"no observations":                                          second(hmm.Symbols(nil)),
		"3 values do not make rows of 2":                           second(hmm.Numbers([]float64{1, 2, 3}, 2)),
		"add up to 1, but there are 2":                             second(hmm.Symbols([]int32{0, 0}, 1)),
		"add up to more than":                                      second(hmm.Symbols([]int32{0, 0}, 1, math.MaxInt)),
		"has length 0":                                             second(hmm.Symbols([]int32{0, 0}, 2, 0)),
		"observation 2, column 1: -2 is not":                       second(hmm.Symbols([]int32{0, -2})),
		"observation 1, column 2: +Inf":                            second(hmm.Numbers([]float64{1, math.Inf(1)}, 2)),
		"sequence 2, observation 2, column 1: symbol 3 is unknown": scoring(modelW(), letters("a", "bd")),
		"observation 2, column 1: 1.5 is not a count":              scoring(counts, series(1, 1.5)),
		"takes symbols":                                            scoring(modelW(), series(0)),
		"takes numbers":                                            scoring(counts, letters("a")),
		"the data has 2":                                           scoring(counts, must(hmm.Numbers([]float64{1, 2}, 2))),
		"there is no data":                                         scoring(counts, nil),
	} {
		refused(t, err, want)
	}
}
