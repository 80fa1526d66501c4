package server

import (
	"encoding/json"
	"errors"
	"io"
	"math"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// A chain serves a model of "hmm fit".
type chain struct {
	model    *hmm.Model
	keeper   *hmm.Keeper
	shape    *shape
	states   []string
	quoted   []quoted // the states
	maxSteps int
}

func loadChain(file io.Reader) (_ model, err error) {
	trained, err := hmm.LoadTrained(file)
	if err != nil {
		return nil, err
	}
	m := trained.Model
	c, in := &chain{model: m, states: m.StateNames()}, m.Input()
	want := table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: len(in.Columns), Alphabets: in.Alphabets}
	if in.Symbols > 0 {
		want = table.Shape{Kind: table.Symbols, Names: m.Columns(), Symbols: m.Symbols()}
	}
	want.Sequence = trained.Sequence
	c.shape, c.maxSteps = newShape(want, rowLimit(stepCost(m), float64(m.States()))), stepLimit(m)
	c.shape.covariates = in.Covariates
	for _, state := range c.states {
		c.quoted = append(c.quoted, quote(state))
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
	Path    []quoted `json:"path" jsonschema:"the state of each row"`
	LogProb number   `json:"logprob" jsonschema:"of the path and the data together"`
	remarks
}

// MarshalJSON is written out because reflection would take half as long as the model does.
func (d *decoding) MarshalJSON() ([]byte, error) {
	const rest = 64 // bytes, beside the path
	text := append(make([]byte, 0, rest+len(d.Path)*(len(d.Path[0])+1)), `{"path":[`...)
	for _, state := range d.Path {
		text = append(append(text, state...), ',')
	}
	text = d.LogProb.appendTo(append(text[:len(text)-1], `],"logprob":`...))
	if d.Notes == nil {
		return append(text, '}'), nil
	}
	notes, err := json.Marshal(d.remarks)
	return append(append(text, ','), notes[1:]...), err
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
	a := &decoding{Path: make([]quoted, len(path.States)), LogProb: number(path.LogProb)}
	for row, state := range table.Scatter(rows.groups, path.States) {
		a.Path[row] = c.quoted[state]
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
	err = rows.eachSequence(func(_, from, to int) error {
		f.Reset()
		return takeIn(f, rows, from, to, func(belief []float64) { beliefs = append(beliefs, belief...) })
	})
	if err != nil {
		return nil, err
	}
	return &filtering{States: c.states, Filtered: matrix(table.Scatter(rows.groups, beliefs), len(c.states))}, nil
}

// takeIn gives some rows to a filter, and visits its belief after each.
func takeIn(f *hmm.Filter, rows *rows, from, to int, visit func(belief []float64)) (err error) {
	for row := from; row < to; row++ {
		var belief []float64
		if rows.symbols != nil {
			belief, err = f.UpdateSymbol(rows.symbols[row])
		} else {
			belief, err = f.Update(rows.row(row)...)
		}
		if e, ok := errors.AsType[*hmm.DataError](err); ok {
			return rows.place(row, e.Column, e.Err)
		} else if err != nil {
			return err
		}
		visit(belief)
	}
	return nil
}
