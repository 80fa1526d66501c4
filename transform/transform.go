// Package transform is what is done to numbers before they are modelled: taking changes from
// row to row, and sorting values into bins. A model stores its Transform, and applies it by itself.
//
// Every row gives a row. The first change of a sequence is missing, as are the two changes
// beside a missing value.
package transform

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Transform says what is done to each column. An empty one does nothing.
type Transform []Column

// Column is what is done to one column: first the change, and then the binning.
type Column struct {
	Change Change `json:"change,omitempty"`
	// Edges rise, and turn a value into the index of its bin: the number of edges below it.
	Edges []float64 `json:"edges,omitempty"`
}

// Change is a way to compare a value with the one before.
type Change string

// The changes.
const (
	None      Change = ""
	Diff      Change = "diff"       // x - previous
	LogReturn Change = "log-return" // 100 × log(x / previous)
)

// Check tells why t cannot be applied to so many columns, if it cannot.
func (t Transform) Check(columns int) error {
	if len(t) != 0 && len(t) != columns {
		return fmt.Errorf("transform has %d entries, want one for each of %d columns", len(t), columns)
	}
	for c, column := range t {
		if column.Change != None && column.Change != Diff && column.Change != LogReturn {
			return fmt.Errorf("transform[%d].change is %q; the changes are %s and %s", c, column.Change, Diff, LogReturn)
		}
		field := fmt.Sprintf("transform[%d].edges", c)
		if err := valid.Row(field, column.Edges, len(column.Edges), valid.Location); err != nil {
			return err
		}
		for i := 1; i < len(column.Edges); i++ {
			if column.Edges[i] <= column.Edges[i-1] {
				return fmt.Errorf("%s must rise, but %v follows %v", field, column.Edges[i], column.Edges[i-1])
			}
		}
	}
	return nil
}

// Clone copies t. It is nil if t does nothing.
func (t Transform) Clone() Transform {
	if !slices.ContainsFunc(t, Column.Active) {
		return nil
	}
	t = slices.Clone(t)
	for c := range t {
		t[c].Edges = append([]float64(nil), t[c].Edges...)
	}
	return t
}

// Equal tells whether two transforms do the same.
func (t Transform) Equal(other Transform) bool {
	return slices.EqualFunc(t, other, func(a, b Column) bool { return a.Change == b.Change && slices.Equal(a.Edges, b.Edges) })
}

// Active tells whether anything is done to the column.
func (c Column) Active() bool { return c.Change != None || len(c.Edges) > 0 }

// Apply transforms the value x, which followed previous. NaN is a missing value.
func (c Column) Apply(x, previous float64) (float64, error) {
	switch c.Change {
	case Diff:
		x -= previous
	case LogReturn:
		if x <= 0 {
			return 0, fmt.Errorf("%v has no log return, which takes values above 0 such as prices", x)
		}
		if ratio := x / previous; ratio > 1e-300 && ratio < 1e300 {
			x = 100 * math.Log(ratio)
		} else if !math.IsNaN(ratio) {
			x = 100 * (kernel.Logarithm(x) - kernel.Logarithm(previous))
		} else {
			x = ratio
		}
	}
	if len(c.Edges) > 0 && !math.IsNaN(x) {
		bin, _ := slices.BinarySearch(c.Edges, x)
		return float64(bin), nil
	}
	return x, nil
}

// Undo returns a value that Apply turns into y. A bin gives a value within it. Without a
// previous value, differences start from 0 and returns from 100.
func (c Column) Undo(y, previous float64) float64 {
	if len(c.Edges) > 0 {
		y = c.within(int(y))
	}
	switch first := math.IsNaN(previous); {
	case c.Change == Diff && first:
		return 0
	case c.Change == Diff:
		return previous + y
	case c.Change == LogReturn && first:
		return 100
	case c.Change == LogReturn:
		return previous * math.Exp(y/100)
	}
	return y
}
