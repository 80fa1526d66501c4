// Package dirichlet estimates a discrete distribution from counts and a pseudocount.
package dirichlet

import "github.com/gohmm/hmm/internal/kernel"

// Update replaces probabilities by their best estimate. Zeros stay zero, and without any
// counts nothing changes.
func Update(probabilities, counts []float64, pseudocount float64) {
	// The kernels drop terms near 1e-308, which would matter in a total much smaller than this.
	const noEvidence = 1e-250
	total := 0.0
	for i, p := range probabilities {
		if p > 0 {
			total += counts[i] + pseudocount
		}
	}
	if total < noEvidence {
		return
	}
	for i, p := range probabilities {
		if p > 0 {
			probabilities[i] = (counts[i] + pseudocount) / total
		}
	}
}

// LogPrior is what Update maximises beside the log-likelihood of the counts.
func LogPrior(probabilities []float64, pseudocount float64) float64 {
	if pseudocount == 0 {
		return 0
	}
	// A logarithm per probability would cost more than the rest of an update.
	product, exponent := 1.0, 0.0
	for _, p := range probabilities {
		if p > 0 {
			mant, exp := kernel.Split(p)
			mant, carry := kernel.Split(mant * product)
			product, exponent = mant, exponent+exp+carry
		}
	}
	return pseudocount * (kernel.Logarithm(product) + exponent*kernel.Logarithm(2))
}
