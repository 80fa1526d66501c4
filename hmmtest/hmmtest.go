// Package hmmtest is the conformance suite for emission families. Every family in package emit
// passes it, and one of your own should too.
package hmmtest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// Run checks a family, which must be registered. Give it parameters for two or three states
// that a few thousand observations tell apart, in the order of [hmm.Model.Sorted].
func Run(t *testing.T, family emit.Family) {
	t.Helper()
	s := newSuite(t, family)
	t.Run("enumeration", s.agreesWithEnumeration)
	t.Run("batches", s.scoresAlikeInAnyBatch)
	t.Run("missing values", s.marginalisesMissingValues)
	t.Run("distribution", s.samplesFollowTheCDF)
	t.Run("filter", s.filtersAsItScores)
	t.Run("save and load", s.savesAndLoads)
	t.Run("reordering", s.reorders)
	t.Run("pooling", s.poolsSequences)
	t.Run("shards", s.learnsFromShards)
	t.Run("climbing", s.climbs)
	t.Run("no evidence", s.keepsWhatHasNoEvidence)
	t.Run("recovery", s.recovers)
	t.Run("workers", s.ignoresWorkers)
}

type suite struct {
	family   emit.Family
	emission emit.Emission
	model    *hmm.Model
	columns  int
	input    emit.Input
}

// ok ends the test on an error, and otherwise passes the value on.
func ok[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newSuite(t *testing.T, family emit.Family) *suite {
	s := &suite{family: family, emission: ok(family.Compile())(t)}
	n := s.emission.Size().States
	p := hmm.Params{Start: slices.Repeat([]float64{1 / float64(n)}, n), Emission: family}
	for i := range n {
		row := slices.Repeat([]float64{0.1 / float64(n)}, n)
		row[i] += 0.9
		p.Transitions = append(p.Transitions, row)
	}
	s.model = ok(hmm.New(p))(t)
	s.input, s.columns = s.model.Input(), s.emission.Size().Columns
	return s
}

// draw samples sequences of the given lengths, with symbols as numbers.
func (s *suite) draw(seed uint64, lengths ...int) (values []float64) {
	sampler, rng, covariates := s.model.NewSampler(seed), rand.New(rand.NewPCG(seed, 1)), make([]float64, s.input.Covariates)
	for _, length := range lengths {
		sampler.Reset()
		for range length {
			for c := range covariates {
				covariates[c] = rng.NormFloat64()
			}
			_, symbol, row := sampler.Next(covariates...)
			if row == nil {
				row = []float64{float64(symbol)}
			}
			values = append(values, row...)
		}
	}
	return values
}

// withGaps blanks every seventh value and every eleventh row. Where a gap spoils later rows too,
// it leaves three stretches in four whole.
func (s *suite) withGaps(values []float64) []float64 {
	values = slices.Clone(values)
	for i := range values {
		if row := i / s.columns; (i%7 == 3 || row%11 == 5) && (s.input.Lags == 0 || row/20%4 == 0) {
			values[i] = math.NaN()
		}
	}
	return values
}

func symbolOf(x float64) int32 {
	if math.IsNaN(x) {
		return hmm.Missing
	}
	return int32(x)
}

func (s *suite) data(t *testing.T, values []float64, lengths ...int) *hmm.Data {
	t.Helper()
	if s.input.Symbols == 0 {
		return ok(hmm.Numbers(values, s.columns, lengths...))(t)
	}
	symbols := make([]int32, len(values))
	for i, x := range values {
		symbols[i] = symbolOf(x)
	}
	return ok(hmm.Symbols(symbols, lengths...))(t)
}

// batch holds the given rows of one sequence, the last of them repeated as padding.
func (s *suite) batch(values []float64, from, to int) *emit.Batch {
	b := &emit.Batch{Values: emit.NewMatrix((1+s.input.Lags)*s.columns, (to-from+7)/8*8)}
	for r := range b.Values.Rows {
		for j := range b.Values.Cols {
			b.Values.Row(r)[j] = math.NaN()
			if row := min(from+j, to-1) - r/s.columns; row >= 0 {
				b.Values.Row(r)[j] = values[row*s.columns+r%s.columns]
			}
		}
	}
	b.FindIncomplete()
	return b
}

// histories is the number of rows of scores and weights: see emit.Input.Memory.
func (s *suite) histories() int {
	return int(math.Pow(float64(s.model.States()), float64(1+s.input.Memory)))
}

func (s *suite) logDensities(b *emit.Batch) emit.Matrix {
	scores := emit.NewMatrix(s.histories(), b.Values.Cols)
	s.emission.LogDensities(scores, b)
	return scores
}

func saved(t *testing.T, m *hmm.Model) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := m.Save(&text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= 1e-9*math.Max(1, math.Abs(want))) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
