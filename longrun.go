package hmm

import "github.com/gohmm/hmm/internal/markov"

// Stationary is the share of time spent in each state, in the long run. If some states do not
// lead to each other, that depends on where the chain starts, and it is taken from [Model.Start].
func (m *Model) Stationary() []float64 { return markov.LongRun(m.start, m.Transitions()) }

// Dwell is the mean number of steps spent in each state once it is entered. It is +Inf for
// a state that is never left.
func (m *Model) Dwell() []float64 {
	dwell := make([]float64, m.States())
	m.moves.each(func(from, to int, p float64) {
		if from != to {
			dwell[from] += p // unlike 1 minus the chance of staying, this loses no digits
		}
	})
	for state, leaving := range dwell {
		dwell[state] = 1 / leaving
	}
	return dwell
}
