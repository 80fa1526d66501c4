// Package markov works on transition probabilities alone: where a chain spends its time, and
// how to estimate one that must obey rules.
package markov

import (
	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/internal/nums"
)

// LongRun is the share of time that a chain spends in each state, in the long run from a start.
//
// It gives every state a vanishing chance of starting afresh, through a hub, which makes the
// answer unique even if the chain is periodic or falls into separate parts. It then eliminates
// states without ever subtracting (Grassmann, Taksar and Heyman, 1985), so no digits are lost.
func LongRun(start []float64, transitions [][]float64) []float64 {
	const afresh, negligible = 1e-280, 1e-250
	rows := [][]float64{append([]float64{0}, start...)}
	for _, row := range transitions {
		rows = append(rows, append([]float64{afresh}, row...))
	}
	for last := len(start); last > 0; last-- {
		onward := rows[last][:last]
		leaving := nums.Sum(onward)
		for _, row := range rows[:last] {
			if row[last] /= leaving; row[last] > 0 {
				floats.AddScaled(row[:last], row[last], onward)
			}
		}
	}
	visits := make([]float64, len(rows)) // between two visits to the hub
	visits[0] = 1
	for i, row := range rows {
		floats.AddScaled(visits[i+1:], visits[i], row[i+1:])
	}
	shares, total := visits[1:], nums.Sum(visits[1:])
	for i := range shares {
		if shares[i] /= total; shares[i] < negligible {
			shares[i] = 0
		}
	}
	return shares
}
