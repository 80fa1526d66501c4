package hmm

import (
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/trellis"
)

// trace is a count that changes no result, but keeps a probability from becoming zero.
const trace = 1e-20

// update is the M step. It returns the states that the variance floor held up.
func (t *trainer) update(m *Model, counts *trellis.Counts, prior emit.Prior) (next *Model, floored []int, err error) {
	next = t.updateChain(m, counts, prior)
	if t.Fix&Emission == 0 {
		var family emit.Family
		family, floored = m.emission.Update(counts.Emission, prior)
		err = next.setEmission(family)
	}
	next.link()
	return next, floored, err
}

// updateChain returns a copy of m, which is not yet linked, with a new start and transitions.
func (t *trainer) updateChain(m *Model, counts *trellis.Counts, prior emit.Prior) *Model {
	next := new(*m)
	if t.Fix&Start == 0 {
		next.start = slices.Clone(m.start)
		estimate(next.start, counts.Start, prior)
	}
	if t.Fix&Transitions != 0 {
		return next
	}
	var probabilities []float64
	switch {
	case m.durations != nil:
		next.durations, probabilities = t.updateDurations(m, counts, prior)
	case m.drivers != nil:
		next.drivers, probabilities = m.updateDrivers(counts.Emission, counts.Start, prior.Pseudocount)
	default:
		probabilities = t.updateMoves(next, counts, prior)
	}
	next.moves = m.moves.with(probabilities)
	return next
}

// updateMoves gives new probabilities for m's moves. If m's start follows from them, it sets that.
func (t *trainer) updateMoves(m *Model, counts *trellis.Counts, prior emit.Prior) []float64 {
	probabilities := slices.Clone(m.moves.probabilities)
	for from := range m.States() {
		estimate(m.moves.row(probabilities, from), m.moves.row(counts.Edges, from), prior)
	}
	if t.frame != nil && t.frame.rules != nil {
		smoothed := smoothedCounts(&m.moves, probabilities, counts.Edges, prior.Pseudocount)
		if t.frame.stationary {
			probabilities, m.start = t.frame.rules.EstimateStationary(m.moves.probabilities, smoothed, counts.Start)
		} else {
			probabilities = t.frame.rules.Estimate(smoothed)
		}
	}
	return probabilities
}

// estimate replaces one distribution by the estimate from its counts.
func estimate(probabilities, counts []float64, prior emit.Prior) {
	before := probabilities
	if prior.MinProbability > 0 {
		before = slices.Clone(probabilities)
	}
	if prior.GoodTuring {
		dirichlet.GoodTuring(probabilities, counts)
	} else {
		dirichlet.Update(probabilities, counts, prior.Pseudocount)
	}
	if prior.MinProbability > 0 {
		dirichlet.Floor(probabilities, before, prior.MinProbability)
	}
}

// smoothedCounts turns free estimates back into counts. None is zero, so that no move that the
// rules know of can vanish.
func smoothedCounts(m *moves, estimates, counts []float64, pseudocount float64) []float64 {
	smoothed := make([]float64, 0, len(counts))
	for from := range m.states() {
		row := m.row(counts, from)
		sum := nums.Sum(row) + pseudocount*float64(len(row)) + trace
		for _, p := range m.row(estimates, from) {
			smoothed = append(smoothed, sum*max(p, trace))
		}
	}
	return smoothed
}

// logPrior is what update maximises beside the expected log-likelihood.
func (t *trainer) logPrior(m *Model, prior emit.Prior) (sum float64) {
	if t.Fix&Start == 0 && !t.Stationary {
		sum += dirichlet.LogPrior(m.start, prior.Pseudocount)
	}
	switch {
	case t.Fix&Transitions != 0:
	case m.durations != nil:
		sum += t.durationsLogPrior(m, prior)
	case m.drivers != nil:
		sum += m.driverLink().LogPrior(prior.Pseudocount)
		fallthrough
	default:
		sum += dirichlet.LogPrior(m.moves.probabilities, prior.Pseudocount)
	}
	if t.Fix&Emission == 0 {
		sum += m.emission.LogPrior(prior)
	}
	return sum
}

// freeParameters leaves out zeros, which training keeps.
func (t *trainer) freeParameters(m *Model) (count int) {
	if t.Fix&Start == 0 && !t.Stationary {
		count += len(slices.DeleteFunc(m.Start(), func(p float64) bool { return p == 0 })) - 1
	}
	switch {
	case t.Fix&Transitions != 0:
	case t.frame != nil && t.frame.rules != nil:
		count += t.frame.rules.Parameters()
	case m.drivers != nil && m.drivers.Given:
	case m.drivers != nil:
		count += m.driverLink().Parameters()
		fallthrough
	default:
		count += len(m.moves.targets) - m.States() + t.durationParameters(m)
	}
	if t.Fix&Emission == 0 {
		count += m.size.Parameters
	}
	return count
}
