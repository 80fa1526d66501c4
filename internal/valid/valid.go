// Package valid checks a model's parameters. Its errors name the field as the model file does,
// with indexes from 0.
package valid

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
)

// Largest is the greatest size of an observation or a location: the square of a difference of
// two such numbers is still finite.
const Largest = 1e150

// Range is the values that a parameter may take.
type Range struct {
	Low, High float64
	Rule      string // the range in words
}

// The usual ranges.
var (
	Probability = Range{0, 1 + sumTolerance, "a probability lies between 0 and 1"}
	Location    = Range{-Largest, Largest, "it must lie between -1e150 and 1e150"}
	Rate        = Range{0, Largest, "a rate lies between 0 and 1e150"}
	Scale       = Range{1 / Largest, Largest, "a scale must be positive (1e-150 to 1e150)"}
	Variance    = Range{1e-300, 1e305, "a variance must be positive (1e-300 to 1e305)"}
)

// Holds tells whether x is in the range. NaN never is.
func (r Range) Holds(x float64) bool { return x >= r.Low && x <= r.High }

// Row checks the length of a row, and each value.
func Row(field string, row []float64, length int, r Range) error {
	if len(row) != length {
		return fmt.Errorf("%s has %d values, want %d", field, len(row), length)
	}
	for i, x := range row {
		if !r.Holds(x) {
			return fmt.Errorf("%s[%d] is %v: %s", field, i, x, r.Rule)
		}
	}
	return nil
}

// Count checks the number of rows of a table.
func Count(field string, have, want int) error {
	if have != want {
		return fmt.Errorf("%s has %d rows, want %d", field, have, want)
	}
	return nil
}

// Table checks a table's shape and values.
func Table(field string, table [][]float64, rows, cols int, r Range) error {
	if err := Count(field, len(table), rows); err != nil {
		return err
	}
	for i, row := range table {
		if err := Row("", row, cols, r); err != nil {
			return fmt.Errorf("%s[%d]%w", field, i, err)
		}
	}
	return nil
}

// Shape gives the shape of a table that must not be empty, going by its first row.
func Shape[T any](field string, table [][]T) (rows, cols int, err error) {
	if len(table) == 0 || len(table[0]) == 0 {
		return 0, 0, fmt.Errorf("%s is missing or empty", field)
	}
	return len(table), len(table[0]), nil
}

// sumTolerance admits probabilities that were rounded to six places, or held as float32.
const sumTolerance = 1e-5

// Normalise checks that probabilities add up to 1, and if they are only close, makes them.
// It leaves its own results alone, so a saved model loads with the same bits.
func Normalise(field string, probabilities []float64) error {
	sum := nums.Sum(probabilities)
	if math.Abs(sum-1) > sumTolerance {
		return fmt.Errorf("%s adds up to %.8g, not 1", field, sum)
	}
	rounding := 0x1p-52 * float64(len(probabilities)+2)
	for i, p := range probabilities {
		if math.Abs(sum-1) > rounding {
			p /= sum
		}
		probabilities[i] = min(p, 1)
	}
	return nil
}

// Distributions checks a table whose rows are distributions, and returns a normalised copy.
func Distributions(field string, table [][]float64, rows, cols int) ([][]float64, error) {
	if err := Table(field, table, rows, cols, Probability); err != nil {
		return nil, err
	}
	table = Clone(table)
	for i, row := range table {
		if err := Normalise("", row); err != nil {
			return nil, fmt.Errorf("%s[%d]%w", field, i, err)
		}
	}
	return table, nil
}

// Names checks that there are no names, or the right number of different ones.
func Names(field string, names []string, count int) error {
	if len(names) != 0 && len(names) != count {
		return fmt.Errorf("%s has %d names, want %d", field, len(names), count)
	}
	seen := make(map[string]bool, len(names))
	for i, name := range names {
		if seen[name] {
			return fmt.Errorf("%s[%d] repeats the name %q", field, i, name)
		}
		seen[name] = true
	}
	return nil
}

// Histories limits the work of an emission that depends on so many earlier states.
func Histories(states, memory int) error {
	const most = 1 << 14
	if memory > 0 && math.Pow(float64(states), float64(memory+1)) > most {
		return fmt.Errorf("%d states over %d steps make more than the limit of %d histories; use fewer states or lags", states, memory+1, most)
	}
	return nil
}

// Clone copies a table, so that a checked one cannot be changed from outside.
func Clone(table [][]float64) [][]float64 {
	clone := slices.Clone(table)
	for i, row := range clone {
		clone[i] = slices.Clone(row)
	}
	return clone
}
