package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// MaxHorizon is the most steps that a forecast covers.
const MaxHorizon = 100_000

// Horizon says what to forecast.
type Horizon struct {
	Steps int
	// Level is the probability that an interval holds its value. The default is 0.9.
	Level float64
	// Covariates holds the future values of the model's covariates and then its drivers, step by
	// step, as the data would have them. If there are only drivers, they may be left missing.
	Covariates []float64
	// Seed decides the draws, where a forecast needs simulation.
	Seed uint64
}

// Prediction is the forecast for one step.
type Prediction struct {
	States  []float64 // the probability of each
	Columns []Outcome // one for each column that is not a covariate, after the model's transform; none for [emit.Scores]
}

// Outcome is the distribution of one future value.
type Outcome struct {
	Probabilities []float64 // of each symbol; nil for numbers, which have the other fields

	Mean, SD  float64
	Low, High float64 // the interval, with equal probability on either side of it
}

// Forecast predicts the states and observations that follow those taken in. It is exact, except
// where observations depend on earlier ones or on covariates: their distributions then come from
// 20,000 simulated futures, which also draw any missing values that the next rows depend on.
func (f *Filter) Forecast(h Horizon) ([]Prediction, error) {
	m := f.model
	switch h.Level = cmp.Or(h.Level, 0.9); {
	case h.Steps < 1 || h.Steps > MaxHorizon:
		return nil, fmt.Errorf("a forecast covers 1 to %d steps, not %d", MaxHorizon, h.Steps)
	case !(h.Level > 0 && h.Level < 1):
		return nil, fmt.Errorf("the level must lie between 0 and 1, not %v", h.Level)
	case !f.stream.Possible():
		return nil, errors.New("the model rules out the observations so far")
	}
	var err error
	if h.Covariates, err = f.futureCovariates(h); err != nil {
		return nil, err
	}

	o := outlook{emission: m.cumulative(), odds: f.stream.Prediction(nil), row: make([]float64, m.size.Columns)}
	m.drive(o.odds, f.past)
	var simulated *futures
	if !m.scoredOutside() && (o.emission == nil || m.ownInput.Lags+m.ownInput.Covariates > 0) {
		if simulated, err = f.futures(o.odds, h.Seed); err != nil {
			return nil, err
		}
	}
	return m.predict(h, &o, simulated)
}

// scoredOutside tells whether only another model knows how the observations are distributed.
func (m *Model) scoredOutside() bool {
	family := m.Emission()
	if tied, ok := family.(emit.Tied); ok {
		family = tied.Shared.Family
	}
	_, ok := family.(emit.Scores)
	return ok
}

func (m *Model) predict(h Horizon, o *outlook, simulated *futures) (_ []Prediction, err error) {
	exact := simulated == nil && !m.scoredOutside()
	predictions, edges := make([]Prediction, h.Steps), m.chain.Edges()
	for step := range predictions {
		p := &predictions[step]
		p.States = fold(slices.Clone(o.odds), m.States())
		covariates := h.Covariates[step*m.input.Covariates:][:m.input.Covariates]
		if exact {
			p.Columns = m.outcomes(o, p.States, h.Level)
		} else if simulated != nil {
			if p.Columns, err = simulated.next(covariates, h.Level); err != nil {
				return nil, fmt.Errorf("at step %d %w", step+1, err)
			}
		}
		later := make([]float64, len(o.odds))
		for _, e := range edges {
			later[e.To] += o.odds[e.From] * e.Weight
		}
		o.odds = later
		copy(o.row[len(o.row)-len(covariates):], covariates)
		m.drive(o.odds, o.row)
	}
	return predictions, nil
}

// futureCovariates checks and transforms a horizon's, and stands in for drivers that are not given.
func (f *Filter) futureCovariates(h Horizon) ([]float64, error) {
	m := f.model
	width, needed := m.input.Covariates, m.ownInput.Covariates
	if h.Covariates == nil && needed == 0 {
		return missingValues(h.Steps * width), nil
	}
	if len(h.Covariates) != h.Steps*width {
		return nil, fmt.Errorf("the forecast needs the future values of the model's covariates: %d for each of its %d steps", width, h.Steps)
	}
	values, previous := make([]float64, len(h.Covariates)), slices.Clone(f.previous)
	for i, x := range h.Covariates {
		column, err := m.size.Columns-width+i%width, checkValue(x, emit.Real, 0)
		if values[i] = x; m.transform != nil && err == nil {
			values[i], err = m.transform[column].Apply(x, previous[column])
			previous[column] = x
		}
		if err == nil && math.IsNaN(values[i]) && i%width < needed {
			err = errors.New("a future covariate is missing, or the value that it is a change from")
		}
		if err = cmp.Or(err, checkValue(values[i], m.input.Columns[column], 0)); err != nil {
			return nil, &DataError{Step: i / width, Row: i / width, Column: column, Err: err}
		}
	}
	return values, nil
}

func (m *Model) outcomes(o *outlook, states []float64, level float64) []Outcome {
	outcomes := make([]Outcome, len(m.ownInput.Columns))
	for c := range outcomes {
		out := &outcomes[c]
		if m.input.Columns[c] == emit.Symbol {
			out.Probabilities = m.symbolOdds(o, states, c)
			continue
		}
		out.Mean, out.SD = m.mixedMoments(states, c)
		quantile := func(p float64) float64 { return o.quantile(c, p, m.input.Columns[c].Discrete()) }
		out.Low, out.High = quantile((1-level)/2), quantile((1+level)/2)
	}
	return outcomes
}

func (m *Model) symbolOdds(o *outlook, states []float64, column int) []float64 {
	odds := make([]float64, m.input.Alphabet(column))
	var table []float64
	if tabular, ok := m.own.(emit.Tabular); ok {
		table = tabular.Table()
	}
	for k := range odds {
		if table == nil {
			odds[k] = max(o.cdf(column, float64(k))-o.cdf(column, float64(k-1)), 0)
			continue
		}
		for i, p := range states {
			odds[k] += p * table[(1+k)*len(states)+i]
		}
	}
	return odds
}

func (m *Model) mixedMoments(states []float64, column int) (mean, sd float64) {
	weight, spread := 0.0, 0.0
	for i, p := range states {
		if p > 0 {
			means, variances := m.Moments(i)
			diff := means[column] - mean
			weight += p
			mean += diff * p / weight
			spread += p * (variances[column] + diff*(means[column]-mean))
		}
	}
	return mean, math.Sqrt(spread / weight)
}

// quantile is the least value whose cdf reaches p. Halving the range of the numbers' bit patterns
// finds it in 64 steps, whatever its units.
func (o *outlook) quantile(column int, p float64, whole bool) float64 {
	low, high := kernel.Ordinal(-valid.Largest), kernel.Ordinal(valid.Largest)
	for low < high {
		middle := low + int64(uint64(high-low)/2)
		if o.cdf(column, kernel.FromOrdinal(middle)) >= p {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if whole {
		return math.Abs(math.Round(kernel.FromOrdinal(low)))
	}
	return kernel.FromOrdinal(low)
}
