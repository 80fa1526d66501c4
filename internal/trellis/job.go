package trellis

import (
	"context"
	"errors"
)

// Job is a chain, and scores for some sequences that lie end to end.
type Job struct {
	Chain   *Chain
	Source  Source
	Ends    []int // the row after each sequence; none is empty
	Workers int   // with fewer than 2, the work stays on the caller's goroutine

	// A Stream's job is part of a longer sequence: it begins at row first, with so many rows
	// of its past before that.
	first, past   int
	before, after *seam
}

// ErrImpossible says that no path explains some sequence. FirstImpossible finds the place.
var ErrImpossible = errors.New("impossible sequence")

// Score gives the log-likelihood of each sequence, which may be -Inf.
func (j Job) Score(ctx context.Context) ([]float64, error) {
	r := newRun(ctx, j, scoring)
	return r.logProbs, r.solve()
}

// Decode writes each row's state on the best path, and gives each path's log-probability.
// Ties go to the lowest state.
func (j Job) Decode(ctx context.Context, path []int32) ([]float64, error) {
	r := newRun(ctx, j, decoding)
	r.path = path
	return r.logProbs, r.solve()
}

// Smooth writes a posterior for each row and state, and gives the log-likelihoods.
func (j Job) Smooth(ctx context.Context, posteriors []float64) ([]float64, error) {
	r := newRun(ctx, j, smoothing)
	r.posteriors = posteriors
	return r.logProbs, r.solve()
}

// Count gives the expected counts, with emission statistics of the given size, and the
// log-likelihoods.
func (j Job) Count(ctx context.Context, emissionSize int) (*Counts, []float64, error) {
	r := newRun(ctx, j, counting)
	r.emissionSize = emissionSize
	if err := r.solve(); err != nil {
		return nil, nil, err
	}
	total := r.tasks[0].counts
	for _, t := range r.tasks[1:] {
		total.Add(t.counts)
	}
	return total, r.logProbs, nil
}

// FirstImpossible finds the first row that no path explains, in a sequence that has one.
// It is the last row if only the end weights rule the sequence out.
func (j Job) FirstImpossible(sequence int) int {
	from, to := j.bounds(sequence)
	origin, possible := from, NewStream(j.Chain)
	for to-from > 1 {
		middle, tried := (from+to)/2, possible.clone()
		if tried.Advance(j.Source, origin, from, middle, j.Workers); tried.Possible() {
			possible, from = tried, middle
		} else {
			to = middle
		}
	}
	return from
}

func (j *Job) rows() int { return j.Ends[len(j.Ends)-1] - j.first }

func (j *Job) bounds(sequence int) (from, to int) {
	if sequence == 0 {
		return j.first, j.Ends[0]
	}
	return j.Ends[sequence-1], j.Ends[sequence]
}

func (j *Job) length(sequence int) int {
	from, to := j.bounds(sequence)
	return to - from
}

// whole is the lane that runs all of a sequence.
func (j *Job) whole(sequence int) lane {
	from, to := j.bounds(sequence)
	return lane{
		sequence: sequence, origin: from - j.past, row: from,
		to: to - from, end: to - from, before: j.before, after: j.after,
	}
}
