package hmm

import (
	"cmp"
	"context"
	"errors"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/trellis"
)

// A Gatherer gives a model's statistics over all the shards of some data, wherever they are.
type Gatherer func(context.Context, *Model) (*Statistics, error)

// FitShards is [Fit] for data that is elsewhere, as on a cluster. It goes on from spec.Init alone, with
// the same updates, acceleration and checkpoints. Since it sees no rows, it finds no duplicate states.
func FitShards(ctx context.Context, gather Gatherer, spec Spec) (*Result, error) {
	if spec.Restarts > 0 {
		return nil, errors.New("training from statistics takes no restarts")
	}
	t, err := newShardTrainer(ctx, spec)
	if err != nil {
		return nil, err
	}
	// The prior comes from the data, so the first pass is made early, and kept for the climb.
	first, err := gather(ctx, t.frame.impose(t.Init))
	if err != nil {
		return nil, err
	}
	t.takeStatistics(first)
	t.elsewhere = func(ctx context.Context, m *Model) (_ *trellis.Counts, _ float64, err error) {
		s := first
		if first = nil; s == nil {
			s, err = gather(ctx, m)
		}
		if err == nil {
			err = s.Check(m)
		}
		if err != nil {
			return nil, 0, err
		}
		return s.counts, s.LogLik, nil
	}
	return t.train()
}

// Step is the outcome of [Maximize].
type Step struct {
	Model *Model
	// Objective is what EM raises: the log-likelihood plus the log prior, both before the update.
	Objective float64
}

// Maximize is the second half of an EM update of spec.Init, which must have gathered the statistics.
// It heeds the spec's fixed parts, smoothing and variance floor, and gives what one update of Fit does.
func Maximize(s *Statistics, spec Spec) (Step, error) {
	if spec.bindAnything() {
		return Step{}, errors.New("a single update from statistics takes no constraints")
	}
	t, err := newShardTrainer(context.Background(), spec)
	if err != nil {
		return Step{}, err
	}
	if err := s.Check(spec.Init); err != nil {
		return Step{}, err
	}
	t.takeStatistics(s)
	next, _, err := t.update(spec.Init, s.counts, t.prior)
	if err != nil {
		return Step{}, err
	}
	return Step{next, s.LogLik + t.logPrior(spec.Init, t.prior)}, nil
}

func newShardTrainer(ctx context.Context, spec Spec) (*trainer, error) {
	if spec.Init == nil {
		return nil, errors.New("an update needs the model that gathered the statistics, as Init")
	}
	if spec.Labels != nil || spec.Viterbi || spec.smoothsLast() || cmp.Or(spec.Durations, spec.Drivers) != 0 {
		return nil, errors.New("an update from statistics takes no labels or other methods")
	}
	return newSetup(ctx, spec)
}

// takeStatistics is takeData, for data of which only the size and the survey are known.
func (t *trainer) takeStatistics(s *Statistics) {
	t.Emission, t.input = t.Init.Emission(), t.Init.input
	t.all.Data = &Data{columns: len(s.means), ends: []int{int(s.Rows)}}
	t.setPriors(emit.Prior{Means: s.means, Floors: s.floors})
}
