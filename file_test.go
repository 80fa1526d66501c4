package hmm_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

const walkRun = `{
  "format": 1,
  "states": ["walk", "run"],
  "start": [0.8, 0.2],
  "transitions": [
    [0.9, 0.1],
    [0.1, 0.9]
  ],
  "columns": ["speed"],
  "emission": {
    "type": "categorical",
    "symbols": ["slow", "medium", "fast"],
    "probabilities": [
      [0.7, 0.25, 0.05],
      [0.1, 0.3, 0.6]
    ]
  }
}
`

func load(text string) (*hmm.Model, error) { return hmm.Load(strings.NewReader(text)) }

func TestModelFileAsEditorsSaveIt(t *testing.T) {
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(walkRun))
	for _, text := range []string{walkRun, "\ufeff" + strings.ReplaceAll(walkRun, "\n", "\r\n"), utf16, strings.Replace(walkRun, `"format": 1`, `"format": 1.0`, 1)} {
		if got := saved(must(load(text))); got != walkRun {
			t.Errorf("saved as\n%s", got)
		}
	}
}

func TestExtremeParametersSurviveSaving(t *testing.T) {
	for _, p := range []hmm.Params{
		{Transitions: table{{1, 1e-300}, {5e-324, 1}}, Emission: emit.Categorical{Probabilities: table{{0, 1}, {0.333333, 0.666666}}}},
		{Edges: []hmm.Edge{{1, 1, 1}, {0, 1, 1e-300}, {0, 0, 1}}, Emission: emit.Poisson{Rates: table{{0}, {1e150}}}},
	} {
		p.Start = []float64{1, 0}
		m := must(hmm.New(p))
		if loaded := must(load(saved(m))); !reflect.DeepEqual(loaded.Params(), m.Params()) || loaded.Transitions()[0][1] != 1e-300 {
			t.Errorf("got %+v from\n%s", loaded.Params(), saved(m))
		}
	}
}

func TestBadModelFileIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{walkRun, " \n", "the file is empty"},
		{walkRun, "speed\nslow\n", "line 1: a model file is a JSON object"},
		{"[0.1, 0.9]", "[0.1, 0.9],", "line 8: invalid character ']'"},
		{"\n}\n", "", "line 17: unexpected end"},
		{"\n}\n", "}{}", "after top-level value"},
		{`"format": 1`, `"format": 2, "new": 1`, "format 2 is newer"},
		{`"format": 1`, `"format": 0`, "format 0 does not exist"},
		{`"format": 1`, `"kind": "tagger"`, `"hmm tagger"`},
		{`"columns"`, `"colums"`, `unknown key "colums"`},
		{`"symbols"`, `"means"`, `emission: unknown key "means"`},
		{`"columns"`, `"states"`, `line 9: the key "states" is given twice`},
		{"[0.8, 0.2]", "[null, 1]", "line 4: a list holds null"},
		{"[0.8, 0.2]", `["0.8", 0.2]`, "start: found string where a finite number belongs"},
		{"[0.8, 0.2]", strings.Repeat("[", 40) + strings.Repeat("]", 40), "nested more than"},
		{"[0.8, 0.2]", "[0, 0]", "start adds up to 0, not 1"},
		{"[0.1, 0.9]", "[0.5, 0.4]", "transitions[1] adds up to 0.9, not 1"},
		{"[0.1, 0.9]", "[1.2, -0.2]", "transitions[1][0] is 1.2"},
		{"[0.1, 0.9]", "[1]", "transitions[1] has 1 values, want 2"},
		{`"run"`, `"walk"`, `states[1] repeats the name "walk"`},
		{`, "fast"`, "", "emission: symbols has 2 names, want 3"},
		{"categorical", "categoric", `unknown emission type "categoric"; the types are bernoulli, categorical`},
		{`"type": "categorical",`, "", `"type"`},
		{"[0.7, 0.25, 0.05],", "", "emission has 1 states, but start has 2"},
	} {
		_, err := load(strings.Replace(walkRun, c[0], c[1], 1))
		refused(t, err, c[2])
	}
}

