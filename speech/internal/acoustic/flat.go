package acoustic

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/audio"
)

// Loud tells which frames of a recording seem to hold speech, by their power alone.
func Loud(power []float64) []bool {
	levels := make([]float64, len(power)/bands)
	for t := range levels {
		total := 1e-12
		for _, p := range power[t*bands:][:bands] {
			total += p
		}
		levels[t] = 10 * math.Log10(total)
	}
	sorted := slices.Sorted(slices.Values(levels))
	peak, quiet := sorted[len(sorted)-1], sorted[len(sorted)/10]
	// A recording that is trimmed tightly has no background to measure.
	bar := min(max(peak-35, quiet+5), peak-20)
	loud := make([]bool, len(levels))
	const longestGap = 15 // the closure of a stop, as in "six"
	last := -longestGap - 2
	for t, level := range levels {
		if level < bar {
			continue
		}
		if t-last > longestGap+1 {
			last = t
		}
		for ; last < t; last++ {
			loud[last] = true
		}
		loud[t] = true
	}
	return loud
}

// flatStart shares the loud frames evenly among the states, in order.
func flatStart(power []float64, rough []int32) []int32 {
	loud, states := Loud(power), make([]int32, len(power)/bands)
	var spoken []int
	for t := range states {
		if loud[t] && len(rough) > 0 {
			spoken = append(spoken, t)
		}
	}
	for i, t := range spoken {
		states[t] = rough[(2*i+1)*len(rough)/(2*len(spoken))]
	}
	return states
}

// Analyse gives the frames of a filterbank for a recording that is to be learnt from.
func Analyse(s audio.Sound) ([]float64, error) {
	const longest = 120 // seconds; a flat start knows too little to find its way through more
	power, err := s.Power()
	switch {
	case err != nil:
		return nil, err
	case s.Seconds() > longest:
		return nil, fmt.Errorf("it lasts %.0f seconds; cut recordings for training into pieces of at most %d", s.Seconds(), longest)
	case len(power) == 0 || slices.Max(power) == 0:
		return nil, errors.New("there is no sound in it")
	}
	return power, nil
}

// StatesFor gives the number of states for a word that was seen to last so many frames.
func StatesFor(lengths []int) int {
	const fewest, most = 6, 60
	median := slices.Sorted(slices.Values(lengths))[len(lengths)/2]
	return min(max(median/2, fewest), most)
}
