package hmm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/trellis"
)

// climb is Baum-Welch from one start.
type climb struct {
	start int // which one
	data  *Data
	prior emit.Prior

	free int // parameters, counted at the start, since training may drive some to zero

	point
	history []float64 // the log-likelihood after each update, and before the first
	stopped Stop      // zero while it can go on
	err     error     // why it is of no use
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

// advance goes on until the climb has made so many updates in all, or stops.
func (t *trainer) advance(c *climb, iterations, workers int) {
	if c.history == nil {
		t.begin(t.ctx, c, workers)
	}
	for c.history != nil && c.stopped == 0 && c.err == nil && c.iterations() < iterations {
		next, err := t.step(c, c.point, workers)
		if t.ctx.Err() != nil {
			return
		}
		if c.err = err; err == nil {
			t.move(c, next)
		}
	}
}

// begin scores the starting model. If ctx ends first, the climb is left as it was.
func (t *trainer) begin(ctx context.Context, c *climb, workers int) {
	switch first, err := t.evaluate(ctx, c, c.model, workers); {
	case err == nil:
		c.point, c.history, c.free = first, []float64{first.logLik}, c.model.freeParameters(t.Fix)
	case ctx.Err() == nil:
		c.err = err
	}
}

// move takes the climb to its next point, and decides whether it ends there.
func (t *trainer) move(c *climb, next point) {
	gain, rounding := next.objective-c.objective, 1e-8+1e-11*math.Abs(c.objective)
	if gain < -rounding {
		c.stopped = Fell
		return
	}
	c.point, c.history = next, append(c.history, next.logLik)
	if t.tolerance > 0 && gain < t.tolerance {
		c.stopped = Converged
	} else if c.iterations() >= t.Iterations {
		c.stopped = IterationLimit
	}
	if t.Progress != nil {
		t.reporting.Lock()
		defer t.reporting.Unlock()
		t.Progress(Progress{Start: c.start, Starts: t.starts(), Iteration: c.iterations(), LogLik: c.logLik})
	}
}

// step is one EM update.
func (t *trainer) step(c *climb, from point, workers int) (point, error) {
	model, floored, err := from.model.update(from.counts, c.prior, t.Fix)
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

// evaluate is the E step.
func (t *trainer) evaluate(ctx context.Context, c *climb, m *Model, workers int) (point, error) {
	job, err := m.job(c.data, Workers(workers))
	if err != nil {
		return point{}, err
	}
	counts, scores, err := job.Count(ctx, m.size.Statistics)
	if err != nil {
		return point{}, locate(err, job, c.data)
	}
	m.foldCounts(counts)
	logLik := total(scores)
	return point{model: m, counts: counts, logLik: logLik, objective: logLik + m.logPrior(c.prior, t.Fix)}, nil
}

// update is the M step.
func (m *Model) update(counts *trellis.Counts, prior emit.Prior, fixed Parts) (next *Model, floored []int, err error) {
	next = new(*m)
	if fixed&Start == 0 {
		next.start = slices.Clone(m.start)
		dirichlet.Update(next.start, counts.Start, prior.Pseudocount)
	}
	if fixed&Transitions == 0 {
		probabilities := slices.Clone(m.moves.probabilities)
		for from := range m.States() {
			dirichlet.Update(m.moves.row(probabilities, from), m.moves.row(counts.Edges, from), prior.Pseudocount)
		}
		next.moves = m.moves.with(probabilities)
	}
	next.chain = next.moves.chain(next.start)
	if fixed&Emission == 0 {
		var family emit.Family
		family, floored = m.emission.Update(counts.Emission, prior)
		err = next.setEmission(family)
	}
	return next, floored, err
}

func (m *Model) logPrior(prior emit.Prior, fixed Parts) (sum float64) {
	if fixed&Start == 0 {
		sum += dirichlet.LogPrior(m.start, prior.Pseudocount)
	}
	if fixed&Transitions == 0 {
		sum += dirichlet.LogPrior(m.moves.probabilities, prior.Pseudocount)
	}
	if fixed&Emission == 0 {
		sum += m.emission.LogPrior(prior)
	}
	return sum
}
