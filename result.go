package hmm

import (
	"fmt"
	"math"
	"slices"
)

// Result is a learnt model, and how it came about.
type Result struct {
	Model      *Model
	LogLik     float64 // of Model, on all the data
	Iterations int     // the updates that led to Model
	Stopped    Stop
	AIC, BIC   float64   // lower is better
	History    []float64 // the log-likelihood before the first update, and after each

	// Unused lists the states that explain less than half an observation. Floored lists those
	// whose variance would be smaller but for the floor.
	Unused, Floored []int
	// Warnings says, for people, what is doubtful and what to do about it.
	Warnings []string
}

// Stop is why training ended.
type Stop int

// The reasons.
const (
	Converged      Stop = iota + 1 // an update gained less than the tolerance
	IterationLimit                 // it was still gaining
	Fell                           // an update lost more than rounding explains, and was undone
	Cancelled                      // the context ended
)

func (s Stop) String() string {
	if names := []string{"converged", "iteration limit", "objective fell", "cancelled"}; s >= 1 && int(s) <= len(names) {
		return names[s-1]
	}
	return fmt.Sprintf("Stop(%d)", int(s))
}

func (t *trainer) report(c *climb) *Result {
	r := &Result{Model: c.model, LogLik: c.logLik, Iterations: c.iterations(), Stopped: c.stopped, History: c.history}
	order := c.model.everyState()
	if t.Init == nil {
		order, r.Model = c.model.canonicalOrder(), c.model.Sorted()
	}
	visits := slices.Clone(c.counts.Start)
	for k, to := range c.model.moves.targets {
		visits[to] += c.counts.Edges[k]
	}
	for state, before := range order {
		if visits[before] < 0.5 {
			r.Unused = append(r.Unused, state)
		} else if slices.Contains(c.floored, before) {
			r.Floored = append(r.Floored, state)
		}
	}

	free := float64(c.free)
	r.AIC, r.BIC = 2*free-2*r.LogLik, free*math.Log(float64(t.data.Rows()))-2*r.LogLik
	r.warn(t.tolerance)
	return r
}

// freeParameters leaves out zeros, which training keeps.
func (m *Model) freeParameters(fixed Parts) (count int) {
	if fixed&Start == 0 {
		count += len(slices.DeleteFunc(m.Start(), func(p float64) bool { return p == 0 })) - 1
	}
	if fixed&Transitions == 0 {
		count += len(m.moves.targets) - m.States()
	}
	if fixed&Emission == 0 {
		count += m.size.Parameters
	}
	return count
}

func (r *Result) warn(tolerance float64) {
	warn := func(text string) { r.Warnings = append(r.Warnings, text) }
	names := r.Model.StateNames()
	for _, state := range r.Unused {
		warn("state " + names[state] + " is unused: it explains none of the data; try fewer states")
	}
	for _, state := range r.Floored {
		warn("state " + names[state] + " has no spread in some direction, so the variance floor was used; " +
			"look for repeated values, or columns that are constant or depend on others, or try fewer states")
	}
	switch {
	case r.Stopped == Fell:
		warn("an update lowered the objective, and was undone")
	case r.Stopped == IterationLimit && tolerance > 0:
		warn("training reached the iteration limit before it converged; allow more iterations")
	}
}
