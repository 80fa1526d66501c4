package server

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gohmm/hmm"
)

// stepLimit is the most steps in a forecast.
func stepLimit(m *hmm.Model) int {
	const (
		mostSteps = 1000
		// An end of an interval takes 64 evaluations of each state's distribution, of some 100 operations each.
		perInterval = 2 * 64 * 100
	)
	in := m.Input()
	columns, operations := max(1, len(in.Columns)-in.Covariates), stepCost(m)
	results := m.States() + 4*len(in.Columns) + len(m.Symbols()) + len(slices.Concat(in.Alphabets...))
	if in.Symbols == 0 {
		operations += float64(perInterval * m.States() * columns)
	}
	steps := min(mostSteps, rowLimit(operations, float64(results)))
	if in.Lags+in.Covariates > 0 {
		return min(steps, max(1, mostSteps/columns)) // each column takes 20,000 draws
	}
	return steps
}

type forecast struct {
	States      []string     `json:"states"`
	Predictions []prediction `json:"predictions" jsonschema:"one for each step after each sequence"`
	remarks
}

type prediction struct {
	Sequence  string    `json:"sequence,omitempty" jsonschema:"its name in a table"`
	Step      int       `json:"step" jsonschema:"from 1"`
	Predicted []float64 `json:"predicted" jsonschema:"each state's probability"`
	Columns   []outcome `json:"columns"`
}

type outcome struct {
	Name          string             `json:"name"`
	Mean          *number            `json:"mean,omitempty"`
	SD            *number            `json:"sd,omitempty"`
	Low           *number            `json:"low,omitempty"`
	High          *number            `json:"high,omitempty"`
	Probabilities map[string]float64 `json:"probabilities,omitempty" jsonschema:"of each symbol or bin, in place of the other figures"`
}

func (c *chain) forecast(r *request) (answer, error) {
	horizon := hmm.Horizon{Steps: max(r.count("steps"), 1)}
	horizon.Level = option(r, "level", 0, "between 0 and 1", func(text string) (float64, bool) {
		p, err := strconv.ParseFloat(text, 64)
		return p, err == nil && p > 0 && p < 1
	})
	horizon.Seed = option(r, "seed", 0, "a whole number from 0 up", func(text string) (uint64, bool) {
		seed, err := strconv.ParseUint(text, 10, 64)
		return seed, err == nil
	})
	rows, err := r.rows(c.shape)
	if err != nil {
		return nil, err
	}
	if horizon.Steps > c.maxSteps/len(rows.groups.Lengths) {
		return nil, tooMuch("this model forecasts at most %d steps in a request, over all its sequences", c.maxSteps)
	}
	if horizon.Covariates = rows.future; len(rows.future) != horizon.Steps*c.shape.covariates && (rows.future != nil || c.needsFuture()) {
		return nil, fmt.Errorf(`"future", in a JSON body, must have a list of the model's covariates and drivers for each of the %d steps`, horizon.Steps)
	}
	a, f := &forecast{States: c.states}, c.model.NewFilter()
	return a, rows.eachSequence(func(sequence, from, to int) error {
		f.Reset()
		if err := takeIn(f, rows, from, to, func([]float64) {}); err != nil {
			return err
		}
		predictions, err := f.Forecast(horizon)
		if e, ok := errors.AsType[*hmm.DataError](err); ok {
			return fmt.Errorf("future[%d]: %w", e.Step, e.Err)
		} else if err != nil {
			return err
		}
		for step, p := range predictions {
			a.Predictions = append(a.Predictions, prediction{rows.name(sequence), step + 1, p.States, c.outcomes(p)})
		}
		return nil
	})
}

// needsFuture tells covariates from drivers, which a forecast can do without.
func (c *chain) needsFuture() bool { return c.model.Emission().Input(c.shape.Width).Covariates > 0 }

func (c *chain) outcomes(p hmm.Prediction) []outcome {
	list, names := []outcome{}, c.model.ColumnNames() // a model of scores has none, which is not null
	for column, o := range p.Columns {
		if o.Probabilities == nil {
			list = append(list, outcome{Name: names[column], Mean: new(number(o.Mean)), SD: new(number(o.SD)), Low: new(number(o.Low)), High: new(number(o.High))})
			continue
		}
		symbols, chances := c.model.Symbols(), map[string]float64{}
		if symbols == nil {
			symbols = c.model.Emission().Input(len(names)).Alphabets[column]
		}
		for i, symbol := range symbols {
			chances[symbol] = o.Probabilities[i]
		}
		list = append(list, outcome{Name: names[column], Probabilities: chances})
	}
	return list
}
