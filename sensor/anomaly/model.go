package anomaly

import (
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
)

// A Model is normal behaviour, as [Train] found it. It never changes, and goroutines may share it.
type Model struct {
	state state
	rows  int
}

// NewWatcher returns a Watcher that keeps to the model: however long a fault lasts, it never
// becomes normal. It needs no warm-up.
func (m *Model) NewWatcher() *Watcher {
	w := &Watcher{m.state}
	s := &w.state
	s.Chain = chain{Weights: slices.Clone(s.Chain.Weights), Moves: valid.Clone(s.Chain.Moves), Belief: slices.Clone(s.Chain.Belief)}
	s.Columns, s.Symbols = slices.Clone(s.Columns), slices.Clone(s.Symbols)
	for k := range s.Columns {
		c := &s.Columns[k]
		c.levels = levels{Means: slices.Clone(c.Means), Variances: slices.Clone(c.Variances)}
		if y := c.Cycle; y != nil {
			c.Cycle = &cycle{slices.Clone(y.Knots), slices.Clone(y.Weights), y.Error, y.PlainError}
		}
	}
	for i := range s.Symbols {
		s.Symbols[i].Counts = slices.Clone(s.Symbols[i].Counts)
	}
	s.derive()
	return w
}

// Rows is how many rows the model was trained on.
func (m *Model) Rows() int { return m.rows }

// HMM returns the hidden Markov model that the Watcher has at present. Its states are those of
// [Result.State]. It is an error if nothing has been learnt yet.
func (w *Watcher) HMM() (*hmm.Model, error) { return w.state.plainModel() }

// Cyclic lists the columns, from 0, in which a cycle has been found.
func (w *Watcher) Cyclic() (columns []int) {
	for k, c := range w.state.Columns {
		if c.Cycle != nil && c.Cycle.isReal() && w.state.Clock.Cycles >= 2 && c.Gauges[cycleGauge].Rows >= warmUp {
			columns = append(columns, k)
		}
	}
	return columns
}

func (s *state) plainModel() (*hmm.Model, error) {
	p := hmm.Params{Start: normalised(s.Chain.Weights), Columns: s.Options.Columns}
	var numbers emit.StudentT
	symbols := emit.Categorical{Symbols: s.symbolNames()}
	for i, moves := range s.Chain.Moves {
		row := slices.Clone(moves)
		for j, share := range p.Start {
			row[j] += unseenMoves * share
		}
		p.Transitions = append(p.Transitions, normalised(row))

		var counts, means, scales []float64
		for _, symbol := range s.Symbols {
			counts = append(counts, max(symbol.Counts[i], leastWeight*leastWeight))
		}
		symbols.Probabilities = append(symbols.Probabilities, normalised(counts))
		for k := 0; k < len(s.Columns) && !s.Options.Symbols; k++ {
			c := &s.Columns[k]
			means, scales = append(means, c.Means[i]), append(scales, math.Sqrt(c.Variances[i]+c.floor()))
		}
		numbers.Means, numbers.Scales = append(numbers.Means, means), append(numbers.Scales, scales)
		numbers.Degrees = append(numbers.Degrees, slices.Repeat([]float64{degrees}, len(means)))
	}
	if p.Emission = numbers; s.Options.Symbols {
		p.Emission = symbols
	}
	return hmm.New(p)
}

func normalised(counts []float64) []float64 {
	shares := slices.Clone(counts)
	scale(shares, 1/nums.Sum(counts))
	return shares
}
