package reps

import (
	"math"

	"github.com/gohmm/hmm/metrics"
)

// An Evaluation compares counts with the true ones, by the usual measures of the field.
type Evaluation struct {
	Exact, WithinOne metrics.Tally

	errors, nonzero float64
}

// Add takes in one clip.
func (e *Evaluation) Add(count, truth int) {
	off := math.Abs(float64(count - truth))
	e.Exact.Count(off == 0)
	e.WithinOne.Count(off <= 1)
	if truth > 0 {
		e.errors, e.nonzero = e.errors+off/float64(truth), e.nonzero+1
	}
}

// RelativeError is the mean of |error| / count, over the clips whose true count is not 0.
func (e *Evaluation) RelativeError() float64 { return e.errors / max(e.nonzero, 1) }
