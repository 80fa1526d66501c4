package emit

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// Matrix is a block of numbers whose rows lie Stride apart.
type Matrix struct {
	Values             []float64
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{make([]float64, rows*cols), rows, cols, cols} }

// Row returns row i.
func (m Matrix) Row(i int) []float64 { return m.Values[i*m.Stride:][:m.Cols] }

// slice returns count rows from the first given, for the kernels.
func (m Matrix) slice(first, count int) kernel.Matrix {
	return kernel.Matrix{Values: m.Values[first*m.Stride:], Rows: count, Cols: m.Cols, Stride: m.Stride}
}

// Batch is some observations, in no particular order. Their number is a multiple of 8.
// One goroutine uses it at a time, and a family must not change it.
type Batch struct {
	// Values has a column per observation, and a row per column of the data. After those come
	// the same rows one step earlier, and so on up to Input.Lags. A missing value is NaN,
	// as is one from before the start of its sequence.
	Values Matrix
	// Incomplete lists the observations that have a NaN.
	Incomplete []int

	scratch    [6]kernel.Matrix
	dotter     kernel.Dotter
	exceptions []int
	shift      [2]float64 // for kernel.Affine
	child      *Batch     // for a family within the one at work, which needs scratch of its own
}

// FindIncomplete sets Incomplete from Values.
func (b *Batch) FindIncomplete() {
	// A sum is NaN if any of its terms is.
	sums := b.temporary(0, 1).Row(0)
	clear(sums)
	kernel.AddRows(sums, kernel.Matrix(b.Values))
	b.Incomplete = b.Incomplete[:0]
	for j, sum := range sums {
		if math.IsNaN(sum) {
			b.Incomplete = append(b.Incomplete, j)
		}
	}
}

// temporary returns scratch with a column per observation. Each slot is separate memory;
// slots 0 and 1 belong to the methods here.
func (b *Batch) temporary(slot, rows int) kernel.Matrix {
	b.scratch[slot].Resize(rows, b.Values.Cols)
	return b.scratch[slot]
}

// completePart returns values and weights in which the incomplete observations count for
// nothing, so that the kernels can take all the others.
func (b *Batch) completePart(weights Matrix) (x, w kernel.Matrix) {
	if len(b.Incomplete) == 0 {
		return kernel.Matrix(b.Values), kernel.Matrix(weights)
	}
	blank := func(slot int, m Matrix) kernel.Matrix {
		out := b.temporary(slot, m.Rows)
		for i := range m.Rows {
			row := out.Row(i)
			copy(row, m.Row(i))
			for _, j := range b.Incomplete {
				row[j] = 0
			}
		}
		return out
	}
	return blank(0, b.Values), blank(1, weights)
}

// whole returns the same observations, for a family within the one at work.
func (b *Batch) whole() *Batch {
	if b.child == nil {
		b.child = new(Batch)
	}
	b.child.Values, b.child.Incomplete = b.Values, append(b.child.Incomplete[:0], b.Incomplete...)
	return b.child
}

// part is whole for column d alone.
func (b *Batch) part(d int) *Batch {
	part := b.whole()
	part.Values = Matrix(b.Values.slice(d, 1))
	part.Incomplete = slices.DeleteFunc(part.Incomplete, func(j int) bool { return !math.IsNaN(b.at(d, j)) })
	return part
}

// at returns column d of observation j.
func (b *Batch) at(d, j int) float64 { return b.Values.Values[d*b.Values.Stride+j] }

// pick copies the given rows of a table.
func pick(table [][]float64, rows []int) [][]float64 {
	picked := make([][]float64, len(rows))
	for i, row := range rows {
		picked[i] = slices.Clone(table[row])
	}
	return picked
}

// repeated is a table of equal rows.
func repeated(row []float64, count int) [][]float64 {
	return pick([][]float64{row}, make([]int, count))
}

func each(d Domain, columns int) Input { return Input{Columns: slices.Repeat([]Domain{d}, columns)} }

// noEvidence is a total weight too small to estimate anything from: the kernels drop terms
// near 1e-308, which would then matter.
const noEvidence = 1e-250

// blank tells whether observation j has nothing but missing values.
func (b *Batch) blank(j int) bool {
	for d := range b.Values.Rows {
		if !math.IsNaN(b.at(d, j)) {
			return false
		}
	}
	return true
}
