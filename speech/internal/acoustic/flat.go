package acoustic

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/audio"
)

// Loud tells which frames of a recording seem to hold speech, by their power alone.
func Loud(power []float64) []bool {
	levels := make([]float64, len(power)/bands)
	for t := range levels {
		levels[t] = 10 * math.Log10(1e-12+floats.Sum(power[t*bands:][:bands]))
	}
	sorted := slices.Sorted(slices.Values(levels))
	peak, quiet := sorted[len(sorted)-1], sorted[len(sorted)/10]
	// A recording that is trimmed tightly has no background to measure.
	bar := min(max(peak-40, quiet+5), peak-20)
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

// flatStart shares the loud frames among the states, in order. The louder a frame, the more of the
// states it gets, since weak sounds are what differs most between recordings of a word.
func flatStart(power []float64, rough []int32) []int32 {
	loud, weights := Loud(power), make([]float64, len(power)/bands)
	for t := range weights {
		if loud[t] {
			weights[t] = math.Sqrt(math.Sqrt(floats.Sum(power[t*bands:][:bands])))
		}
	}
	states, scale, before := make([]int32, len(weights)), float64(len(rough))/floats.Sum(weights), 0.0
	for t, weight := range weights {
		if weight > 0 {
			states[t], before = rough[min(int((before+weight/2)*scale), len(rough)-1)], before+weight
		}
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

// A word gets a state for every few frames of its usual length, up to a limit.
const (
	FramesPerState = 2
	MostStates     = 80
)

// StatesFor gives the number of states for a word that was seen to last so many frames.
func StatesFor(lengths []int) int {
	const fewest = 6
	median := slices.Sorted(slices.Values(lengths))[len(lengths)/2]
	return min(max(median/FramesPerState, fewest), MostStates)
}
