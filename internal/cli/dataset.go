package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// observations are rows of symbols, or else of numbers.
type observations struct {
	symbols []int32
	values  []float64
	width   int
}

func (o observations) rows() int { return len(o.symbols) + len(o.values)/max(o.width, 1) }

func (o observations) slice(start, end int) observations {
	if o.symbols != nil {
		o.symbols = o.symbols[start:end]
	} else {
		o.values = o.values[start*o.width : end*o.width]
	}
	return o
}

func (o observations) data(lengths ...int) (*hmm.Data, error) {
	if o.symbols != nil {
		return hmm.Symbols(o.symbols, lengths...)
	}
	return hmm.Numbers(o.values, o.width, lengths...)
}

// An updater takes in a row at a time, as a Filter does.
type updater interface {
	Update(x ...float64) ([]float64, error)
	UpdateSymbol(symbol int32) ([]float64, error)
}

func (o observations) update(f updater, row int) ([]float64, error) {
	if o.symbols != nil {
		return f.UpdateSymbol(o.symbols[row])
	}
	return f.Update(o.values[row*o.width : (row+1)*o.width]...)
}

// dataset is rows of a table, as the library takes them.
type dataset struct {
	*hmm.Data
	observations observations // in the grouped order
	reader       *table.Reader
	rows         *table.Rows
	groups       table.Groups
}

func readDataset(r *table.Reader) (*dataset, error) {
	rows, err := r.ReadAll()
	if err != nil {
		return nil, err
	}
	return newDataset(r, rows)
}

func newDataset(r *table.Reader, rows *table.Rows) (_ *dataset, err error) {
	d := &dataset{reader: r, rows: rows, groups: rows.Group()}
	d.observations = observations{table.Gather(d.groups, rows.Symbols), table.Gather(d.groups, rows.Values), r.Width()}
	d.Data, err = d.observations.data(d.groups.Lengths...)
	return d, d.locate(err)
}

// filterSequence leaves a filter at the end of one sequence.
func (d *dataset) filterSequence(f *hmm.Filter, sequence int) error {
	const worthABatch = 256
	start, end := d.Bounds(sequence)
	if f.Reset(); end-start >= worthABatch {
		whole, err := d.observations.slice(start, end).data()
		if err == nil && f.Advance(whole) == nil && !math.IsInf(f.LogLik(), -1) {
			return nil
		}
		f.Reset() // row by row, the fault gets its line
	}
	for row := start; row < end; row++ {
		if _, err := d.observations.update(f, row); err != nil {
			return locate(d.reader, d.rows, d.groups.Row(row), err)
		}
	}
	return nil
}

// locate gives an error about the data the file and the line in place of the step.
func (d *dataset) locate(err error) error {
	if e, ok := errors.AsType[*hmm.DataError](err); ok {
		return locate(d.reader, d.rows, d.groups.Row(e.Row), e)
	}
	return err
}

// locate gives an error about the data the place of one of some rows.
func locate(r *table.Reader, rows *table.Rows, row int, err error) error {
	return locateLine(r, rows.SequenceOf(row), rows.Line(row), err)
}

func locateLine(r *table.Reader, sequence int32, line int, err error) error {
	column := -1
	if e, ok := errors.AsType[*hmm.DataError](err); ok {
		column, err = e.Column, e.Err
	}
	if r.SequenceColumn() != "" {
		err = fmt.Errorf("in sequence %q: %w", r.Sequences()[sequence], err)
	}
	return r.ErrorAt(line, column, err)
}
