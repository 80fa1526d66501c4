package hmm

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
)

// survey finds each column's mean and variance floor. The error, which comes with a usable
// prior, names a column that has no values.
func survey(d *Data) (prior emit.Prior, err error) {
	for c := range d.columns {
		values := d.sampleOfColumn(c)
		if len(values) == 0 {
			err = fmt.Errorf("column %d has nothing but missing values", c+1)
			values = []float64{0}
		}
		mean, _ := cluster.Moments(values)
		prior.Means, prior.Floors = append(prior.Means, mean), append(prior.Floors, varianceFloor(values))
	}
	return prior, err
}

// sampleOfColumn takes values from all over the data.
func (d *Data) sampleOfColumn(column int) (values []float64) {
	const size = 4096
	rng, gap := newRand(0, 0), (d.Rows()+size-1)/size
	for first := 0; first < d.Rows(); first += gap {
		length := min(gap, d.Rows()-first)
		offset := rng.IntN(length) // a fixed stride could fall in step with a cycle in the data
		for i := range length {
			if x := d.value(first+(offset+i)%length, column); !math.IsNaN(x) {
				values = append(values, x)
				break
			}
		}
	}
	return values
}

// varianceFloor is the square of a hundredth of the narrowest interval that holds a twentieth
// of the different values. Unlike a share of the overall variance, that scales with the units
// and yet leaves room for tight clusters that lie far apart.
func varianceFloor(values []float64) float64 {
	slices.Sort(values)
	values = slices.Compact(values)
	width := math.Abs(values[0])
	if len(values) > 1 {
		span := min(max(len(values)/20, 4), len(values)-1)
		width = math.Inf(1)
		for i, high := range values[span:] {
			// Values that differ only by rounding do not make a narrow cluster.
			width = min(width, max(high-values[i], 1e-12*math.Abs(high)))
		}
	}
	if width == 0 {
		width = 1
	}
	return max(1e-4*width*width, 1e-290)
}
