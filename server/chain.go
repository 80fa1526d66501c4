package server

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// mostSteps limits a forecast, of which one step may take 20,000 draws.
const mostSteps = 1000

// A chain serves a model of "hmm fit".
type chain struct {
	model    *hmm.Model
	keeper   *hmm.Keeper
	shape    *shape
	states   []string
	maxSteps int
}

func loadChain(file io.Reader) (_ model, err error) {
	m, err := hmm.Load(file)
	if err != nil {
		return nil, err
	}
	c, in := &chain{model: m, states: m.StateNames()}, m.Input()
	want := table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: len(in.Columns), Alphabets: in.Alphabets}
	if in.Symbols > 0 {
		want = table.Shape{Kind: table.Symbols, Names: m.Columns(), Symbols: m.Symbols()}
	}
	operations, results := stepCost(m), m.States()+4*len(in.Columns)+len(m.Symbols())+len(slices.Concat(in.Alphabets...))
	c.shape, c.maxSteps = newShape(want, rowLimit(operations, float64(m.States()))), min(mostSteps, rowLimit(operations, float64(results)))
	if in.Lags+in.Covariates > 0 {
		c.maxSteps = max(1, c.maxSteps/max(1, len(in.Columns)-in.Covariates)) // each column is simulated
	}
	c.keeper, err = m.NewKeeper()
	return c, err
}

// stepCost is about how many multiplications a row takes.
func stepCost(m *hmm.Model) float64 {
	p, in, states := m.Params(), m.Input(), float64(m.States())
	moves, memory, longest := states*states, in.Memory, 1
	if p.Edges != nil {
		moves = float64(len(p.Edges))
	}
	if p.Drivers != nil {
		memory = max(memory, 1)
	}
	for _, lengths := range p.Durations {
		longest = max(longest, len(lengths))
	}
	histories := math.Pow(states, float64(memory)) * float64(longest) // of each state
	return histories * (moves + states*float64(len(in.Columns)*len(in.Columns)))
}

func (c *chain) describe() description {
	return description{
		Kind: "hmm", Operations: []string{"decode", "posterior", "filter", "score", "forecast", "streams"},
		States: c.states, Columns: c.model.ColumnNames(), Symbols: c.shape.Symbols, MaxRows: c.shape.maxRows, MaxSteps: c.maxSteps,
	}
}

// read gives the rows of a request, and the same as the library takes them.
func (c *chain) read(r *request) (*rows, *hmm.Data, error) {
	rows, err := r.rows(c.shape)
	if err != nil {
		return nil, nil, err
	}
	d, err := rows.data()
	return rows, d, err
}

type scores struct {
	Sequences []score `json:"sequences"`
	remarks
}

type score struct {
	Sequence string `json:"sequence,omitempty" jsonschema:"its name in a table"`
	Steps    int    `json:"steps"`
	LogLik   number `json:"loglik" jsonschema:"the natural log-likelihood; null if the model cannot produce the sequence"`
}

func (c *chain) score(r *request) (answer, error) {
	rows, d, err := c.read(r)
	if err != nil {
		return nil, err
	}
	logLiks, err := c.model.Scores(d)
	var a scores
	for i, logLik := range logLiks {
		a.Sequences = append(a.Sequences, score{rows.name(i), rows.groups.Lengths[i], number(logLik)})
	}
	return &a, rows.locate(err)
}

type decoding struct {
	Path    []string `json:"path" jsonschema:"the state of each row"`
	LogProb number   `json:"logprob" jsonschema:"of the path and the data together"`
	remarks
}

func (c *chain) decode(r *request) (answer, error) {
	rows, d, err := c.read(r)
	if err != nil {
		return nil, err
	}
	path, err := c.model.Decode(d)
	if err != nil {
		return nil, rows.locate(err)
	}
	a := &decoding{Path: make([]string, len(path.States)), LogProb: number(path.LogProb)}
	for row, state := range table.Scatter(rows.groups, path.States) {
		a.Path[row] = c.states[state]
	}
	return a, nil
}

type smoothing struct {
	States   []string    `json:"states"`
	Smoothed [][]float64 `json:"smoothed" jsonschema:"for each row, each state's probability given the whole sequence"`
	LogLik   number      `json:"loglik"`
	remarks
}

func (c *chain) posterior(r *request) (answer, error) {
	rows, d, err := c.read(r)
	if err != nil {
		return nil, err
	}
	p, err := c.model.Posterior(d)
	if err != nil {
		return nil, rows.locate(err)
	}
	return &smoothing{States: c.states, Smoothed: matrix(table.Scatter(rows.groups, p.Smoothed), p.States), LogLik: number(p.LogLik)}, nil
}

type filtering struct {
	States   []string    `json:"states"`
	Filtered [][]float64 `json:"filtered" jsonschema:"for each row, each state's probability given the rows so far"`
	remarks
}

func (c *chain) filter(r *request) (answer, error) {
	rows, err := r.rows(c.shape)
	if err != nil {
		return nil, err
	}
	f, beliefs := c.model.NewFilter(), make([]float64, 0, rows.count()*len(c.states))
	err = rows.eachSequence(func(_, from, to int) (err error) {
		f.Reset()
		beliefs, err = appendBeliefs(beliefs, f, rows, from, to)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &filtering{States: c.states, Filtered: matrix(table.Scatter(rows.groups, beliefs), len(c.states))}, nil
}

func appendBeliefs(beliefs []float64, f *hmm.Filter, rows *rows, from, to int) (_ []float64, err error) {
	for row := from; row < to; row++ {
		var belief []float64
		if rows.symbols != nil {
			belief, err = f.UpdateSymbol(rows.symbols[row])
		} else {
			belief, err = f.Update(rows.row(row)...)
		}
		if e, ok := errors.AsType[*hmm.DataError](err); ok {
			return nil, rows.place(row, e.Column, e.Err)
		} else if err != nil {
			return nil, err
		}
		beliefs = append(beliefs, belief...)
	}
	return beliefs, nil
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
	horizon.Covariates = rows.future
	a, f := &forecast{States: c.states}, c.model.NewFilter()
	return a, rows.eachSequence(func(sequence, from, to int) error {
		f.Reset()
		if _, err := appendBeliefs(nil, f, rows, from, to); err != nil {
			return err
		}
		predictions, err := f.Forecast(horizon)
		if err != nil { // by now it can only be about the covariates
			return fmt.Errorf(`"future": %w`, err)
		}
		for step, p := range predictions {
			a.Predictions = append(a.Predictions, prediction{rows.name(sequence), step + 1, p.States, c.outcomes(p)})
		}
		return nil
	})
}

func (c *chain) outcomes(p hmm.Prediction) (list []outcome) {
	names := c.model.ColumnNames()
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
