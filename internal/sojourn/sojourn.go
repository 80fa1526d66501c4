// Package sojourn describes how long a state lasts, for semi-Markov models.
//
// A stay has an age, which is 0 at its first step. At each age it either ends or goes on, so that
// a chain over pairs of a state and an age is an ordinary Markov chain.
package sojourn

import "slices"

// Odds is a number for each way on from one age: probabilities, or else counts.
type Odds struct{ Leave, Stay float64 }

// least keeps the far end of a table of durations from underflowing, which would rule it out.
const least = 1e-300

// Hazards gives the odds at each age. lengths[a] is the probability that a stay lasts a+1 steps,
// and the last of them that it lasts at least so long. From then on the odds are those of tail.
// An age that no stay reaches has odds of zero.
func Hazards(lengths []float64, tail Odds) []Odds {
	if len(lengths) == 0 {
		return []Odds{tail}
	}
	hazards, later := make([]Odds, len(lengths)), 0.0
	for age, p := range slices.Backward(lengths) {
		if reached := p + later; reached > 0 {
			if hazards[age] = (Odds{p / reached, later / reached}); age == len(lengths)-1 {
				hazards[age] = tail
			}
			later = reached
		}
	}
	return hazards
}

// Lengths undoes Hazards.
func Lengths(hazards []Odds) (lengths []float64, tail Odds) {
	times := func(p, q float64) float64 {
		if p == 0 || q == 0 {
			return 0
		}
		return max(p*q, least)
	}
	reached := 1.0
	for _, h := range hazards[:len(hazards)-1] {
		lengths, reached = append(lengths, times(reached, h.Leave)), times(reached, h.Stay)
	}
	return append(lengths, reached), hazards[len(hazards)-1]
}

// Mean is the expected length of a stay.
func Mean(hazards []Odds) (mean float64) {
	reached := 1.0
	for _, h := range hazards[:len(hazards)-1] {
		mean, reached = mean+reached, reached*h.Stay
	}
	if reached > 0 {
		mean += reached / hazards[len(hazards)-1].Leave
	}
	return mean
}
