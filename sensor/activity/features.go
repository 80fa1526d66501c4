package activity

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/parallel"
)

// framing cuts a recording into frames of Hop rows, and describes each by the Window rows around it.
type framing struct {
	Window int `json:"window"`
	Hop    int `json:"hop"`
	// Scales is the spread of each column in training, which frees the features of its units.
	Scales []float64 `json:"scales"`
}

const (
	hopsPerWindow = 8
	axes          = 3    // of a sensor
	quiet         = 1e-6 // a variance, as a share of the column's, that is as good as none
	pairFeatures  = 2
)

// lagShares are the distances, as shares of the window, over which a signal's change is measured.
// Together they tell what a spectrum would, at a fraction of its cost.
var lagShares = [...]float64{1. / 64, 1. / 32, 1. / 16, 1. / 8, 3. / 16, 1. / 4, 3. / 8, 1. / 2}

const signalFeatures = 10 + len(lagShares)

// Places among the features of a signal.
const (
	levelFeature    = 0
	varianceFeature = 4 // its logarithm
	stepFeature     = 9 // the usual size of a small step
)

func newFraming(d *hmm.Data, window int) framing {
	f := framing{Window: window, Hop: max(window/hopsPerWindow, 1)}
	column := make([]float64, d.Rows())
	for c := range d.Columns() {
		for row := range column {
			column[row] = d.Values()[row*d.Columns()+c]
		}
		_, variance := cluster.Moments(column)
		if variance < 1e-200 {
			variance = 1
		}
		f.Scales = append(f.Scales, math.Sqrt(variance))
	}
	return f
}

func (f *framing) frames(rows int) int { return (rows + f.Hop - 1) / f.Hop }

// sensors is how many sensors of three axes the columns may come from.
func (f *framing) sensors() int {
	if len(f.Scales)%axes != 0 {
		return 0
	}
	return len(f.Scales) / axes
}

// width is the number of features.
func (f *framing) width() int {
	columns := len(f.Scales)
	return (columns+f.sensors())*signalFeatures + (columns-1+f.sensors())*pairFeatures
}

// around gives the rows that describe a frame. At the ends of a recording they shift inwards.
func (f *framing) around(frame, rows int) (from, to int) {
	from = max(min(frame*f.Hop+f.Hop/2-f.Window/2, rows-f.Window), 0)
	return from, min(from+f.Window, rows)
}

// describer computes features for one goroutine.
type describer struct {
	*framing
	signals  [][]float64 // each column, and then each sensor's magnitude
	spreads  []float64
	products []float64
}

func (f *framing) newDescriber() *describer {
	count := len(f.Scales) + f.sensors()
	d := &describer{framing: f, spreads: make([]float64, count), products: make([]float64, f.Window)}
	for range count {
		d.signals = append(d.signals, make([]float64, f.Window))
	}
	return d
}

// describe appends the features of some rows. Those of a column with a long gap are NaN.
func (d *describer) describe(dst, rows []float64) []float64 {
	d.load(rows)
	for i := range d.signals {
		dst = d.describeSignal(dst, i)
	}
	for c := range len(d.Scales) - 1 {
		dst = d.describePair(dst, c, c+1)
	}
	for s := range d.sensors() {
		dst = d.describePair(dst, axes*s, axes*s+axes-1)
	}
	return dst
}

func (d *describer) load(rows []float64) {
	columns := len(d.Scales)
	n := len(rows) / columns
	for c, scale := range d.Scales {
		x, unit := d.signals[c][:n], 1/scale
		for t := range x {
			x[t] = rows[t*columns+c] * unit
		}
		if d.signals[c] = x; math.IsNaN(floats.Sum(x)) {
			bridge(x)
		}
	}
	for s := range d.sensors() {
		x, scales := d.signals[axes*s:], d.Scales[axes*s:][:axes]
		magnitude, unit := d.signals[columns+s][:n], 1/floats.Max(scales)
		u, v, w := scales[0]*unit, scales[1]*unit, scales[2]*unit
		for t := range magnitude {
			a, b, c := u*x[0][t], v*x[1][t], w*x[2][t]
			magnitude[t] = math.Sqrt(a*a + b*b + c*c)
		}
		d.signals[columns+s] = magnitude
	}
}

