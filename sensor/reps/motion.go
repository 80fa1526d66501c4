package reps

import (
	"math"
	"slices"
)

// A motion is a recording, column by column, with its holes filled in and its glitches taken out.
type motion struct {
	columns []column
	seen    []bool // whether each frame had any value
}

type column struct {
	values []float64
	noise  float64 // the size of its jitter
}

func (m motion) frames() int { return len(m.seen) }

func newMotion(frames []float64, o Options, centred bool) motion {
	m := motion{seen: make([]bool, len(frames)/o.Width)}
	columns := make([][]float64, o.Width)
	for k := range columns {
		columns[k] = make([]float64, m.frames())
	}
	for t := range m.seen {
		frame := frames[t*o.Width:][:o.Width]
		lost := Lost(frame)
		for k, x := range frame {
			if columns[k][t] = x; lost || !(math.Abs(x) < 1e150) {
				columns[k][t] = math.NaN()
			}
		}
	}
	for _, p := range o.Keypoints {
		p.dropDoubtful(columns)
	}
	for k, values := range columns {
		if calmEdges(values); !m.fill(values) {
			columns[k] = nil
		}
	}
	if centred {
		centre(columns, o.Keypoints)
	}
	for _, values := range columns {
		if len(values) >= shortestPeriod {
			m.columns = append(m.columns, column{medians(values, 1), jitter(values)})
		}
	}
	return m
}

// calmEdges takes medians beside each hole, where a wild value would otherwise be drawn out into it.
func calmEdges(values []float64) {
	older, last := -1, -1
	for t, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if older >= 0 && t-older > 2 {
			values[last] = median(values[older], values[last], x)
		}
		older, last = last, t
	}
}

func median(a, b, c float64) float64 { return max(min(a, b), min(max(a, b), c)) }

// fill draws straight lines through missing values, and tells whether there are any others.
func (m motion) fill(values []float64) bool {
	last := -1
	for t, x := range values {
		if math.IsNaN(x) {
			continue
		}
		for hole := last + 1; hole < t; hole++ {
			if values[hole] = x; last >= 0 {
				values[hole] -= (x - values[last]) * float64(t-hole) / float64(t-last)
			}
		}
		last, m.seen[t] = t, true
	}
	for hole := last + 1; hole < len(values) && last >= 0; hole++ {
		values[hole] = values[last]
	}
	return last >= 0
}

// medians replaces each value by the median of itself and those so many frames before and after.
func medians(x []float64, apart int) []float64 {
	out := slices.Clone(x)
	for t := apart; t < len(x)-apart; t++ {
		out[t] = median(x[t-apart], x[t], x[t+apart])
	}
	return out
}

func jitter(values []float64) float64 {
	total := 0.0
	for t, smooth := range averages(values, 3) {
		total += math.Abs(values[t] - smooth)
	}
	return total / float64(len(values))
}

// averages gives the mean of the values within so many frames of each.
func averages(values []float64, reach int) []float64 {
	sums := make([]float64, len(values)+1)
	for t, x := range values {
		sums[t+1] = sums[t] + (x - values[0])
	}
	out := make([]float64, len(values))
	for t := range out {
		from, to := max(t-reach, 0), min(t+reach+1, len(values))
		out[t] = values[0] + (sums[to]-sums[from])/float64(to-from)
	}
	return out
}

func (m motion) slice(from, to int) motion {
	part := motion{seen: m.seen[from:to]}
	for _, c := range m.columns {
		part.columns = append(part.columns, column{c.values[from:to], c.noise})
	}
	return part
}

// weighted takes the units out of the columns, and gives more say to those that jitter less.
// It drops those that never change.
func (m motion) weighted() motion {
	out := motion{seen: m.seen}
	for _, c := range m.columns {
		mean, spread := 0.0, 0.0
		for _, x := range c.values {
			mean += (x - c.values[0]) / float64(len(c.values))
		}
		mean += c.values[0]
		for _, x := range c.values {
			spread += math.Abs(x-mean) / float64(len(c.values))
		}
		if spread <= 1e-12*math.Abs(mean) {
			continue
		}
		noise := c.noise + spread/50
		weight := math.Pow(spread/noise, 1.5) / spread
		values := make([]float64, len(c.values))
		for t, x := range c.values {
			values[t] = (x - mean) * weight
		}
		out.columns = append(out.columns, column{values, c.noise * weight})
	}
	return out
}

// Lost tells whether a frame is the zeros that estimators write where they found nobody. A few angles may truly be zero.
func Lost(frame []float64) bool {
	return len(frame) > 3 && !slices.ContainsFunc(frame, func(x float64) bool { return x != 0 })
}
