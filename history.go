package hmm

import (
	"errors"
	"math/rand/v2"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/trellis"
)

// The trellis runs over histories, and its results are folded back. A history is a state and
// whatever else the future depends on: earlier states, with emit.Input.Memory or drivers, or the
// age of the stay, with durations. Its remainder by the number of states is always the state.

var errHistories = errors.New("this is not available for a model with durations, drivers, or observations that depend on earlier states")

func (m *Model) histories() int {
	return power(m.States(), 1+m.input.Memory) * max(m.longestDuration(), 1)
}

func power(base, exponent int) int {
	product := 1
	for range exponent {
		product *= base
	}
	return product
}

// remembers tells whether a history is more than a state.
func (m *Model) remembers() bool { return m.input.Memory > 0 || m.durations != nil }

// firstHistory is that of a sequence that begins in a state: as if it had always been there,
// though its stay has only begun.
func (m *Model) firstHistory(state int) int {
	history := state
	for range m.input.Memory {
		history = history*m.States() + state
	}
	return history
}

// link derives the chain of histories from the parameters.
func (m *Model) link() {
	if m.drivers != nil {
		m.expand() // their scores depend on the transitions
	}
	n, start, end := m.States(), m.start, m.end
	if m.remembers() {
		start, end = make([]float64, m.histories()), nil
		for state, p := range m.start {
			start[m.firstHistory(state)] = p
		}
		for range len(start) / n {
			end = append(end, m.end...)
		}
	}
	if m.durations != nil {
		m.chain = trellis.NewChain(start, end, m.agedEdges())
		return
	}
	edges := make([]trellis.Edge, 0, len(m.moves.targets)*len(start)/n)
	for older := 0; older < len(start); older += n {
		m.moves.each(func(from, to int, p float64) {
			if m.input.Memory > 0 {
				to += (older + from) * n % len(start)
			}
			edges = append(edges, trellis.Edge{From: int32(older + from), To: int32(to), Weight: p})
		})
	}
	m.chain = trellis.NewChain(start, end, edges)
}

// walker draws moves between histories.
type walker struct {
	model   *Model
	targets [][]int
	odds    [][]float64
	driven  []float64
}

func (m *Model) newWalker() *walker {
	w := &walker{model: m, targets: make([][]int, m.histories()), odds: make([][]float64, m.histories())}
	for _, e := range m.chain.Edges() {
		w.targets[e.From], w.odds[e.From] = append(w.targets[e.From], int(e.To)), append(w.odds[e.From], e.Weight)
	}
	return w
}

// next needs past to begin with the row that is left.
func (w *walker) next(history int, past []float64, rng *rand.Rand) int {
	m, targets, odds := w.model, w.targets[history], w.odds[history]
	if m.drivers != nil {
		w.driven = m.drivenRow(w.driven[:0], history%m.States(), past)
		if nums.Sum(w.driven) > 0 { // given odds may all be 0
			odds = mapped(targets, func(to int) float64 { return w.driven[to%m.States()] })
		}
	}
	return targets[cluster.Draw(odds, rng)]
}

// foldRows sums a table of rows × histories to one of rows × states, in place.
func (m *Model) foldRows(table []float64) []float64 {
	n, width := m.States(), m.histories()
	if width == n {
		return table
	}
	for row := range len(table) / width {
		copy(table[row*n:], fold(table[row*width:][:width], n))
	}
	return table[:len(table)/width*n]
}

// fold adds each later stretch of so many values to the first, and returns that.
func fold(values []float64, size int) []float64 {
	for from := size; from < len(values); from += size {
		for i, x := range values[from:][:size] {
			values[i] += x
		}
	}
	return values[:size]
}

// foldCounts turns counts on the chain of histories into those of the model's own moves.
func (m *Model) foldCounts(c *trellis.Counts) {
	if c.Start = fold(c.Start, m.States()); m.durations != nil {
		m.foldAges(c)
	} else {
		c.Edges = fold(c.Edges, len(m.moves.targets))
	}
}

// foldPath turns histories into their present states.
func (m *Model) foldPath(path []int32) []int32 {
	for row := 0; m.remembers() && row < len(path); row++ {
		path[row] %= int32(m.States())
	}
	return path
}

// stateJob is job, for work that needs the trellis's states to be the model's.
func (m *Model) stateJob(d *Data, options ...Option) (trellis.Job, error) {
	if m.remembers() {
		return trellis.Job{}, errHistories
	}
	return m.job(d, options...)
}