// bridge draws straight lines over missing values, and level ones at the ends. A long line would
// pass for rest, so it then takes all as missing.
func bridge(x []float64) {
	last := -1
	for t := range len(x) + 1 {
		switch {
		case t < len(x) && math.IsNaN(x[t]):
			continue
		case t-last-1 > max(len(x)/4, 1) || t-last > len(x):
			floats.AddConst(math.NaN(), x)
			return
		}
		from, to := last, t
		if from < 0 {
			from = t
		} else if to == len(x) {
			to = last
		}
		for gap := last + 1; gap < t; gap++ {
			x[gap] = x[from] + (x[to]-x[from])*float64(gap-last)/float64(t-last)
		}
		last = t
	}
}

// describeSignal appends its level, trend, spread, shape and rhythm, and leaves it centred.
func (d *describer) describeSignal(dst []float64, signal int) []float64 {
	x := d.signals[signal]
	n, quarter := float64(len(x)), max(len(x)/4, 1)
	mean := floats.Sum(x) / n
	floats.AddConst(-mean, x)
	variance := floats.Dot(x, x)/n + quiet
	spread, squares := math.Sqrt(variance), floats.MulTo(d.products[:len(x)], x, x)
	d.spreads[signal] = spread

	trend := (floats.Sum(x[len(x)-quarter:]) - floats.Sum(x[:quarter])) / float64(quarter)
	middle := floats.Sum(x[quarter:max(len(x)-quarter, quarter)]) / n
	early, late := floats.Sum(squares[:len(x)/2])/n+quiet, floats.Sum(squares[(len(x)+1)/2:])/n+quiet
	var cubes, steps float64
	for t, lag := 0, d.lag(1./32); t+lag < len(x); t++ {
		step := x[t+lag] - x[t]
		cubes, steps = cubes+step*step*step, steps+step*step
	}
	steps = steps/n + quiet
	dst = append(dst, mean, trend, middle, spread, math.Log(variance), (late-early)/(late+early),
		floats.Dot(squares, x)/(n*variance*spread), math.Log(1+floats.Dot(squares, squares)/(n*variance*variance)),
		cubes/(n*steps*math.Sqrt(steps)), math.Sqrt(steps))
	for _, share := range lagShares {
		change := 0.0
		if lag := d.lag(share); lag < len(x) {
			before, after := x[:len(x)-lag], x[lag:]
			change = (floats.Dot(before, before) + floats.Dot(after, after) - 2*floats.Dot(before, after)) / float64(len(after))
		}
		dst = append(dst, math.Log((max(change, 0)+quiet)/variance))
	}
	return dst
}

func (f *framing) lag(share float64) int { return max(int(share*float64(f.Window)), 1) }

// describePair appends how two columns move together, and which of them leads.
func (d *describer) describePair(dst []float64, first, second int) []float64 {
	x, y := d.signals[first], d.signals[second]
	scale, lag := float64(len(x))*d.spreads[first]*d.spreads[second], min(d.lag(1./16), len(x))
	lead := floats.Dot(x[:len(x)-lag], y[lag:]) - floats.Dot(y[:len(x)-lag], x[lag:])
	return append(dst, floats.Dot(x, y)/scale, lead/scale)
}

// features describes every frame of one recording.
func (f *framing) features(values []float64, workers int) []float64 {
	const framesPerTask = 512
	columns, width := len(f.Scales), f.width()
	rows := len(values) / columns
	frames := f.frames(rows)
	features := make([]float64, frames*width)
	parallel.For((frames+framesPerTask-1)/framesPerTask, parallel.Workers(workers), func(_, task int) {
		d := f.newDescriber()
		for frame := task * framesPerTask; frame < min((task+1)*framesPerTask, frames); frame++ {
			from, to := f.around(frame, rows)
			d.describe(features[frame*width:][:0], values[from*columns:to*columns])
		}
	})
	return features
}
