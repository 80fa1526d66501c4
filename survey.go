package hmm

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/spill"
)

// survey finds each column's mean and variance floor. The error, which comes with a usable
// prior, names a column that has no values.
func survey(d *Data) (prior emit.Prior, err error) {
	means, seen := d.columnMeans()
	if c := slices.Index(seen, 0); c >= 0 {
		err = fmt.Errorf("column %d has nothing but missing values", c+1)
	}
	return emit.Prior{Means: means, Floors: d.varianceFloors(seen)}, err
}

// columnMeans also counts the values of each column. It takes all rows, so that shards add up to the whole.
func (d *Data) columnMeans() (means, seen []float64) {
	const blockRows = 256 // stay in the cache while each of their columns is added up
	means, seen = make([]float64, d.columns), make([]float64, d.columns)
	for _, symbol := range d.symbols {
		if symbol != Missing {
			means[0], seen[0] = means[0]+float64(symbol), seen[0]+1
		}
	}
	for block := range slices.Chunk(d.values, blockRows*d.columns) {
		for c := range means {
			sum, count := 0.0, 0
			for i := c; i < len(block); i += d.columns {
				if x := block[i]; !math.IsNaN(x) {
					sum, count = sum+x, count+1
				}
			}
			means[c], seen[c] = means[c]+sum, seen[c]+float64(count)
		}
	}
	for c := range means {
		means[c] /= max(seen[c], 1)
	}
	return means, seen
}

func (d *Data) varianceFloors(seen []float64) (floors []float64) {
	for c := range d.columns {
		values := []float64{0}
		if seen[c] > 0 {
			values = d.sampleOfColumn(c)
		}
		floors = append(floors, varianceFloor(values))
	}
	return floors
}

// sampleOfColumn takes values from all over the data.
func (d *Data) sampleOfColumn(column int) (values []float64) {
	const size = 4096
	rng, gap := newRand(0, 0), (d.Rows()+size-1)/size
	for first := 0; first < d.Rows(); first += gap {
		spill.Jump()
		length := min(gap, d.Rows()-first)
		offset := rng.IntN(length) // a fixed stride could fall in step with a cycle in the data
		for i := range length {
			if x := d.At(first+(offset+i)%length, column); !math.IsNaN(x) {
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

// hasWholeRows tells whether a family with lags or covariates, which skips the rows that lack a value
// or a regressor, has any left.
func (d *Data) hasWholeRows(in emit.Input) bool {
	if in.Lags+in.Covariates == 0 {
		return true
	}
	for sequence := range d.Sequences() {
		before := 0
		for row, end := d.Bounds(sequence); row < end; row++ {
			c := 0
			for c < d.columns && !math.IsNaN(d.At(row, c)) {
				c++
			}
			if c == d.columns && before >= in.Lags {
				return true
			}
			if before++; c < d.columns-in.Covariates {
				before = 0
			}
		}
	}
	return false
}
