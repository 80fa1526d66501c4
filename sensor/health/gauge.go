package health

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/nums"
)

// gauge turns a unit's raw rows into clean steps.
type gauge struct {
	Stride   int `json:"stride"`   // rows in a step
	Baseline int `json:"baseline"` // the first so many steps show the unit as new
	// Centres and Scales are each sensor's median, and a large change from one row to the next.
	// A scale of 0 marks a sensor that never moved, and is left out.
	Centres []float64 `json:"centres"`
	Scales  []float64 `json:"scales"`
}

const (
	usualSteps    = 250 // in a life, at most
	longestSteps  = 1500
	baselineShare = 0.15 // of a life
)

func newGauge(d *hmm.Data, lives []float64) (gauge, error) {
	longest := 0
	for unit := range d.Sequences() {
		from, to := d.Bounds(unit)
		longest = max(longest, to-from)
	}
	life := quantile(lives, 0.5)
	g := gauge{Stride: int(math.Ceil(max(life/usualSteps, float64(longest)/longestSteps)))}
	g.Baseline = max(int(baselineShare*life)/g.Stride, 1)

	// Some thousands of rows are enough for a quantile.
	gap := d.Rows()/20_000 + 1
	for c := range d.Columns() {
		var values, changes []float64
		for row, last := 0, math.NaN(); row < d.Rows(); row++ {
			if x := d.Values()[row*d.Columns()+c]; !math.IsNaN(x) {
				if change := math.Abs(x - last); change > 0 && (row%gap == 0 || len(changes) < 100) {
					values, changes = append(values, x), append(changes, change)
				}
				last = x
			}
		}
		g.Centres, g.Scales = append(g.Centres, quantile(values, 0.5)), append(g.Scales, quantile(changes, 0.9))
	}
	if slices.Max(g.Scales) == 0 {
		return g, errors.New("no sensor ever changes")
	}
	return g, nil
}

// quantile is 0 for no values.
func quantile(values []float64, p float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(p*float64(len(values)))]
}

// history is a unit's steps. Each value is a sensor's drift from the unit's baseline, or NaN
// throughout a step in which nothing was read.
type history struct {
	baseline []float64
	drifts   [][]float64
}

var errDeadSensor = errors.New("this unit has no value at all for the sensor")

func (g *gauge) read(d *hmm.Data, unit int) (history, error) {
	from, to := d.Bounds(unit)
	var moving []int
	for c, scale := range g.Scales {
		if scale > 0 {
			moving = append(moving, c)
		}
	}
	h := history{make([]float64, len(moving)), nums.Zeros((to-from+g.Stride-1)/g.Stride, len(moving))}
	raw, clean, read := make([]float64, to-from), make([]float64, to-from), make([]bool, len(h.drifts))
	for sensor, c := range moving {
		for row := range raw {
			raw[row] = (d.Values()[(from+row)*d.Columns()+c] - g.Centres[c]) / g.Scales[c]
		}
		removeSpikes(clean, raw)
		steps := g.average(clean)
		first := slices.IndexFunc(steps, func(x float64) bool { return !math.IsNaN(x) })
		if first < 0 {
			return h, &hmm.DataError{Sequence: unit, Row: from, Column: c, Err: errDeadSensor}
		}
		h.baseline[sensor], _ = cluster.Moments(steps[first:min(first+g.Baseline, len(steps))])
		drift := 0.0 // a sensor that skips a step keeps its last value
		for step, x := range steps {
			if !math.IsNaN(x) {
				drift, read[step] = x-h.baseline[sensor], true
			}
			h.drifts[step][sensor] = drift
		}
	}
	for step, drifts := range h.drifts {
		if !read[step] {
			floats.AddConst(math.NaN(), drifts)
		}
	}
	return h, nil
}

// removeSpikes takes as missing what lies far from the median of the rows around it.
func removeSpikes(dst, x []float64) {
	const around, far, farthest = 5, 6, 1e9
	near := make([]float64, 0, around)
	for t, value := range x {
		dst[t] = max(min(value, farthest), -farthest)
		if t > 0 && t+1 < len(x) && math.Abs(value-x[t-1]) < far && math.Abs(value-x[t+1]) < far || math.IsNaN(value) {
			continue
		}
		from := max(min(t-around/2, len(x)-around), 0)
		near = slices.DeleteFunc(append(near[:0], x[from:min(from+around, len(x))]...), math.IsNaN)
		if slices.Sort(near); len(near) >= 3 {
			// A steep rise, as before a failure, moves the neighbours too.
			middle := len(near) / 2
			rise := min(near[middle]-near[middle-1], near[middle+1]-near[middle])
			if math.Abs(value-near[middle]) > far*(1+2*rise) {
				dst[t] = math.NaN()
			}
		}
	}
}

// average makes steps of rows. The last step is whole, because what happened last matters most.
func (g *gauge) average(rows []float64) []float64 {
	if g.Stride == 1 {
		return rows
	}
	steps := make([]float64, (len(rows)+g.Stride-1)/g.Stride)
	for step, end := len(steps)-1, len(rows); step >= 0; step, end = step-1, end-g.Stride {
		sum, count := 0.0, 0.0
		for _, x := range rows[max(end-g.Stride, 0):end] {
			if !math.IsNaN(x) {
				sum, count = sum+x, count+1
			}
		}
		steps[step] = sum / count
	}
	return steps
}
