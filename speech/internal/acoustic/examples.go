package acoustic

import (
	"math/rand/v2"
	"slices"
)

// An Example is features, and the state of each of their frames.
type Example struct {
	Features []float64
	States   []int32
}

// Examples returns a recording whose states are known, then so many distorted copies, and then a
// short stretch of noise alone.
func Examples(power []float64, states []int32, copies int, rng *rand.Rand) []Example {
	const noiseFrames = 10
	d := distorter{rng: rng}
	examples := []Example{{d.cepstrum.Flush(d.cepstrum.Append(nil, power)), states}}
	for range copies {
		origins := plan(rng, len(states))
		e := Example{d.distort(nil, power, origins), slices.Repeat([]int32{Silence}, len(origins))}
		for t, origin := range origins {
			if origin >= 0 {
				e.States[t] = states[origin]
			}
		}
		examples = append(examples, e)
	}
	return append(examples, Example{d.background(nil, noiseFrames), slices.Repeat([]int32{Silence}, noiseFrames)})
}
