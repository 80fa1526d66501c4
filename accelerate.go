package hmm

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/leap"
)

func (t *trainer) accelerated() bool {
	return !t.Plain && t.tolerance > 0 && !t.Viterbi && !t.all.supervised
}

// leap extrapolates the climb's last three points, and makes one update from there. The result
// therefore obeys every floor and constraint. It is returned only if it is an improvement.
func (t *trainer) leap(c *climb, workers int) (next point, ok bool) {
	const shortest, firstReach, growth = 1.5, 4, 3
	if len(c.trail) < 3 {
		return next, false
	}
	trail := [3]point(c.trail)
	c.trail = append(c.trail[:0], trail[2])

	// Near a peak the gains shrink as the square of the error. Unlike the usual ratio of norms,
	// this measure of it does not depend on the units of the parameters.
	c.reach = max(c.reach, firstReach)
	length := c.reach
	if shrinkage := (trail[2].objective - trail[1].objective) / (trail[1].objective - trail[0].objective); shrinkage < 1 {
		length = min(length, 1/(1-math.Sqrt(shrinkage)))
	}
	for ; length >= shortest; length /= 2 {
		model := t.extrapolate(trail[0].model, trail[1].model, trail[2].model, length)
		if model == nil {
			continue
		}
		landing, err := t.evaluate(t.ctx, c, model, workers)
		if err == nil {
			prior := c.prior
			prior.Extrapolated = true
			next, err = t.step(c, landing, prior, workers)
		}
		if err != nil || next.objective <= c.objective {
			c.reach = length / growth
			return next, false
		}
		c.trail, c.reach = c.trail[:0], max(c.reach, length*growth)
		return next, true
	}
	return next, false
}

// extrapolate returns nil if that leads to invalid parameters.
func (t *trainer) extrapolate(a, b, c *Model, length float64) *Model {
	next := new(*c)
	if t.Fix&Emission == 0 && next.setEmission(leap.From(a.Emission(), b.Emission(), c.Emission(), length)) != nil {
		return nil
	}
	if t.Fix&Start == 0 {
		next.start = leap.From(a.start, b.start, c.start, length)
	}
	if t.Fix&Transitions == 0 && len(a.moves.targets) == len(c.moves.targets) {
		next.moves = c.moves.with(slices.Concat(leap.From(a.moves.rows(), b.moves.rows(), c.moves.rows(), length)...))
	}
	next.link()
	return next
}
