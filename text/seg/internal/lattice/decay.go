package lattice

import (
	"math"
	"sync"
)

// Costs are whole numbers, so their exponentials come from two small tables.
var (
	wholeNats [64]float64 // the last is 0: so much dearer a path adds nothing
	partNats  [PerNat]float64
	decayOnce sync.Once
)

func prepareDecay() {
	decayOnce.Do(func() {
		for i := range len(wholeNats) - 1 {
			wholeNats[i] = math.Exp(-float64(i))
		}
		for i := range partNats {
			partNats[i] = Probability(Cost(i))
		}
	})
}

// decay is exp(-cost/PerNat), for a cost from 0 up.
func decay(cost int) float64 {
	return wholeNats[min(uint(cost)/PerNat, uint(len(wholeNats)-1))] * partNats[uint(cost)%PerNat]
}
