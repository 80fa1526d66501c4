package hmm

import (
	"errors"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/trellis"
)

// Filter follows one sequence as it arrives, in constant memory. What it reports depends only
// on the observations so far. It is for one goroutine at a time.
type Filter struct {
	model  *Model
	stream *trellis.Stream
	steps  int
	blanks int            // how many of them are known to have been wholly missing
	row    Data           // the observation being taken in
	source trellis.Source // of row
	past   []float64      // the observations that the next depends on, latest first
	gap    gap

	previous []float64 // the last row before its transform, if the model has one
	folded   []float64 // the belief about states, if the stream's is about histories

	table *trellis.Table // the model's, unless every step must go by way of watch
	watch func()         // if set, is called when row is ready and the stream has yet to take it in
}

// NewFilter returns a Filter at the start of a sequence.
func (m *Model) NewFilter() *Filter {
	f := &Filter{model: m, stream: trellis.NewStream(m.chain), row: Data{columns: m.size.Columns}}
	if f.row.values = make([]float64, m.size.Columns); m.input.Symbols > 0 {
		f.row.symbols = make([]int32, 1)
	}
	f.past, f.previous = missingValues(m.input.Lags*m.size.Columns), missingValues(len(m.transform))
	f.source, f.table = m.source(&f.row, f.past), m.table
	return f
}

// watchedFilter returns a Filter that shows itself to watch before each step.
func (m *Model) watchedFilter(watch func(*Filter)) *Filter {
	f := m.NewFilter()
	f.table, f.watch = nil, func() { watch(f) }
	return f
}

// eachRow takes in the rows of one sequence of prepared data, and calls after for each.
func (f *Filter) eachRow(d *Data, sequence int, after func(row int) error) (err error) {
	f.Reset()
	for row, end := d.Bounds(sequence); row < end; row++ {
		if d.symbols != nil {
			_, err = f.updateSymbol(d.symbols[row])
		} else {
			_, err = f.update(d.values[row*d.columns:][:d.columns])
		}
		if fault, ok := errors.AsType[*DataError](err); ok {
			return d.errorAt(row, fault.Column, fault.Err)
		}
		if err := after(row); err != nil {
			return d.errorAt(row, -1, err)
		}
	}
	return nil
}

// Reset starts a new sequence.
func (f *Filter) Reset() {
	f.stream.Reset()
	f.steps, f.blanks = 0, 0
	f.gap.whole, f.gap.length = 0, 0
	setMissing(f.past)
	setMissing(f.previous)
}

func setMissing(values []float64) {
	for i := range values {
		values[i] = math.NaN()
	}
}

// Steps is the number of observations taken in.
func (f *Filter) Steps() int { return f.steps }

// LogLik is their log-likelihood.
func (f *Filter) LogLik() float64 {
	if f.blanks == f.steps {
		return 0 // see Data.blank
	}
	return f.stream.LogProb()
}

// Update takes in the next observation, a number per column, and returns the probability of each
// state now. The result is valid until the next call. After an error the Filter is unchanged.
func (f *Filter) Update(x ...float64) ([]float64, error) {
	if f.model.transform != nil {
		return f.transformAndUpdate(x)
	}
	return f.update(x)
}

func (f *Filter) transformAndUpdate(x []float64) (belief []float64, err error) {
	m := f.model
	if len(x) != m.size.Columns {
		return nil, checkShape(m.Input(), false, len(x))
	}
	for c, value := range x {
		if err := checkValue(value, emit.Real, 0); err != nil {
			return nil, f.errorAt(c, err)
		}
	}
	if c, err := applyToRow(m.transform, f.row.values, x, f.previous); err != nil {
		return nil, f.errorAt(c, err)
	}
	if m.input.Symbols > 0 {
		belief, err = f.updateSymbol(symbolOf(f.row.values[0]))
	} else {
		belief, err = f.update(f.row.values)
	}
	if err == nil {
		copy(f.previous, x)
	}
	return belief, err
}

func (f *Filter) update(x []float64) ([]float64, error) {
	in := &f.model.input
	if err := checkShape(*in, false, len(x)); err != nil {
		return nil, err
	}
	f.row.incomplete = false
	for c, value := range x {
		if err := checkValue(value, in.Columns[c], in.Alphabet(c)); err != nil {
			return nil, f.errorAt(c, err)
		}
		f.row.values[c], f.row.incomplete = value, f.row.incomplete || math.IsNaN(value)
	}
	return f.step()
}

// UpdateSymbol is Update for a model of symbols.
func (f *Filter) UpdateSymbol(symbol int32) ([]float64, error) {
	if f.model.transform != nil {
		return nil, checkShape(f.model.Input(), true, 1)
	}
	if f.table != nil && uint(symbol) < uint(f.model.input.Symbols) {
		if belief := f.stream.QuickStep(f.table.Record(symbol)); belief != nil {
			f.steps++
			return belief, nil
		}
	}
	return f.updateSymbol(symbol)
}

func (f *Filter) updateSymbol(symbol int32) ([]float64, error) {
	m := f.model
	if symbol < Missing || int(symbol) >= m.input.Symbols || m.input.Symbols == 0 {
		if err := checkShape(m.input, true, 1); err != nil {
			return nil, err
		}
		return nil, f.errorAt(0, unknownSymbol(symbol, m.input.Symbols))
	}
	f.row.symbols[0], f.row.incomplete = symbol, symbol == Missing
	return f.step()
}

func (f *Filter) step() ([]float64, error) {
	if f.watch != nil {
		f.watch()
	}
	from, whole := f.findGap(&f.row, 1)
	if from == 0 {
		f.markGap()
	}
	belief := f.stream.Step(f.source)
	if belief == nil {
		return nil, f.errorAt(-1, ErrImpossible)
	}
	f.gap.whole = whole
	if f.record(&f.row, 0, 1, from == 0); f.model.remembers() {
		f.folded = append(f.folded[:0], belief...)
		return fold(f.folded, f.model.States()), nil
	}
	return belief, nil
}

// record notes rows that the stream has taken in.
func (f *Filter) record(d *Data, from, to int, inGap bool) {
	if f.steps += to - from; d.blank(from, to) {
		f.blanks += to - from
	}
	if inGap {
		f.gap.extend(d, from, to)
	} else {
		f.gap.length = 0
	}
	for row := max(to-f.model.input.Lags, from); row < to; row++ {
		copy(f.past[d.columns:], f.past)
		for c := range d.columns {
			f.past[c] = d.At(row, c)
		}
	}
}

func (f *Filter) errorAt(column int, cause error) error {
	return &DataError{Step: f.steps, Row: f.steps, Column: column, Err: cause}
}

// Advance takes in all rows of d as the next observations, at the speed of [Model.Score].
// If they are impossible, LogLik becomes -Inf. An error gives its place within d.
func (f *Filter) Advance(d *Data, options ...Option) error {
	given := d
	d, err := f.model.prepareAfter(given, f.previous)
	if err != nil {
		return err
	}
	if setMissing(f.previous); d != given {
		copy(f.previous, given.values[len(given.values)-given.columns:])
	}
	source, rows := f.model.source(d, slices.Clone(f.past)), d.Rows()
	from, whole := f.findGap(d, rows)
	if f.gap.whole = whole; from > 0 {
		f.stream.Advance(source, 0, 0, from, workers(options))
		f.record(d, 0, from, false)
	}
	if from < rows {
		f.markGap()
		f.stream.Advance(source, 0, from, rows, workers(options))
		f.record(d, from, rows, true)
	}
	return nil
}