func TestInvalidParametersAreRefused(t *testing.T) {
	one, zero := table{{1}}, table{{0}}
	for want, family := range map[string]emit.Family{
		"emission is missing":                     nil,
		"means is missing":                        emit.Gaussian{},
		"means[0][0] is NaN":                      emit.Gaussian{Means: table{{math.NaN()}}, Variances: one},
		"variances[0][0] is 0":                    emit.Gaussian{Means: zero, Variances: zero},
		"rates[0][0] is -1":                       emit.Poisson{Rates: table{{-1}}},
		"variances[0][0][0] is 0":                 emit.Mixture{Weights: one, Means: []table{one}, Variances: []table{zero}},
		"covariances[0][0][0] is 0":               emit.FullGaussian{Means: zero, Covariances: []table{zero}},
		"covariances[0] is not symmetric":         emit.FullGaussian{Means: table{{0, 0}}, Covariances: []table{{{1, 0.5}, {0, 1}}}},
		"covariances[0] is not positive definite": emit.FullGaussian{Means: table{{0, 0}}, Covariances: []table{{{1, 2}, {2, 4}}}},
	} {
		_, err := hmm.New(hmm.Params{Start: one[0], Transitions: one, Emission: family})
		refused(t, err, want)
	}
	for want, edges := range map[string][]hmm.Edge{
		"edges[0] goes from 0 to 1": {{0, 1, 1}},
		"from 0 to 0 twice":         {{0, 0, 0.5}, {0, 0, 0.5}},
		"state 0 adds up to 0.5":    {{0, 0, 0.5}},
	} {
		_, err := hmm.New(hmm.Params{Start: one[0], Edges: edges, Emission: emit.Poisson{Rates: one}})
		refused(t, err, want)
	}
	tenths := slices.Repeat([]float64{0.1}, 10) // they add up to 0.9999999999999999
	within(t, 0, "row", discrete(one[0], one, table{tenths}).Emission().(emit.Categorical).Probabilities[0], tenths...)
}

func TestModelKeepsItsOwnCopy(t *testing.T) {
	p := modelW().Params()
	m := must(hmm.New(p))
	for _, row := range slices.Concat(table{p.Start, m.Start()}, p.Transitions, p.Emission.(emit.Categorical).Probabilities, m.Emission().(emit.Categorical).Probabilities) {
		clear(row)
	}
	if saved(m) != saved(modelW()) {
		t.Error("the model changed")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(walkRun)
	f.Add(`{"start":[1],"edges":[{"from":0,"to":0,"probability":1}],"emission":{"type":"gaussian_full","means":[[0]],"covariances":[[[1]]]}}`)
	f.Add(`{"start":[1],"transitions":[[1]],"emission":{"type":"gmm_diag","weights":[[1]],"means":[[[0]]],"variances":[[[1]]]}}`)
	f.Add(`{"start":[1],"transitions":[[1]],"transform":[{"change":"log-return","edges":[-1,1]}],"emission":{"type":"categorical","probabilities":[[0.2,0.5,0.3]]}}`)
	f.Add(`{"start":[1,0],"transitions":[[0,1],[1,0]],"durations":[[0.5,0.5],[]],"emission":{"type":"poisson","rates":[[1],[5]]}}`)
	f.Add(`{"start":[1],"transitions":[[1]],"drivers":{"effects":[[[2]]]},"emission":{"type":"switching_mean","means":[1],"coefficients":[0.5],"variance":3}}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := load(text)
		if err != nil {
			return
		}
		if saved(must(load(saved(m)))) != saved(m) {
			t.Errorf("saving is not stable:\n%s", saved(m))
		}
		if d, _, err := m.Sample(1, 5); err == nil {
			if score, err := m.Score(d); err == nil && math.IsNaN(score) {
				t.Error("the model scores its own sample as NaN")
			}
		}
	})
}
