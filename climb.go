package hmm

import (
	"context"
	"fmt"
	"math"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/trellis"
)

// climb is Baum-Welch from one start.
type climb struct {
	start int  // which one
	final bool // it is no longer in a race
	data  corpus
	prior emit.Prior

	free int // parameters, counted at the start, since training may drive some to zero

	point
	trail   []point   // the last few, while each is a plain update of the one before
	reach   float64   // the longest leap to try
	history []float64 // the log-likelihood after each update, and before the first
	stopped Stop      // zero while it can go on
	err     error     // why it is of no use
	fault   error     // of the checkpoint, which ends all training
	key     string    // in the checkpoint, if it is recorded
}

// point is a model, and how it does on the data.
type point struct {
	model     *Model
	counts    *trellis.Counts
	logLik    float64
	objective float64 // what EM raises: the log-likelihood plus the log prior
	floored   []int   // states that the variance floor held up
}

func (c *climb) iterations() int { return len(c.history) - 1 }

func (c *climb) usable() bool { return c.history != nil && c.err == nil }

// advance goes on until the climb has made so many updates in all, or stops.
func (t *trainer) advance(c *climb, iterations, workers int) {
	if c.history == nil {
		t.begin(t.ctx, c, workers)
		if c.usable() && t.Checkpoint != nil && c.final {
			c.fault = t.resume(c, workers)
		}
	}
	for c.usable() && c.stopped == 0 && c.iterations() < iterations && c.fault == nil {
		if next, ok := t.leap(c, workers); ok {
			t.accept(c, next)
			c.fault = t.record(c)
			continue
		}
		next, err := t.step(c, c.point, c.prior, workers)
		if t.ctx.Err() != nil {
			return
		}
		if c.err = err; err == nil {
			t.judge(c, next)
			c.fault = t.record(c)
		}
	}
}

// begin scores the starting model. If ctx ends first, the climb is left as it was.
func (t *trainer) begin(ctx context.Context, c *climb, workers int) {
	switch first, err := t.evaluate(ctx, c, c.model, workers); {
	case err == nil:
		c.point, c.history, c.free = first, []float64{first.logLik}, t.freeParameters(c.model)
	case ctx.Err() == nil:
		c.err = err
	}
}

// judge takes a plain update, unless it fell, and decides whether the climb has converged.
func (t *trainer) judge(c *climb, next point) {
	gain, rounding := next.objective-c.objective, 1e-8+1e-11*math.Abs(c.objective)
	if c.iterations() == 0 && len(next.floored) > 0 {
		gain = math.Inf(1) // a start below the variance floor may lose by being raised to it
	}
	if gain < -rounding {
		c.stopped = Fell
		return
	}
	if t.accept(c, next); t.tolerance > 0 && gain < t.tolerance {
		c.stopped = Converged
	}
}

func (t *trainer) accept(c *climb, next point) {
	c.point, c.history = next, append(c.history, next.logLik)
	if t.accelerated() {
		c.trail = append(c.trail, point{model: next.model, objective: next.objective})
	}
	if c.iterations() >= t.Iterations {
		c.stopped = IterationLimit
	}
	if t.Progress != nil {
		t.reporting.Lock()
		defer t.reporting.Unlock()
		t.Progress(Progress{States: t.States, Start: c.start, Starts: t.starts(), Iteration: c.iterations(), LogLik: c.logLik})
	}
}

// step is one EM update.
func (t *trainer) step(c *climb, from point, prior emit.Prior, workers int) (point, error) {
	model, floored, err := t.update(from.model, from.counts, prior)
	if err != nil {
		if t.Plain {
			err = fmt.Errorf("%w; a state has collapsed, which plain maximum likelihood allows and the default variance floor prevents", err)
		}
		return point{}, fmt.Errorf("update %d: %w", c.iterations()+1, err)
	}
	next, err := t.evaluate(t.ctx, c, model, workers)
	next.floored = floored
	return next, err
}

func (t *trainer) evaluate(ctx context.Context, c *climb, m *Model, workers int) (point, error) {
	counts, logLik, err := t.expect(ctx, m, c.data, workers)
	if err != nil {
		return point{}, err
	}
	return point{model: m, counts: counts, logLik: logLik, objective: logLik + t.logPrior(m, c.prior)}, nil
}
