package trellis

import (
	"context"

	"github.com/gohmm/hmm/internal/kernel"
)

// Lagged smooths a sequence that is still arriving, a fixed number of rows behind.
type Lagged struct {
	lag        int
	chain      *Chain
	behind     *Stream // stands just before the rows that are held
	held       given
	source     Source // of held
	posteriors []float64
}

// NewLagged returns a Lagged at the start of a sequence.
func NewLagged(c *Chain, lag int) *Lagged {
	// The sequence does not end where the data so far does.
	l := &Lagged{lag: lag, chain: c, behind: NewStream(NewChain(c.start.plain, nil, c.edges))}
	l.source = Compute(&l.held)
	return l
}

// Push takes in a row's log scores, which some path must explain. It returns the posterior of
// the row lag before, if there is one, which is valid until the next call.
func (l *Lagged) Push(scores []float64) []float64 {
	n := l.chain.states
	if l.held.logs = append(l.held.logs, scores...); len(l.held.logs) <= l.lag*n {
		return nil
	}
	posteriors, _ := l.smooth(l.behind.chain)
	l.behind.Step(l.source)
	l.held.logs = l.held.logs[:copy(l.held.logs, l.held.logs[n:])]
	return posteriors[:n]
}

// Finish ends the sequence, and returns the posteriors of the rows that are left.
func (l *Lagged) Finish() (posteriors []float64, err error) {
	if len(l.held.logs) > 0 {
		posteriors, err = l.smooth(l.chain)
	}
	l.held.logs = l.held.logs[:0]
	l.behind.Reset()
	return posteriors, err
}

func (l *Lagged) smooth(c *Chain) ([]float64, error) {
	l.behind.widen()
	l.posteriors = resize(l.posteriors, len(l.held.logs))
	job := Job{Chain: c, Source: l.source, Ends: []int{len(l.held.logs) / c.states}, before: &l.behind.seam}
	_, err := job.Smooth(context.Background(), l.posteriors)
	return l.posteriors, err
}

// given is log scores that are at hand, row by row.
type given struct{ logs []float64 }

func (g *given) NewScorer() Scorer                     { return g }
func (g *given) Score(dst kernel.Matrix, w *Window)    { kernel.Gather(dst, g.logs, dst.Rows, w.Rows()) }
func (*given) Learn([]float64, *Window, kernel.Matrix) {}
func (*given) Close()                                  {}
