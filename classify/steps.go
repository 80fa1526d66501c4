package classify

import (
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/cluster"
)

// cases is sequences of numbers, or else of symbols, that can be picked one by one.
type cases struct {
	values  [][]float64
	symbols [][]int32
	width   int
}

func split(d *hmm.Data) cases {
	c := cases{width: d.Columns()}
	for i := range d.Sequences() {
		if from, to := d.Bounds(i); d.Symbols() != nil {
			c.symbols = append(c.symbols, d.Symbols()[from:to])
		} else {
			c.values = append(c.values, d.Values()[from*c.width:to*c.width])
		}
	}
	return c
}

func (c cases) count() int { return len(c.values) + len(c.symbols) }

func (c cases) length(i int) int {
	if c.symbols != nil {
		return len(c.symbols[i])
	}
	return len(c.values[i]) / c.width
}

// evidence is the length of a case, without what is missing.
func (c cases) evidence(i int) float64 {
	present := 0
	if c.symbols != nil {
		for _, symbol := range c.symbols[i] {
			present += min(int(symbol)-hmm.Missing, 1)
		}
		return float64(present)
	}
	for _, x := range c.values[i] {
		if !math.IsNaN(x) {
			present++
		}
	}
	return float64(present) / float64(c.width)
}

func (c cases) pick(indexes []int) cases {
	return cases{pick(c.values, indexes), pick(c.symbols, indexes), c.width}
}

// cropped keeps the start of each case, which is enough to show its texture.
func (c cases) cropped(length int) cases {
	short := cases{width: c.width}
	for _, values := range c.values {
		short.values = append(short.values, values[:min(len(values), length*c.width)])
	}
	for _, symbols := range c.symbols {
		short.symbols = append(short.symbols, symbols[:min(len(symbols), length)])
	}
	return short
}

func pick[T any](all []T, indexes []int) (picked []T) {
	if all == nil {
		return nil
	}
	for _, i := range indexes {
		picked = append(picked, all[i])
	}
	return picked
}

func (c cases) join() (*hmm.Data, error) {
	lengths := make([]int, c.count())
	for i := range lengths {
		lengths[i] = c.length(i)
	}
	if c.symbols != nil {
		return hmm.Symbols(slices.Concat(c.symbols...), lengths...)
	}
	return hmm.Numbers(slices.Concat(c.values...), c.width, lengths...)
}

// steps turns rows into the steps of a design, before scaling.
func (d Design) steps(c cases) cases {
	if c.symbols != nil {
		return c
	}
	steps := cases{width: d.width(c.width)}
	for _, rows := range c.values {
		values := average(rows, c.width, d.Stride, steps.width)
		if d.Slopes > 0 {
			addSlopes(values, c.width)
		}
		steps.values = append(steps.values, values)
	}
	return steps
}

func (d Design) width(columns int) int {
	if d.Slopes > 0 {
		return 2 * columns
	}
	return columns
}

// average returns a step of so many values for each stride of rows, with their means in front.
func average(rows []float64, columns, stride, width int) []float64 {
	steps := make([]float64, (len(rows)/columns+stride-1)/stride*width)
	at := 0
	for block := range slices.Chunk(rows, stride*columns) {
		for c := range columns {
			sum, count := 0.0, 0.0
			for i := c; i < len(block); i += columns {
				if !math.IsNaN(block[i]) {
					sum, count = sum+block[i], count+1
				}
			}
			steps[at+c] = sum / count
		}
		at += width
	}
	return steps
}

// addSlopes fills the second half of each step with the change from the one before to the one after.
func addSlopes(steps []float64, columns int) {
	width := 2 * columns
	for at := 0; at < len(steps); at += width {
		before, after := max(at-width, 0), min(at+width, len(steps)-width)
		for c := range columns {
			steps[at+columns+c] = steps[after+c] - steps[before+c]
		}
	}
}

// scaling brings each value of a step to a mean of 0 and a spread of 1, or of a slope's weight.
type scaling struct {
	Centres []float64 `json:"centres,omitempty"`
	Scales  []float64 `json:"scales,omitempty"`
}

func (d Design) newScaling(steps cases) (s scaling) {
	var column []float64
	for c := 0; c < steps.width && steps.symbols == nil; c++ {
		column = column[:0]
		for _, values := range steps.values {
			for i := c; i < len(values); i += steps.width {
				column = append(column, values[i])
			}
		}
		mean, variance := cluster.Moments(column)
		scale := math.Sqrt(variance)
		if scale <= max(1e-12*math.Abs(mean), 1e-100) {
			scale = 1
		}
		if d.Slopes > 0 && 2*c >= steps.width {
			scale /= d.Slopes
		}
		s.Centres, s.Scales = append(s.Centres, mean), append(s.Scales, scale)
	}
	return s
}

func (s scaling) apply(steps cases) {
	const farthest = 1e6 // keeps every score finite
	for _, values := range steps.values {
		for step := range slices.Chunk(values, steps.width) {
			for c, x := range step {
				step[c] = max(min((x-s.Centres[c])/s.Scales[c], farthest), -farthest)
			}
		}
	}
}
