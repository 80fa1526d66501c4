package hmm

import (
	"github.com/gohmm/hmm/internal/markov"
	"github.com/gohmm/hmm/internal/sojourn"
)

// Stationary is the share of time spent in each state, in the long run. If some states do not
// lead to each other, that depends on where the chain starts, and it is taken from [Model.Start].
// Any drivers are held at their means.
func (m *Model) Stationary() []float64 {
	matrix := m.Transitions()
	for state := range m.durations { // only the mean of a duration matters
		leaving, usual := 1/sojourn.Mean(m.hazards(state)), m.tail(state).Leave
		for to := 0; usual > 0 && to < len(matrix); to++ {
			matrix[state][to] *= leaving / usual
		}
		matrix[state][state] = 1 - leaving
	}
	return markov.LongRun(m.start, matrix)
}

// Dwell is the mean number of steps spent in each state once it is entered. It is +Inf for
// a state that is never left. Any drivers are held at their means.
func (m *Model) Dwell() []float64 {
	return mapped(m.everyState(), func(state int) float64 { return sojourn.Mean(m.hazards(state)) })
}
