package hmm

import (
	"errors"

	"github.com/gohmm/hmm/internal/trellis"
)

// An emission with emit.Input.Memory depends on earlier states too. The trellis then runs over
// histories of states, and its results are folded back. Without memory, a history is a state.

var errMemory = errors.New("this is not available for a model whose observations depend on earlier states")

func (m *Model) histories() int {
	count := m.States()
	for range m.input.Memory {
		count *= m.States()
	}
	return count
}

// firstHistory is that of a sequence that begins in a state: as if it had always been there.
func (m *Model) firstHistory(state int) int {
	history := state
	for range m.input.Memory {
		history = history*m.States() + state
	}
	return history
}

func (m *Model) nextHistory(history, state int) int {
	if m.input.Memory == 0 {
		return state
	}
	return (history*m.States() + state) % m.histories()
}

// historyChain is the chain for the trellis. Its edges are the model's moves, over and over.
func (m *Model) historyChain() *trellis.Chain {
	if m.input.Memory == 0 {
		return m.chain
	}
	n, start := m.States(), make([]float64, m.histories())
	for state, p := range m.start {
		start[m.firstHistory(state)] = p
	}
	var edges []trellis.Edge
	var end []float64
	for older := 0; older < len(start); older += n {
		m.moves.each(func(from, to int, p float64) {
			edges = append(edges, trellis.Edge{From: int32(older + from), To: int32(m.nextHistory(older+from, to)), Weight: p})
		})
		end = append(end, m.end...)
	}
	return trellis.NewChain(start, end, edges)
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

// foldCounts turns counts on the historyChain into those of the model's own moves.
func (m *Model) foldCounts(c *trellis.Counts) {
	if m.input.Memory > 0 {
		c.Start, c.Edges = fold(c.Start, m.States()), fold(c.Edges, len(m.moves.targets))
	}
}

// foldPath turns histories into their present states.
func (m *Model) foldPath(path []int32) []int32 {
	for row := 0; m.input.Memory > 0 && row < len(path); row++ {
		path[row] %= int32(m.States())
	}
	return path
}

// stateJob is job, for work that needs the trellis's states to be the model's.
func (m *Model) stateJob(d *Data, options ...Option) (trellis.Job, error) {
	if m.input.Memory > 0 {
		return trellis.Job{}, errMemory
	}
	return m.job(d, options...)
}
