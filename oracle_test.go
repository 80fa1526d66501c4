package hmm_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/testenv"
)

// oracle is what hmmlearn computes for a model and some data.
type oracle struct {
	Model, Observations json.RawMessage
	Lengths             []int
	LogLik              float64
	SequenceLogLiks     []float64 `json:"sequence_logliks"`
	ViterbiLogProb      float64   `json:"viterbi_logprob"`
	ViterbiPath         []int32   `json:"viterbi_path"`
	Posteriors          table
	EM                  struct {
		LogLiks []float64
		After1  json.RawMessage `json:"after_1"`
		After10 json.RawMessage `json:"after_10"`
	}
}

var number = regexp.MustCompile(`-?\d[\d.e+-]*`)

func numbersIn(text string) (numbers []float64) {
	for _, word := range number.FindAllString(text, -1) {
		numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}

func (o *oracle) data(m *hmm.Model) *hmm.Data {
	values := numbersIn(string(o.Observations))
	if m.Input().Symbols == 0 {
		return must(hmm.Numbers(values, len(m.Input().Columns), o.Lengths...))
	}
	var symbols []int32
	for _, x := range values {
		symbols = append(symbols, int32(x))
	}
	return must(hmm.Symbols(symbols, o.Lengths...))
}

func TestAgreesWithHmmlearn(t *testing.T) {
	const tolerance = 1e-9
	files := must(filepath.Glob(filepath.Join(testenv.Shared(t, "oracle"), "*.json")))
	if len(files) == 0 {
		t.Fatal("no reference files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var o oracle
			if err := json.Unmarshal(must(os.ReadFile(file)), &o); err != nil {
				t.Fatal(err)
			}
			m := must(hmm.Load(bytes.NewReader(o.Model)))
			d := o.data(m)
			path, posterior := must(m.Decode(d)), must(m.Posterior(d))
			within(t, tolerance, "totals", []float64{must(m.Score(d)), posterior.LogLik, path.LogProb}, o.LogLik, o.LogLik, o.ViterbiLogProb)
			within(t, tolerance, "scores", must(m.Scores(d)), o.SequenceLogLiks...)
			within(t, tolerance, "posteriors", posterior.Smoothed, slices.Concat(o.Posteriors...)...)
			if !slices.Equal(path.States, o.ViterbiPath) {
				t.Error("the paths differ")
			}
			for steps, want := range map[int]json.RawMessage{1: o.EM.After1, 10: o.EM.After10} {
				fit := must(hmm.Fit(t.Context(), d, hmm.Spec{Init: m, Plain: true, Iterations: steps, Tolerance: new(0.0)}))
				within(t, tolerance, "history", fit.History, o.EM.LogLiks[:steps+1]...)
				within(t, tolerance, "parameters", numbersIn(saved(fit.Model))[1:], numbersIn(string(want))...) // ours begin with the format
			}
		})
	}
}
