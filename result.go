package hmm

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Result is a learnt model, and how it came about.
type Result struct {
	Model      *Model
	LogLik     float64 // of Model, on all the data, without regard to any labels
	Iterations int     // the updates that led to Model, from the start that won
	Stopped    Stop
	Parameters int     // how many were free
	AIC, BIC   float64 // lower is better
	// History is the log-likelihood before the first update, and after each. It is that of the data
	// together with its labels or, in Viterbi training, its best path.
	History []float64

	// Unused lists the states that explain less than half an observation; Floored, those whose
	// variance would be smaller but for the floor; and Spikes, those that have shrunk onto a few
	// scattered values, which makes the likelihood too high.
	Unused, Floored, Spikes []int
	// Duplicates lists the pairs of states that are nearly the same.
	Duplicates [][2]int
	// Warnings says, for people, what is doubtful and what to do about it.
	Warnings []string
}

// unused is the number of observations below which a state counts as having none.
const unused = 0.5

// Stop is why training ended.
type Stop int

// The reasons.
const (
	Converged      Stop = iota + 1 // an update gained less than the tolerance
	IterationLimit                 // it was still gaining
	Fell                           // an update lost more than rounding explains, and was undone
	Cancelled                      // the context ended
	EndOfData                      // online learning has taken all there was
)

func (s Stop) String() string {
	if names := []string{"converged", "iteration limit", "objective fell", "cancelled", "end of data"}; s >= 1 && int(s) <= len(names) {
		return names[s-1]
	}
	return fmt.Sprintf("Stop(%d)", int(s))
}

func (t *trainer) report(c *climb) (*Result, error) {
	r := &Result{LogLik: c.logLik, Iterations: c.iterations(), Stopped: c.stopped, Parameters: c.free, History: c.history}
	model, err := t.smoothed(c)
	if err == nil && (model != c.model || t.all.labels != nil || t.Viterbi) {
		r.LogLik, err = model.Score(t.all.Data, Workers(t.Workers))
	}
	if err != nil {
		return nil, err
	}
	order := t.order(model)
	if r.Model, err = t.finish(model, order); err != nil {
		return nil, err
	}

	visits, spikes := c.visits(), t.spikes(c)
	for state, before := range order {
		if visits[before] < unused {
			r.Unused = append(r.Unused, state)
		} else if slices.Contains(c.floored, before) {
			r.Floored = append(r.Floored, state)
		}
		if slices.Contains(spikes, before) {
			r.Spikes = append(r.Spikes, state)
		}
	}
	r.Duplicates = t.duplicates(r.Model)
	r.penalise(t.all.Rows())
	r.warn(t.tolerance)
	return r, nil
}

// smoothed makes the last estimate by Good-Turing or with a floor, if one was asked for.
// EM cannot climb with Good-Turing, which maximises nothing.
func (t *trainer) smoothed(c *climb) (*Model, error) {
	if !t.smoothsLast() {
		return c.model, nil
	}
	prior := t.prior
	prior.GoodTuring, prior.MinProbability = t.GoodTuring, t.MinProbability
	model, _, err := t.update(c.model, c.counts, prior)
	return model, err
}

// order is the canonical order of the states, as far as their places are free.
func (t *trainer) order(m *Model) []int {
	if t.anonymous() {
		canonical := m.canonicalOrder()
		for _, order := range [][]int{canonical, rotation(canonical[0], t.States)} {
			if t.frame.allows(order) {
				return order
			}
		}
	}
	return m.everyState()
}

// finish gives a model its order, its names and the transform of its data.
func (t *trainer) finish(m *Model, order []int) (_ *Model, err error) {
	if !slices.IsSorted(order) {
		if m, err = New(m.reordered(order)); err != nil {
			return nil, err
		}
	}
	return t.named(m).trainedOn(t.all.Data), nil
}

func (t *trainer) named(m *Model) *Model {
	named := *m
	if len(t.Columns) > 0 {
		named.columns = slices.Clone(t.Columns)
	}
	if len(t.StateNames) > 0 {
		named.names = t.StateNames
	}
	return &named
}

func (r *Result) penalise(rows int) {
	free := float64(r.Parameters)
	r.AIC, r.BIC = 2*free-2*r.LogLik, free*math.Log(float64(max(rows, 1)))-2*r.LogLik
}

func (r *Result) warn(tolerance float64) {
	warn := func(text string) { r.Warnings = append(r.Warnings, text) }
	names := r.Model.StateNames()
	warnOf := func(states []int, one, several, rest string) {
		list := strings.Join(mapped(states, func(state int) string { return names[state] }), ", ")
		if len(states) == 1 {
			warn("state " + list + " " + one + " " + rest)
		} else if len(states) > 1 {
			warn("states " + list + " " + several + " " + rest)
		}
	}
	warnOf(r.Unused, "is unused: it explains", "are unused: they explain", "none of the data; try fewer states")
	warnOf(r.Floored, "has", "have", "no spread in some direction, so the variance floor was used; "+
		"look for repeated values, or columns that are constant or depend on others, or try fewer states")
	for _, state := range r.Spikes {
		if !slices.Contains(r.Floored, state) {
			warn("state " + names[state] + " has collapsed onto a few nearly equal values; look for outliers, or try fewer states")
		}
	}
	for _, pair := range r.Duplicates {
		warn("states " + names[pair[0]] + " and " + names[pair[1]] + " are nearly the same; try fewer states or, from an initial model, restarts")
	}
	switch {
	case r.Stopped == Fell:
		warn("an update lowered the objective, and was undone")
	case r.Stopped == IterationLimit && tolerance > 0:
		warn("training reached the iteration limit before it converged; allow more iterations")
	}
}
