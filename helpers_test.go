package hmm_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

type table = [][]float64

// must panics on an error, which fails the test with a trace of where.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func discrete(start []float64, transitions, probabilities table) *hmm.Model {
	return must(hmm.New(hmm.Params{Start: start, Transitions: transitions, Emission: emit.Categorical{Probabilities: probabilities}}))
}

func modelW() *hmm.Model {
	return discrete([]float64{0.6, 0.4}, table{{0.9, 0.1}, {0.2, 0.8}}, table{{0.8, 0.2}, {0.3, 0.7}})
}

// letters makes sequences of the symbols a, b, c and so on; a dot is a missing one.
func letters(sequences ...string) *hmm.Data {
	var symbols []int32
	var lengths []int
	for _, sequence := range sequences {
		lengths = append(lengths, len(sequence))
	}
	for _, letter := range strings.Join(sequences, "") {
		symbols = append(symbols, max(letter-'a', hmm.Missing))
	}
	return must(hmm.Symbols(symbols, lengths...))
}

func series(values ...float64) *hmm.Data { return must(hmm.Numbers(values, 1)) }

func saved(m *hmm.Model) string {
	var text bytes.Buffer
	if err := m.Save(&text); err != nil {
		panic(err)
	}
	return text.String()
}

func oneStep(t *testing.T, m *hmm.Model, d *hmm.Data) *hmm.Result {
	return must(hmm.Fit(t.Context(), d, hmm.Spec{Init: m, Plain: true, Iterations: 1}))
}

func within(t *testing.T, tolerance float64, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s[%d]: got %v, want %v", what, i, got[i], want[i])
		}
	}
}

// printed compares with a figure that is given to six places.
func printed(t *testing.T, what string, got, want float64) {
	t.Helper()
	within(t, 5.1e-7, what, []float64{got}, want)
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// trials is how many random cases to try.
func trials(full int) int {
	if testing.Short() {
		return full / 8
	}
	return full
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it trains for long")
	}
}
