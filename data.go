package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/transform"
)

// Missing is the symbol of a missing observation. Among numbers, NaN is.
const Missing = -1

// MaxRows is the most rows that one Data holds.
const MaxRows = math.MaxInt32 - 1<<20

// Data is one or more sequences of observations, end to end. It is checked once, when it is
// made, and shares the caller's slice, which must not change while the Data is in use.
type Data struct {
	symbols []int32
	values  []float64
	columns int
	ends    []int

	transform transform.Transform // what it has been through

	// Enough to tell, without another pass, whether a model can take the data.
	incomplete bool
	alphabet   int       // the largest symbol plus one
	counts     []bool    // per column: whether it holds only whole numbers from 0
	checked    *sync.Map // of checkedColumn
}

// Numbers makes Data of rows of so many columns each. Lengths gives the rows of each sequence;
// without it there is one sequence.
func Numbers(values []float64, columns int, lengths ...int) (*Data, error) {
	if columns < 1 || len(values)%columns != 0 {
		return nil, fmt.Errorf("%d values do not make rows of %d columns", len(values), columns)
	}
	d := &Data{values: values, columns: columns}
	if err := d.divide(len(values)/columns, lengths); err != nil {
		return nil, err
	}
	if err := d.inspect(); err != nil {
		return nil, err
	}
	return d, nil
}

// inspect checks the numbers, and notes what they are like.
func (d *Data) inspect() error {
	values, columns := d.values, d.columns
	d.counts, d.checked = slices.Repeat([]bool{true}, columns), new(sync.Map)
	for row := range d.Rows() {
		for c, x := range values[row*columns:][:columns] {
			switch {
			case math.Abs(x) <= valid.Largest:
				d.counts[c] = d.counts[c] && isCount(x)
			case math.IsNaN(x):
				d.incomplete = true
			default:
				return d.errorAt(row, c, checkValue(x, emit.Real, 0))
			}
		}
	}
	return nil
}

// Symbols makes Data of indexes into an alphabet. Lengths is as for [Numbers].
func Symbols(symbols []int32, lengths ...int) (*Data, error) {
	d := &Data{symbols: symbols, columns: 1}
	if err := d.divide(len(symbols), lengths); err != nil {
		return nil, err
	}
	for row, symbol := range symbols {
		if symbol < Missing || symbol == math.MaxInt32 {
			return nil, d.errorAt(row, 0, fmt.Errorf("%d is not a symbol: they count from 0", symbol))
		}
		d.alphabet, d.incomplete = max(d.alphabet, int(symbol)+1), d.incomplete || symbol == Missing
	}
	return d, nil
}

func (d *Data) divide(rows int, lengths []int) error {
	switch {
	case rows == 0:
		return errors.New("there are no observations")
	case rows > MaxRows:
		return fmt.Errorf("%d rows are more than the limit of %d", rows, MaxRows)
	case len(lengths) == 0:
		lengths = []int{rows}
	}
	d.ends = make([]int, len(lengths))
	end := 0
	for i, length := range lengths {
		if length < 1 {
			return fmt.Errorf("sequence %d has length %d; it needs at least one observation", i, length)
		}
		if length > rows-end {
			return fmt.Errorf("the lengths add up to more than the %d rows", rows)
		}
		end += length
		d.ends[i] = end
	}
	if end != rows {
		return fmt.Errorf("the lengths add up to %d, but there are %d rows", end, rows)
	}
	return nil
}

// Rows is the number of observations in all sequences.
func (d *Data) Rows() int { return d.ends[len(d.ends)-1] }

// Columns is the number of values in each row.
func (d *Data) Columns() int { return d.columns }

// Values returns the numbers, row by row, which must not be changed. It is nil for symbols.
func (d *Data) Values() []float64 { return d.values }

// Symbols returns the symbols, which must not be changed. It is nil for numbers.
func (d *Data) Symbols() []int32 { return d.symbols }

// Sequences is the number of sequences.
func (d *Data) Sequences() int { return len(d.ends) }

// Bounds gives the rows of a sequence: from the first, up to but not including the second.
func (d *Data) Bounds(sequence int) (from, to int) {
	if sequence > 0 {
		from = d.ends[sequence-1]
	}
	return from, d.ends[sequence]
}

func (d *Data) sequenceOf(row int) int {
	sequence, _ := slices.BinarySearch(d.ends, row+1)
	return sequence
}

// At gives one value, or the index of a symbol. It is NaN if that is missing.
func (d *Data) At(row, column int) float64 {
	switch {
	case d.symbols == nil:
		return d.values[row*d.columns+column]
	case d.symbols[row] == Missing:
		return math.NaN()
	}
	return float64(d.symbols[row])
}

// blank tells whether some rows hold nothing but missing values. Those score exactly 0,
// though the probabilities of the paths through them add up to 1 only to rounding.
func (d *Data) blank(from, to int) bool {
	if !d.incomplete {
		return false
	}
	for i := from * d.columns; i < to*d.columns; i++ {
		if !math.IsNaN(d.At(i/d.columns, i%d.columns)) {
			return false
		}
	}
	return true
}

// Lengths gives the number of rows in each sequence.
func (d *Data) Lengths() []int {
	lengths := make([]int, d.Sequences())
	for i := range lengths {
		from, to := d.Bounds(i)
		lengths[i] = to - from
	}
	return lengths
}
