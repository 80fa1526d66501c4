package hmm

import (
	"math"
	"sync"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/trellis"
)

// source joins the model's emission to data that suits it. past is as for observed.
func (m *Model) source(d *Data, past []float64) trellis.Source {
	if m.table != nil {
		return &trellis.Lookup{Table: m.table, Keys: d.symbols}
	}
	return trellis.Compute(&observed{m.emission, d, m.input.Lags, past})
}

// observed is data as an emission sees it.
type observed struct {
	emission emit.Emission
	data     *Data
	lags     int
	past     []float64 // if the data continues a sequence: the rows before it, latest first
}

// load fills a batch with the given rows. origin gives the first row of each one's sequence.
func (o *observed) load(b *emit.Batch, rows []int32, origin func(cell int) int) {
	d, all := o.data, kernel.Matrix(b.Values)
	all.Resize((1+o.lags)*d.columns, len(rows))
	b.Values, b.Incomplete = emit.Matrix(all), b.Incomplete[:0]
	if d.symbols == nil {
		now := all
		now.Rows = d.columns
		kernel.Gather(now, d.values, d.columns, rows)
	} else {
		for cell, row := range rows {
			all.Values[cell] = d.At(int(row), 0)
		}
	}
	if o.lags > 0 {
		o.loadLags(all, rows, origin)
	}
	if d.incomplete || o.lags > 0 {
		b.FindIncomplete()
	}
}

// loadLags fills the rows of a batch that hold earlier observations.
func (o *observed) loadLags(all kernel.Matrix, rows []int32, origin func(cell int) int) {
	d := o.data
	for cell, r := range rows {
		row, first, at := int(r), origin(cell), d.columns*all.Stride+cell
		if row-o.lags < max(first, 0) || d.symbols != nil {
			for k := range o.lags * d.columns {
				all.Values[at+k*all.Stride] = o.valueFrom(first, row-1-k/d.columns, k%d.columns)
			}
			continue
		}
		for earlier := row - 1; earlier >= row-o.lags; earlier-- {
			for _, x := range d.values[earlier*d.columns:][:d.columns] {
				all.Values[at] = x
				at += all.Stride
			}
		}
	}
}

// valueFrom gives a value of a sequence that begins at row first.
func (o *observed) valueFrom(first, row, column int) float64 {
	switch {
	case row >= first:
		return o.data.At(row, column)
	case row < 0 && o.past != nil:
		return o.past[(-row-1)*o.data.columns+column]
	}
	return math.NaN()
}

// scorer is an observed with one goroutine's scratch.
type scorer struct {
	*observed
	batch emit.Batch
}

var scorers = sync.Pool{New: func() any { return new(scorer) }}

func (o *observed) NewScorer() trellis.Scorer {
	s := scorers.Get().(*scorer)
	s.observed = o
	return s
}

func (s *scorer) Close() {
	s.observed = nil
	scorers.Put(s)
}

func (s *scorer) Score(dst kernel.Matrix, w *trellis.Window) {
	w.Prefetch(s.data.values, s.data.columns)
	s.load(&s.batch, w.Rows(), w.Origin)
	s.emission.LogDensities(emit.Matrix(dst), &s.batch)
}

func (s *scorer) Learn(sums []float64, w *trellis.Window, weights kernel.Matrix) {
	w.Prefetch(s.data.values, s.data.columns)
	s.load(&s.batch, w.Rows(), w.Origin)
	s.emission.Accumulate(sums, &s.batch, emit.Matrix(weights))
}
