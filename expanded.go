package hmm

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/logit"
)

// expanded is an emission as the histories of a model with durations or drivers see it. Each history
// gets the scores of its state, and the drivers' columns tilt them by the odds of its last move.
type expanded struct {
	emit.Emission // the model's own
	rows          int
	input         emit.Input
	link          *logit.Link // or nil
	size          emit.Size   // with the drivers' columns, and room for the statistics of the chain
}

// expansion is one goroutine's scratch.
type expansion struct {
	batch                  emit.Batch
	values, weights, moves kernel.Matrix
}

var expansions = sync.Pool{New: func() any { return new(expansion) }}

func (e *expanded) Size() emit.Size { return e.size }

func (e *expanded) columns() int { return len(e.input.Columns) }

// split parts a batch into the emission's own, and the drivers of the row before.
func (e *expanded) split(b *emit.Batch, x *expansion) (own *emit.Batch, drivers kernel.Matrix) {
	if e.link == nil {
		return b, drivers
	}
	x.values.Resize((1+e.input.Lags)*e.columns(), b.Values.Cols)
	for r := range x.values.Rows {
		copy(x.values.Row(r), b.Values.Row(r/e.columns()*e.size.Columns+r%e.columns()))
	}
	x.batch.Values = emit.Matrix(x.values)
	x.batch.FindIncomplete()
	drivers = kernel.Matrix(b.Values)
	drivers.Values, drivers.Rows = drivers.Values[(e.size.Columns+e.columns())*drivers.Stride:], e.link.Drivers()
	return &x.batch, drivers
}

func (e *expanded) LogDensities(dst emit.Matrix, b *emit.Batch) {
	x := expansions.Get().(*expansion)
	defer expansions.Put(x)
	own, drivers := e.split(b, x)
	first := dst
	first.Rows = e.rows
	e.Emission.LogDensities(first, own)
	for r := e.rows; r < dst.Rows; r++ {
		copy(dst.Row(r), dst.Row(r%e.rows))
	}
	if e.link != nil {
		e.link.Tilt(kernel.Matrix(dst), drivers)
	}
}

func (e *expanded) Accumulate(sums []float64, b *emit.Batch, weights emit.Matrix) {
	x := expansions.Get().(*expansion)
	defer expansions.Put(x)
	own, drivers := e.split(b, x)
	size := e.Emission.Size()
	e.Emission.Accumulate(sums[:size.Statistics], own, emit.Matrix(foldWeights(&x.weights, weights, e.rows)))
	if e.link != nil {
		e.link.Accumulate(sums[size.Statistics:], foldWeights(&x.moves, weights, size.States*size.States), drivers)
	}
}

// foldWeights adds each row of weights to the row of dst that is its remainder.
func foldWeights(dst *kernel.Matrix, weights emit.Matrix, rows int) kernel.Matrix {
	dst.Resize(rows, weights.Cols)
	for r := range rows {
		clear(dst.Row(r))
		kernel.AddRows(dst.Row(r), kernel.Matrix{Values: weights.Values[r*weights.Stride:], Rows: weights.Rows / rows, Cols: weights.Cols, Stride: rows * weights.Stride})
	}
	return *dst
}

func (e *expanded) Update(sums []float64, p emit.Prior) (emit.Family, []int) {
	return e.Emission.Update(sums[:e.Emission.Size().Statistics], e.ownPrior(p))
}

func (e *expanded) LogPrior(p emit.Prior) float64 { return e.Emission.LogPrior(e.ownPrior(p)) }

func (e *expanded) ownPrior(p emit.Prior) emit.Prior {
	p.Means, p.Floors = p.Means[:min(len(p.Means), e.columns())], p.Floors[:min(len(p.Floors), e.columns())]
	return p
}

func (e *expanded) Sample(dst, past []float64, history int, rng *rand.Rand) {
	e.Emission.Sample(dst[:e.columns()], e.ownPast(past), history%e.rows, rng)
}

// CDF needs the model's own emission to have one.
func (e *expanded) CDF(history, column int, row, past []float64) float64 {
	return e.Emission.(emit.Cumulative).CDF(history%e.rows, column, row[:e.columns()], e.ownPast(past))
}

func (e *expanded) ownPast(past []float64) (own []float64) {
	for lag := range e.input.Lags {
		own = append(own, past[lag*e.size.Columns:][:e.columns()]...)
	}
	return own
}

// expand sets the emission that inference uses, and what it takes, from the model's own.
func (m *Model) expand() {
	m.emission, m.size, m.input = m.own, m.own.Size(), m.ownInput
	if m.durations == nil && m.drivers == nil {
		return
	}
	e := &expanded{Emission: m.own, rows: power(m.States(), 1+m.input.Memory), input: m.input}
	if m.drivers == nil {
		m.size.Statistics += 2 * m.histories()
	} else {
		e.link = m.drivers.link(m.Transitions())
		m.input = m.drivenInput(e.link.Drivers())
		m.size.Columns, m.size.Statistics = len(m.input.Columns), m.size.Statistics+e.link.Statistics()
	}
	m.emission, m.table, e.size = e, nil, m.size
}

// drivenInput adds the columns of so many drivers to the emission's own.
func (m *Model) drivenInput(drivers int) emit.Input {
	in, domain := m.ownInput, emit.Real
	if m.drivers.Given {
		domain = emit.NonNegative
	}
	if in.Symbols > 0 {
		in.Symbols, in.Alphabets = 0, [][]string{m.Symbols()}
	}
	if in.Alphabets != nil {
		in.Alphabets = slices.Concat(in.Alphabets, make([][]string, drivers))
	}
	in.Columns = slices.Concat(in.Columns, slices.Repeat([]emit.Domain{domain}, drivers))
	in.Covariates, in.Lags, in.Memory = in.Covariates+drivers, max(in.Lags, 1), max(in.Memory, 1)
	return in
}

// cumulative returns the emission, or nil if it has no distribution function.
func (m *Model) cumulative() emit.Cumulative {
	if _, ok := m.own.(emit.Cumulative); !ok {
		return nil
	}
	return m.emission.(emit.Cumulative)
}

// chainSums picks the statistics of the durations or the drivers from those of the emission.
func (m *Model) chainSums(sums []float64) []float64 { return sums[m.own.Size().Statistics:] }
