package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report/chart"
	"github.com/gohmm/hmm/transform"
)

// A Timeline says where rows lie on the horizontal axis. Its zero value numbers them from 1.
type Timeline struct {
	// Times, if given, has one for each row. They should never go back, or else rows are numbered instead.
	// In a lone sequence 1 in 20 may, as when clocks change: each is put with the latest before it.
	Times []float64
	Label string // of the times
	Dates bool   // the times are seconds since 1970
	// Sequences, if there are several, lie end to end.
	Sequences []Sequence
}

// A Sequence is a named run of rows.
type Sequence struct {
	Name string
	Rows int
}

// mostSequences is how many can be told apart in a picture.
const mostSequences = 2000

// settled has a time for each of so many rows.
func (t Timeline) settled(rows int) Timeline {
	if len(t.Times) == rows {
		times, moved := rising(t.Times)
		if (moved == 0 || moved <= rows/20 && len(t.Sequences) < 2) && times[0] < times[rows-1] {
			t.Times = times
			return t
		}
	}
	t.Times, t.Label, t.Dates = counting(1, rows), "row", false
	if len(t.Sequences) > 1 {
		t.Label = fmt.Sprintf("row, with %d sequences end to end", len(t.Sequences))
	}
	return t
}

// rising moves each time that is missing or goes back to the latest before it, and counts those.
func rising(times []float64) (_ []float64, moved int) {
	times, latest := slices.Clone(times), times[0]
	for row, time := range times {
		if !(time >= latest && math.Abs(time) < 1e150) {
			times[row] = latest
			moved++
		}
		latest = times[row]
	}
	return times, moved
}

func counting(first, count int) []float64 {
	numbers := make([]float64, count)
	for i := range numbers {
		numbers[i] = float64(first + i)
	}
	return numbers
}

// starts gives the first row of each sequence, if there are several and not too many to show.
func (t Timeline) starts() (rows []int) {
	if len(t.Sequences) < 2 || len(t.Sequences) > mostSequences {
		return nil
	}
	row := 0
	for _, s := range t.Sequences {
		rows, row = append(rows, row), row+s.Rows
	}
	return rows
}

// edge is the time halfway between a row and the one before, or that of the first or last row.
func (t Timeline) edge(row int) float64 {
	return (t.Times[max(row-1, 0)] + t.Times[min(row, len(t.Times)-1)]) / 2
}

func (t Timeline) axis() chart.Axis {
	whole := !slices.ContainsFunc(t.Times, func(x float64) bool { return x != math.Trunc(x) })
	return chart.Axis{Label: t.Label, Dates: t.Dates, Whole: whole, Include: []float64{t.Times[0], t.Times[len(t.Times)-1]}}
}

// A Column is one series of observations. NaN is a missing one.
type Column struct {
	Name    string
	Values  []float64
	Symbols []string // if given, the values are indexes into these
}

// present is a copy of the values that are not missing.
func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

// columnsOf gives the columns of some data under a model's names, after the model's transform.
func columnsOf(m *hmm.Model, d *hmm.Data) ([]Column, error) {
	changed, err := d.Transformed(m.Transform())
	if err != nil {
		return nil, err
	}
	if in := m.Input(); d.Columns() != len(in.Columns) {
		return nil, fmt.Errorf("the model has %d columns, and the data %d", len(in.Columns), d.Columns())
	}
	columns := make([]Column, d.Columns())
	for c, name := range ModelledNames(m) {
		columns[c] = Column{name, valuesOf(changed, c), symbolsOf(m, c)}
	}
	return columns, nil
}

// withOriginals puts the untransformed form of a column, such as a price, before it.
func withOriginals(m *hmm.Model, d *hmm.Data, columns []Column) (all []Column) {
	changes := m.Transform()
	for c, column := range columns {
		if changes != nil && changes[c].Active() {
			all = append(all, Column{Name: m.ColumnNames()[c], Values: valuesOf(d, c)})
		}
		all = append(all, column)
	}
	return all
}

func valuesOf(d *hmm.Data, column int) []float64 {
	values := make([]float64, d.Rows())
	for row := range values {
		values[row] = d.At(row, column)
	}
	return values
}

func symbolsOf(m *hmm.Model, column int) []string {
	if symbols := m.Symbols(); symbols != nil && column == 0 { // any others are drivers
		return symbols
	}
	if in := ownInput(m); column < len(in.Columns) && in.Columns[column] == emit.Symbol {
		return in.Alphabets[column]
	}
	return nil
}

func compiled(m *hmm.Model) emit.Emission {
	e, _ := m.Emission().Compile() // it is a model's own
	return e
}

// ownInput is what the emission itself takes: transformed values, and no drivers.
func ownInput(m *hmm.Model) emit.Input { return m.Emission().Input(compiled(m).Size().Columns) }

// ModelledNames names a model's columns as its emission sees them, such as log-return(close).
func ModelledNames(m *hmm.Model) []string {
	names := m.ColumnNames()
	for c, column := range m.Transform() {
		if column.Change != transform.None {
			names[c] = string(column.Change) + "(" + names[c] + ")"
		}
	}
	return names
}
