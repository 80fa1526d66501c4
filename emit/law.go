package emit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// A law is the distribution of one column in one state. The emission columnwise makes a family
// of it, with independent columns. Its methods never see a missing value; 1 stands in for those.
type law interface {
	parameters() []float64
	// logDensities may use the batch's scratch from slot 4.
	logDensities(dst, x []float64, b *Batch)
	accumulate(sums, x, weights []float64, b *Batch)
	// update is called only if sums[0], the total weight, is evidence.
	update(sums []float64, p columnPrior) (parameters []float64, floored bool)
	logPrior(p columnPrior) float64
	sample(rng *rand.Rand) float64
	moments() (mean, variance float64)
	cdf(x float64) float64
}

// columnPrior is a Prior for one column.
type columnPrior struct {
	pseudocount, mean, floor float64
	extrapolated             bool
}

func (p Prior) column(d int) columnPrior {
	c := columnPrior{extrapolated: p.Extrapolated, pseudocount: p.Pseudocount}
	if p.Means != nil {
		c.mean = p.Means[d]
	}
	if p.Floors != nil {
		c.floor = p.Floors[d]
	}
	return c
}

// relativeFloor is the floor for a variance in units of the squared mean.
func (c columnPrior) relativeFloor() float64 {
	const least = 1e-14 // below which rounding decides
	if c.floor == 0 || c.mean == 0 {
		return least
	}
	return min(max(c.floor/c.mean/c.mean, least), 1e-2)
}

// noPrior is the logPrior of a law that has only floors.
type noPrior struct{}

func (noPrior) logPrior(columnPrior) float64 { return 0 }

// A field is one parameter of a family, as a table of states × columns.
type field struct {
	name  string
	table [][]float64
	valid.Range
}

// A lawKind says how a family is made of laws.
type lawKind struct {
	statistics int
	law        func(parameters []float64) law
	family     func(tables [][][]float64) Family
}

func (k lawKind) compile(fields ...field) (Emission, error) {
	states, columns, err := valid.Shape(fields[0].name, fields[0].table)
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		if err := valid.Table(f.name, f.table, states, columns, f.Range); err != nil {
			return nil, err
		}
	}
	e, parameters := &columnwise{kind: k, laws: make([][]law, states)}, make([]float64, len(fields))
	for i := range states {
		for d := range columns {
			for n, f := range fields {
				parameters[n] = f.table[i][d]
			}
			e.laws[i] = append(e.laws[i], k.law(parameters))
		}
	}
	return e, nil
}

// constant is a table for the hint's states and columns, all of one value.
func (h Hint) constant(x float64) [][]float64 {
	return repeated(slices.Repeat([]float64{x}, len(h.Prior.Means)), h.Weights.Rows)
}

type columnwise struct {
	kind lawKind
	laws [][]law // states × columns
}

// family gathers the parameters that get returns for each of so many states and each column.
func (e *columnwise) family(states int, get func(i, d int) []float64) Family {
	tables := make([][][]float64, len(e.laws[0][0].parameters()))
	for n := range tables {
		tables[n] = repeated(make([]float64, len(e.laws[0])), states)
	}
	for i := range states {
		for d := range e.laws[0] {
			for n, x := range get(i, d) {
				tables[n][i][d] = x
			}
		}
	}
	return e.kind.family(tables)
}

func (e *columnwise) Family(states []int) Family {
	return e.family(len(states), func(i, d int) []float64 { return e.laws[states[i]][d].parameters() })
}

func (e *columnwise) Size() Size {
	n, d := len(e.laws), len(e.laws[0])
	return Size{States: n, Columns: d, Parameters: n * d * len(e.laws[0][0].parameters()), Statistics: n * d * e.kind.statistics}
}

func (e *columnwise) sumsOf(sums []float64, i, d int) []float64 {
	return sums[(i*len(e.laws[0])+d)*e.kind.statistics:][:e.kind.statistics]
}

// column returns a column with 1 for each missing value, and where those are.
func (b *Batch) column(d int) (x []float64, missing []int) {
	x, b.exceptions = b.Values.Row(d), b.exceptions[:0]
	for _, j := range b.Incomplete {
		if math.IsNaN(x[j]) {
			b.exceptions = append(b.exceptions, j)
		}
	}
	return b.replaced(2, x, b.exceptions, 1), b.exceptions
}

// replaced is x with a value in some places. It is a copy in a slot, unless there are no places.
func (b *Batch) replaced(slot int, x []float64, places []int, value float64) []float64 {
	if len(places) == 0 {
		return x
	}
	out := b.temporary(slot, 1).Row(0)
	copy(out, x)
	for _, j := range places {
		out[j] = value
	}
	return out
}

func (e *columnwise) LogDensities(dst Matrix, b *Batch) {
	for d := range e.laws[0] {
		x, missing := b.column(d)
		for i, laws := range e.laws {
			out := dst.Row(i)
			if d > 0 {
				out = b.temporary(3, 1).Row(0)
			}
			laws[d].logDensities(out, x, b)
			for _, j := range missing {
				out[j] = 0
			}
			if d > 0 {
				kernel.Add(dst.Row(i), out)
			}
		}
	}
}

func (e *columnwise) Accumulate(sums []float64, b *Batch, weights Matrix) {
	for d := range e.laws[0] {
		x, missing := b.column(d)
		for i, laws := range e.laws {
			laws[d].accumulate(e.sumsOf(sums, i, d), x, b.replaced(3, weights.Row(i), missing, 0), b)
		}
	}
}

func (e *columnwise) Update(sums []float64, p Prior) (Family, []int) {
	var floored []int
	next := e.family(len(e.laws), func(i, d int) []float64 {
		own := e.sumsOf(sums, i, d)
		if own[0] < noEvidence {
			return e.laws[i][d].parameters()
		}
		parameters, held := e.laws[i][d].update(own, p.column(d))
		if held {
			floored = append(floored, i)
		}
		return parameters
	})
	return next, slices.Compact(floored)
}

func (e *columnwise) LogPrior(p Prior) (sum float64) {
	for _, laws := range e.laws {
		for d, l := range laws {
			sum += l.logPrior(p.column(d))
		}
	}
	return sum
}

func (e *columnwise) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	for d, l := range e.laws[state] {
		dst[d] = l.sample(rng)
	}
}

func (e *columnwise) Moments(state int) (mean, variance []float64) {
	for _, l := range e.laws[state] {
		m, v := l.moments()
		mean, variance = append(mean, m), append(variance, v)
	}
	return mean, variance
}

func (e *columnwise) CDF(state, column int, row, _ []float64) float64 {
	if math.IsNaN(row[column]) {
		return math.NaN()
	}
	return e.laws[state][column].cdf(row[column])
}

// line views a slice as a matrix of one row, for the kernels.
func line(x []float64) kernel.Matrix {
	return kernel.Matrix{Values: x, Rows: 1, Cols: len(x), Stride: len(x)}
}
