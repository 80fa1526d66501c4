package emit

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Categorical emits one symbol of an alphabet.
type Categorical struct {
	// Symbols names the alphabet. In training it may declare symbols that the data lacks.
	Symbols       []string    `json:"symbols,omitempty"`
	Probabilities [][]float64 `json:"probabilities"` // states × symbols
}

// Type implements [Family].
func (Categorical) Type() string { return "categorical" }

// Input implements [Family].
func (c Categorical) Input(int) Input {
	in := Input{Columns: []Domain{Symbol}, Symbols: len(c.Symbols)}
	if len(c.Probabilities) > 0 {
		in.Symbols = len(c.Probabilities[0])
	}
	return in
}

// Guess implements [Family].
func (c Categorical) Guess(h Hint) Family {
	uniform := slices.Repeat([]float64{1 / float64(h.Symbols)}, h.Symbols)
	h.Prior.Pseudocount = 1 / float64(h.Symbols) // the sample may lack symbols that the data has
	c.Probabilities = repeated(uniform, h.Weights.Rows)
	guess, _ := h.Refine(c).(Categorical)
	// EM is slow to revive a probability that starts near zero, so the states share a tenth.
	shared := make([]float64, h.Symbols)
	for _, row := range guess.Probabilities {
		kernel.Add(shared, row)
	}
	for _, row := range guess.Probabilities {
		for k := range row {
			row[k] = 0.9*row[k] + 0.1*shared[k]/float64(h.Weights.Rows)
		}
	}
	return guess
}

// Compile implements [Family].
func (c Categorical) Compile() (Emission, error) {
	states, symbols, err := valid.Shape("probabilities", c.Probabilities)
	if err != nil {
		return nil, err
	}
	if err := valid.Names("symbols", c.Symbols, symbols); err != nil {
		return nil, err
	}
	rows, err := valid.Distributions("probabilities", c.Probabilities, states, symbols)
	if err != nil {
		return nil, err
	}
	e := &categorical{symbols: slices.Clone(c.Symbols), rows: rows, table: make([]float64, (symbols+1)*states)}
	for i, row := range rows {
		e.table[i] = 1
		for k, p := range row {
			e.table[(k+1)*states+i] = p
		}
	}
	e.sums = sync.OnceValue(e.runningSums)
	e.logTable = sync.OnceValue(e.logarithms)
	return e, nil
}

type categorical struct {
	symbols  []string
	rows     [][]float64
	table    []float64
	logTable func() []float64
	sums     func() [][]float64 // of each row, up to each symbol
}

func (e *categorical) Symbols() []string { return slices.Clone(e.symbols) }
func (e *categorical) Table() []float64  { return e.table }

func (e *categorical) Family(states []int) Family {
	return Categorical{e.Symbols(), pick(e.rows, states)}
}

func (e *categorical) Size() Size {
	return Size{States: len(e.rows), Columns: 1, Parameters: freeParameters(e.rows), Statistics: len(e.table)}
}

// freeParameters counts those of some distributions. Zeros are not free: training keeps them.
func freeParameters(distributions [][]float64) int {
	count := -len(distributions)
	for _, row := range distributions {
		for _, p := range row {
			if p > 0 {
				count++
			}
		}
	}
	return count
}

// record is where a symbol's row of a table begins.
func record(symbol float64, states int) int {
	if math.IsNaN(symbol) {
		return 0
	}
	return (int(symbol) + 1) * states
}

func (e *categorical) logarithms() []float64 {
	logs := make([]float64, len(e.table))
	for k, p := range e.table {
		logs[k] = kernel.Logarithm(p)
	}
	return logs
}

func (e *categorical) LogDensities(dst Matrix, b *Batch) {
	logs := e.logTable()
	for j, symbol := range b.Values.Row(0) {
		for i, x := range logs[record(symbol, dst.Rows):][:dst.Rows] {
			dst.Values[i*dst.Stride+j] = x
		}
	}
}

func (*categorical) Accumulate(sums []float64, b *Batch, weights Matrix) {
	accumulateSymbols(sums, b, weights)
}

func accumulateSymbols(sums []float64, b *Batch, weights Matrix) {
	for j, symbol := range b.Values.Row(0) {
		own := sums[record(symbol, weights.Rows):][:weights.Rows]
		for i := range own {
			own[i] += weights.Values[i*weights.Stride+j]
		}
	}
}

func (e *categorical) Update(sums []float64, p Prior) (Family, []int) {
	rows, counts := valid.Clone(e.rows), make([]float64, len(e.rows[0]))
	for i, row := range rows {
		for k := range counts {
			counts[k] = sums[(k+1)*len(rows)+i]
		}
		if p.GoodTuring {
			dirichlet.GoodTuring(row, counts)
		} else {
			dirichlet.Update(row, counts, p.Pseudocount)
		}
		if p.MinProbability > 0 {
			dirichlet.Floor(row, e.rows[i], p.MinProbability)
		}
	}
	return Categorical{e.Symbols(), rows}, nil
}

func (e *categorical) LogPrior(p Prior) float64 {
	return dirichlet.LogPrior(e.table, p.Pseudocount)
}

func (e *categorical) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	dst[0] = float64(cluster.Draw(e.rows[state], rng))
}

// Moments are those of the symbol's index.
func (e *categorical) Moments(state int) (mean, variance []float64) {
	var first, second float64
	for k, p := range e.rows[state] {
		first, second = first+p*float64(k), second+p*float64(k)*float64(k)
	}
	return []float64{first}, []float64{max(second-first*first, 0)}
}
