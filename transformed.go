package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/spill"
	"github.com/gohmm/hmm/transform"
)

// Transformed returns the data after a transform, with the same rows. A single column in bins
// becomes symbols. A model fitted to the result keeps the transform, and so takes data like d.
func (d *Data) Transformed(t transform.Transform) (*Data, error) {
	switch t = t.Clone(); {
	case d == nil || d.ends == nil:
		return nil, errNoData
	case t == nil:
		return d, nil
	}
	return d.transformed(t, nil)
}

// transformed takes d for one sequence that follows the row previous, if that is given.
func (d *Data) transformed(t transform.Transform, previous []float64) (*Data, error) {
	switch {
	case d.transform != nil:
		return nil, errors.New("the data has been through another transform already")
	case d.symbols != nil:
		return nil, errors.New("a transform takes numbers, but the data is symbols")
	}
	if err := t.Check(d.columns); err != nil {
		return nil, err
	}
	ends, values := d.ends, spill.Make[float64](len(d.values))
	if previous == nil {
		previous = missingValues(d.columns)
	} else {
		ends = ends[len(ends)-1:]
	}
	row := 0
	for _, end := range ends {
		for before := previous; row < end; row++ {
			x := d.values[row*d.columns:][:d.columns]
			if c, err := applyToRow(t, values[row*d.columns:], x, before); err != nil {
				return nil, d.errorAt(row, c, err)
			}
			before = x
		}
	}
	out := &Data{values: values, columns: d.columns, ends: d.ends, transform: t}
	if len(t) > 1 || len(t[0].Edges) == 0 {
		return out, out.inspect()
	}
	out.values, out.symbols, out.alphabet = nil, spill.Make[int32](len(values)), len(t[0].Edges)+1
	for row, x := range values {
		out.symbols[row] = symbolOf(x)
		out.incomplete = out.incomplete || math.IsNaN(x)
	}
	return out, nil
}

func applyToRow(t transform.Transform, dst, x, previous []float64) (column int, err error) {
	for c := range t {
		if dst[c], err = t[c].Apply(x[c], previous[c]); err != nil {
			return c, err
		}
	}
	return 0, nil
}

func missingValues(count int) []float64 { return slices.Repeat([]float64{math.NaN()}, count) }

func symbolOf(x float64) int32 {
	if math.IsNaN(x) {
		return Missing
	}
	return int32(x)
}

// prepare returns data as the emission takes it, or why it cannot. Preparing twice does no harm.
func (m *Model) prepare(d *Data) (*Data, error) { return m.prepareAfter(d, nil) }

// prepareAfter is prepare, with previous as for Data.transformed.
func (m *Model) prepareAfter(d *Data, previous []float64) (_ *Data, err error) {
	if m.transform != nil && d != nil && d.ends != nil && !m.transform.Equal(d.transform) {
		if err := checkShape(m.Input(), d.symbols != nil, d.columns); err != nil && d.transform == nil {
			return nil, err
		}
		if d, err = d.transformed(m.transform, previous); err != nil {
			return nil, err
		}
	}
	return d, d.suits(m.input)
}

// trainedOn gives the model the transform that its training data went through.
func (m *Model) trainedOn(d *Data) *Model {
	if d.transform == nil {
		return m
	}
	next := *m
	next.transform = d.transform
	return &next
}

// checkBins makes sure that the emission has a symbol for each bin.
func checkBins(t transform.Transform, in emit.Input) error {
	for c, column := range t {
		if bins := len(column.Edges) + 1; bins > 1 && (in.Columns[c] != emit.Symbol || in.Alphabet(c) != bins) {
			return fmt.Errorf("transform[%d] makes %d bins, so its column needs a categorical emission of %d symbols", c, bins, bins)
		}
	}
	return nil
}

// Transform returns what the model does to data before its emission sees it, or nil. Densities,
// moments and forecasts are those of the transformed values.
func (m *Model) Transform() transform.Transform { return m.transform.Clone() }
