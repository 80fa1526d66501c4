package vision

import "github.com/gohmm/hmm/internal/nums"

// A field has a number for each cell of a picture: each square of so many pixels.
type field struct {
	cell, columns int
	values        []float64
}

func newField(p *picture, cell int) field {
	columns, rows := (p.width+cell-1)/cell, (p.height+cell-1)/cell
	return field{cell, columns, make([]float64, columns*rows)}
}

// row returns the cells that a row of pixels lies in.
func (f field) row(y int) []float64 { return f.values[y/f.cell*f.columns:][:f.columns] }

func (f field) total() float64 { return nums.Sum(f.values) }

// blurPasses is how often blur averages a cell with its neighbours. Together they are close to
// a Gaussian with a standard deviation of 1.4 cells.
const blurPasses = 4

// blur takes all beyond the edges for 0.
func (f field) blur() {
	above := make([]float64, f.columns)
	for range blurPasses {
		for from := 0; from < len(f.values); from += f.columns {
			row, left := f.values[from:][:f.columns], 0.0
			for x, v := range row {
				if row[x] = left + 2*v; x+1 < len(row) {
					row[x] += row[x+1]
				}
				left = v
			}
		}
		clear(above)
		for from := 0; from < len(f.values); from += f.columns {
			row, below := f.values[from:][:f.columns], f.values[from+f.columns:]
			for x, v := range row {
				if row[x] = (above[x] + 2*v) / 16; x < len(below) {
					row[x] += below[x] / 16
				}
				above[x] = v
			}
		}
	}
}

// subtract sets dst to a row of pixels less the field, which is interpolated between cells' centres.
func (f field) subtract(dst []float64, pixels []uint16, y int) {
	half, size := f.cell/2, float64(f.cell)
	y = max(y-half, 0)
	upper := f.row(y)
	lower, down := upper, float64(y%f.cell)/size
	if (y/f.cell+1)*f.columns < len(f.values) {
		lower = f.row(y + f.cell)
	}
	from, left := 0, upper[0]+down*(lower[0]-upper[0])
	for column := 0; from < len(pixels); column++ {
		right := left
		if column < f.columns {
			right = upper[column] + down*(lower[column]-upper[column])
		}
		to := min(column*f.cell+half, len(pixels))
		level, slope, out := left, (right-left)/size, dst[from:to]
		for x, v := range pixels[from:to] {
			out[x] = float64(v) - level
			level += slope
		}
		from, left = to, right
	}
}
