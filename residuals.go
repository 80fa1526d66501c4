package hmm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gohmm/hmm/emit"
)

// outlook is the distribution of one observation, when the states have given probabilities.
type outlook struct {
	emission  emit.Cumulative
	odds      []float64 // by history
	row, past []float64 // the covariates and the earlier observations; row is scratch elsewhere
}

// cdf is the probability that a column is at most x.
func (o *outlook) cdf(column int, x float64) (sum float64) {
	o.row[column] = x
	for history, p := range o.odds {
		if p > 0 {
			sum += p * o.emission.CDF(history, column, o.row, o.past)
		}
	}
	return sum
}

// Residuals gives a pseudo-residual for each row and column: where the value fell in the
// distribution that the rows before it predicted, as a standard normal score. If the model is right
// they are independent and standard normal, roughly so for counts and symbols, which take the middle
// of their step. They are at most 8.2 in size, and NaN for missing values and covariates.
func (m *Model) Residuals(d *Data) ([]float64, error) {
	d, err := m.prepare(d)
	if err != nil {
		return nil, err
	}
	cumulative := m.cumulative()
	if cumulative == nil {
		return nil, fmt.Errorf("%s emissions have no distribution function, which residuals need", m.Emission().Type())
	}
	const tail = 0x1p-53 // the least that a sum of probabilities can fall short of 1
	residuals, row := slices.Repeat([]float64{math.NaN()}, d.Rows()*d.columns), 0
	o := outlook{emission: cumulative, row: make([]float64, d.columns)}
	f := m.watchedFilter(func(f *Filter) {
		o.odds, o.past = f.stream.Prediction(o.odds), f.past
		m.drive(o.odds, f.past)
		copy(o.row, f.row.values)
		for c, domain := range m.input.Columns[:d.columns-m.input.Covariates] {
			x := d.At(row, c)
			place := o.cdf(c, x)
			if domain.Discrete() {
				place = (place + o.cdf(c, x-1)) / 2
			}
			if !math.IsNaN(place + x) {
				residuals[row*d.columns+c] = mathext.NormalQuantile(min(max(place, tail), 1-tail))
			}
		}
		row++
	})
	for sequence := range d.Sequences() {
		if err := f.eachRow(d, sequence, func(int) error { return nil }); err != nil {
			return nil, err
		}
	}
	return residuals, nil
}
