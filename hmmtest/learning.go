package hmmtest

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

func (s *suite) poolsSequences(t *testing.T) {
	long, short := s.withGaps(s.draw(7, 700)), s.draw(8, 1, 30)
	probe := s.data(t, s.draw(9, 100))
	learnt := func(values []float64, lengths ...int) float64 {
		fit := ok(hmm.Fit(t.Context(), s.data(t, values, lengths...), hmm.Spec{Init: s.model, Plain: true, Iterations: 1}))(t)
		return ok(fit.Model.Score(probe))(t)
	}
	want := learnt(slices.Concat(long, short), 700, 1, 30)
	near(t, "with the sequences in another order", learnt(slices.Concat(short, long), 1, 30, 700), want)
	near(t, "with every sequence twice", learnt(slices.Concat(long, short, long, short), 700, 1, 30, 700, 1, 30), want)
	if math.Abs(learnt(long)-want) < 1e-7 {
		t.Error("the short sequences have no effect")
	}
}

func (s *suite) climbs(t *testing.T) {
	d := s.data(t, s.withGaps(s.draw(10, 400, 200)), 400, 200)
	for _, plain := range []bool{true, false} {
		fit := ok(hmm.Fit(t.Context(), d, hmm.Spec{Init: s.model, Plain: plain, Iterations: 30, Tolerance: new(0.0)}))(t)
		if fit.Stopped != hmm.IterationLimit {
			t.Errorf("plain=%v: stopped after %d updates: %v", plain, fit.Iterations, fit.Stopped)
		}
		if fit.LogLik <= fit.History[0] {
			t.Errorf("plain=%v: the log-likelihood went from %v to %v", plain, fit.History[0], fit.LogLik)
		}
		near(t, "the reported log-likelihood", fit.LogLik, ok(fit.Model.Score(d))(t))
	}
}

func (s *suite) keepsWhatHasNoEvidence(t *testing.T) {
	b, sums := s.batch(s.withGaps(s.draw(11, 16)), 0, 16), make([]float64, s.emission.Size().Statistics)
	s.emission.Accumulate(sums, b, emit.NewMatrix(s.histories(), 16))
	if next, _ := s.emission.Update(sums, emit.Prior{}); !reflect.DeepEqual(next, s.model.Emission()) {
		t.Errorf("weights of zero changed the parameters to %v", next)
	}
}

// recovers ties together sampling, the density, the first guess and the update.
func (s *suite) recovers(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for long")
	}
	const rows = 6000
	spec := hmm.Spec{States: s.model.States(), Emission: s.family, Restarts: 6}
	fit := ok(hmm.Fit(t.Context(), s.data(t, s.withGaps(s.draw(12, rows))), spec))(t)
	fresh := s.data(t, s.draw(13, rows))
	// Estimating k parameters costs k/2 on as much fresh data, on average.
	free := float64(s.emission.Size().Parameters + s.model.States()*s.model.States())
	if loss := ok(s.model.Score(fresh))(t) - ok(fit.Model.Score(fresh))(t); math.Abs(loss) > 10+2*free {
		t.Errorf("on fresh data the learnt model is %v behind the true one", loss)
	}
	for state := range s.model.States() {
		gotMean, gotVariance := fit.Model.Moments(state)
		mean, variance := s.model.Moments(state)
		for c := range mean {
			if math.Abs(gotMean[c]-mean[c]) > 0.25*math.Sqrt(variance[c]) || math.Abs(gotVariance[c]-variance[c]) > 0.35*variance[c] {
				t.Errorf("state %d, column %d: got mean %v and variance %v, want %v and %v", state, c, gotMean[c], gotVariance[c], mean[c], variance[c])
			}
		}
	}
}

func (s *suite) ignoresWorkers(t *testing.T) {
	lengths := slices.Repeat([]int{3, 40, 17, 9}, 25)
	d := s.data(t, s.draw(14, lengths...), lengths...)
	learnt := func(workers int) []byte {
		spec := hmm.Spec{States: s.model.States(), Emission: s.family, Restarts: 4, Iterations: 5, Seed: 3, Workers: workers}
		return saved(t, ok(hmm.Fit(t.Context(), d, spec))(t).Model)
	}
	if one := learnt(1); !bytes.Equal(learnt(2), one) || !bytes.Equal(learnt(8), one) {
		t.Error("the same seed gives other models with more workers")
	}
}

// learnsFromShards sends the model and the statistics through files, as a cluster does.
func (s *suite) learnsFromShards(t *testing.T) {
	first, second, probe := s.withGaps(s.draw(15, 500)), s.draw(16, 2, 90), s.data(t, s.draw(17, 100))
	loaded := ok(hmm.Load(bytes.NewReader(saved(t, s.model))))(t)
	var file bytes.Buffer
	if err := ok(loaded.Expect(t.Context(), s.data(t, first), "first"))(t).Save(&file); err != nil {
		t.Fatal(err)
	}
	total := ok(hmm.LoadStatistics(&file))(t)
	if err := total.Add(ok(loaded.Expect(t.Context(), s.data(t, second, 2, 90), "second"))(t)); err != nil {
		t.Fatal(err)
	}
	spec := hmm.Spec{Init: s.model, Iterations: 1}
	whole := ok(hmm.Fit(t.Context(), s.data(t, slices.Concat(first, second), 500, 2, 90), spec))(t).Model
	near(t, "the update from shards", ok(ok(hmm.Maximize(total, spec))(t).Model.Score(probe))(t), ok(whole.Score(probe))(t))
}
