package activity

import "math"

// habit is the fading mean of a recording's features, in which a frame counts by how much it moves.
// It shows how this wearer moves, and how the sensor sits while they do. A frame's distance from it
// varies less between people than the frame itself.
type habit struct {
	*framing
	sums, weights []float64 // of each feature, since some may be missing
}

// habitWindows is how far away a frame counts 1/e as much.
const habitWindows = 256

func (f *framing) newHabit() habit {
	return habit{f, make([]float64, f.width()), make([]float64, f.width())}
}

// add takes in the next frame.
func (h habit) add(frame []float64) {
	fade, weight := 1-float64(h.Hop)/float64(habitWindows*h.Window), quiet
	for column := range h.Scales {
		if step := frame[column*signalFeatures+stepFeature]; !math.IsNaN(step) {
			weight += step * step
		}
	}
	for i, x := range frame {
		if !math.IsNaN(x) {
			h.sums[i], h.weights[i] = fade*h.sums[i]+weight*x, fade*h.weights[i]+weight
		}
	}
}

// appendContrasted appends a frame, and then its distance from the habit.
func (h habit) appendContrasted(dst, frame []float64) []float64 {
	dst = append(dst, frame...)
	for i, x := range frame {
		dst = append(dst, x-h.sums[i]/h.weights[i])
	}
	return dst
}
