package hmmtest

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
)

func (s *suite) agreesWithEnumeration(t *testing.T) {
	const steps = 6
	values := s.withGaps(s.draw(1, steps))
	if s.input.Lags > 0 { // gaps would leave little to score
		values = s.draw(1, steps)
	}
	scores, transitions := s.logDensities(s.batch(values, 0, steps)), s.model.Transitions()
	sum, best := 0.0, 0.0
	var extend func(step, history int, odds []float64, probability float64)
	extend = func(step, history int, odds []float64, probability float64) {
		if step == steps {
			sum, best = sum+probability, max(best, probability)
			return
		}
		for state, p := range odds {
			next := (history*len(odds) + state) % scores.Rows
			for lag := 0; step == 0 && lag < s.input.Memory; lag++ {
				next = next*len(odds) + state
			}
			extend(step+1, next, transitions[state], probability*p*math.Exp(scores.Row(next)[step]))
		}
	}
	extend(0, 0, s.model.Start(), 1)
	near(t, "score", ok(s.model.Score(s.data(t, values)))(t), math.Log(sum))
	near(t, "best path", ok(s.model.Decode(s.data(t, values)))(t).LogProb, math.Log(best))
}

func (s *suite) scoresAlikeInAnyBatch(t *testing.T) {
	const rows = 75
	values := s.withGaps(s.draw(2, rows))
	together := s.logDensities(s.batch(values, 0, rows))
	for row := range rows {
		alone := s.logDensities(s.batch(values, row, row+1))
		for state := range alone.Rows {
			near(t, "log density", alone.Row(state)[0], together.Row(state)[row])
		}
	}
}

func (s *suite) marginalisesMissingValues(t *testing.T) {
	blank := slices.Repeat([]float64{math.NaN()}, 3*s.columns)
	for state, scores := 0, s.logDensities(s.batch(blank, 0, 3)); state < scores.Rows; state++ {
		if score := scores.Row(state)[2]; score != 0 {
			t.Errorf("a missing observation scores %v in state %d, want 0", score, state)
		}
	}
	values := s.draw(3, 20)
	near(t, "score with a missing tail", ok(s.model.Score(s.data(t, append(values, blank...))))(t), ok(s.model.Score(s.data(t, values)))(t))
}

func (s *suite) filtersAsItScores(t *testing.T) {
	const rows, half = 3000, 1500
	values, f := s.withGaps(s.draw(4, rows)), s.model.NewFilter()
	var belief []float64
	for row := 0; row < rows; row++ {
		switch x := values[row*s.columns:]; {
		case row == 10:
			if err := f.Advance(s.data(t, x[:half*s.columns])); err != nil {
				t.Fatal(err)
			}
			row += half - 1
		case s.input.Symbols > 0:
			belief = ok(f.UpdateSymbol(symbolOf(x[0])))(t)
		default:
			belief = ok(f.Update(x[:s.columns]...))(t)
		}
	}
	posterior := ok(s.model.Posterior(s.data(t, values)))(t)
	near(t, "log-likelihood", f.LogLik(), posterior.LogLik)
	for state, p := range posterior.At(rows - 1) {
		near(t, "last belief", belief[state], p)
	}
}

func (s *suite) savesAndLoads(t *testing.T) {
	d := s.data(t, s.draw(5, 200))
	m := s.model
	for range 2 { // the second round trains what was loaded
		m = ok(hmm.Fit(t.Context(), d, hmm.Spec{Init: m, Iterations: 2}))(t).Model
		text := saved(t, m)
		loaded := ok(hmm.Load(bytes.NewReader(text)))(t)
		if !bytes.Equal(saved(t, loaded), text) {
			t.Errorf("saving again gives other bytes than\n%s", text)
		}
		if got, want := ok(loaded.Score(d))(t), ok(m.Score(d))(t); got != want {
			t.Errorf("the loaded model scores %v, want %v", got, want)
		}
		m = loaded
	}
}

// reorders relies on the suite's chain, which treats all states alike.
func (s *suite) reorders(t *testing.T) {
	p, last := s.model.Params(), s.model.States()-1
	var reversed []int
	for state := last; state >= 0; state-- {
		reversed = append(reversed, state)
	}
	p.Emission = s.emission.Family(reversed)
	m, d := ok(hmm.New(p))(t), s.data(t, s.draw(6, 50))
	near(t, "posterior", ok(m.Posterior(d))(t).At(9)[0], ok(s.model.Posterior(d))(t).At(9)[last])
	if !bytes.Equal(saved(t, m.Sorted()), saved(t, s.model.Sorted())) {
		t.Error("sorting does not undo a reordering")
	}
}
