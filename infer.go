package hmm

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/internal/spill"
	"github.com/gohmm/hmm/internal/trellis"
)

// Option changes how inference runs, never its result.
type Option struct{ workers int }

// Workers lets inference use up to n goroutines, or one per core if n is 0.
// Without it, inference stays on the caller's goroutine.
func Workers(n int) Option { return Option{parallel.Workers(n)} }

func workers(options []Option) int {
	if len(options) == 0 {
		return 1
	}
	return options[len(options)-1].workers
}

func (m *Model) job(d *Data, options ...Option) (trellis.Job, error) {
	d, err := m.prepare(d)
	if err != nil {
		return trellis.Job{}, err
	}
	return trellis.Job{Chain: m.chain, Source: m.source(d, nil), Ends: d.ends, Workers: workers(options)}, nil
}

// locate turns the trellis's word that some sequence is impossible into the first place that is.
func locate(err error, job trellis.Job, d *Data) error {
	if !errors.Is(err, trellis.ErrImpossible) {
		return err
	}
	scores, _ := job.Score(context.Background())
	sequence := slices.Index(scores, math.Inf(-1))
	if sequence < 0 {
		return ErrImpossible // its score overflowed in one arithmetic only
	}
	return d.errorAt(job.FirstImpossible(sequence), -1, ErrImpossible)
}

// Score is the log-likelihood of all the data. It is -Inf if the model rules the data out.
func (m *Model) Score(d *Data, options ...Option) (float64, error) {
	scores, err := m.Scores(d, options...)
	return nums.Sum(scores), err
}

// Scores is the log-likelihood of each sequence.
func (m *Model) Scores(d *Data, options ...Option) ([]float64, error) {
	job, err := m.job(d, options...)
	if err != nil {
		return nil, err
	}
	scores, err := job.Score(context.Background())
	for sequence := 0; d.incomplete && m.end == nil && sequence < len(scores); sequence++ {
		if d.blank(d.Bounds(sequence)) {
			scores[sequence] = 0
		}
	}
	return scores, err
}

// Path is the likeliest sequence of states.
type Path struct {
	States  []int32 // one per row
	LogProb float64 // of the path and the data together
}

// Decode finds each sequence's likeliest path, by the Viterbi algorithm. Later observations
// can change earlier states. If there is no path, the error wraps [ErrImpossible].
func (m *Model) Decode(d *Data, options ...Option) (Path, error) {
	job, err := m.job(d, options...)
	if err != nil {
		return Path{}, err
	}
	states := spill.MakeDirty[int32](d.Rows())
	scores, err := job.Decode(context.Background(), states)
	if err != nil {
		return Path{}, locate(err, job, d)
	}
	return Path{m.foldPath(states), nums.Sum(scores)}, nil
}

// Posterior is the probability of each state at each row, given the whole of its sequence.
type Posterior struct {
	Smoothed []float64 // rows × states
	States   int
	LogLik   float64
}

// At returns the probabilities at one row.
func (p Posterior) At(row int) []float64 { return p.Smoothed[row*p.States:][:p.States] }

// Posterior smooths, by the forward-backward algorithm. It looks into the future of each row;
// a [Filter] does not. If the data is impossible, the error wraps [ErrImpossible].
func (m *Model) Posterior(d *Data, options ...Option) (Posterior, error) {
	job, err := m.job(d, options...)
	if err != nil {
		return Posterior{}, err
	}
	smoothed := spill.MakeDirty[float64](d.Rows() * m.histories())
	scores, err := job.Smooth(context.Background(), smoothed)
	if err != nil {
		return Posterior{}, locate(err, job, d)
	}
	return Posterior{m.foldRows(smoothed), m.States(), nums.Sum(scores)}, nil
}

// Forward returns the textbook table of rows × states: the log-probability of a sequence up to
// and including each row, together with each state at that row.
func (m *Model) Forward(d *Data) ([]float64, error) {
	job, err := m.stateJob(d)
	if err != nil {
		return nil, err
	}
	return job.LogForward(), nil
}

// Backward returns the textbook table of rows × states: the log-probability of the rest of
// a sequence after each row, given each state at that row.
func (m *Model) Backward(d *Data) ([]float64, error) {
	job, err := m.stateJob(d)
	if err != nil {
		return nil, err
	}
	return job.LogBackward(), nil
}
