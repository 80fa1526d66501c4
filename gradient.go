package hmm

import (
	"context"
	"errors"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/spill"
)

// Gradient is the derivative of the log-likelihood with respect to the logarithms of a model's
// parts, each taken as free. Each is also how often that part is expected to have been used.
//
// Where a row of probabilities p is the softmax of some scores, and g is its row here, the
// derivative with respect to those scores is g[j] - p[j] × Σg.
type Gradient struct {
	LogLik      float64
	Emissions   []float64 // rows × states: of each state's density at each row
	Start       []float64
	Transitions []float64 // states × states, over all steps
	// Moves, for a model with drivers, is rows × states × states: Transitions for the one step out of each row.
	Moves []float64
}

// Gradient is what another model needs, to be trained through this one: see [emit.Scores] and
// [Drivers]. If the data is impossible, the error wraps [ErrImpossible].
func (m *Model) Gradient(d *Data, options ...Option) (Gradient, error) {
	if m.durations != nil {
		return Gradient{}, errors.New("there is no gradient for a model with durations")
	}
	job, err := m.job(d, options...)
	if err != nil {
		return Gradient{}, err
	}
	smoothed := spill.Make[float64](d.Rows() * m.histories())
	scores, err := job.Smooth(context.Background(), smoothed)
	if err != nil {
		return Gradient{}, locate(err, job, d)
	}
	n := m.States()
	g := Gradient{LogLik: nums.Sum(scores), Start: make([]float64, n), Transitions: make([]float64, n*n)}
	if m.drivers != nil {
		g.setMoves(d, smoothed, m.histories())
	} else {
		counts, _, err := job.Count(context.Background(), m.size.Statistics)
		if err != nil {
			return Gradient{}, err
		}
		m.foldCounts(counts)
		m.moves.each(func(from, to int, _ float64) { g.Transitions[from*n+to] = counts.Edges[m.moves.find(from, to)] })
	}
	g.Emissions = m.foldRows(smoothed)
	for sequence := range d.Sequences() {
		first, _ := d.Bounds(sequence)
		kernel.Add(g.Start, g.Emissions[first*n:][:n])
	}
	return g, nil
}

// setMoves takes each move from the posterior of the history that it leads to.
func (g *Gradient) setMoves(d *Data, smoothed []float64, histories int) {
	pairs := len(g.Transitions)
	g.Moves = make([]float64, d.Rows()*pairs)
	for sequence := range d.Sequences() {
		for row, end := d.Bounds(sequence); row+1 < end; row++ {
			moves := g.Moves[row*pairs:][:pairs]
			for part := range slices.Chunk(smoothed[(row+1)*histories:][:histories], pairs) {
				kernel.Add(moves, part)
			}
			kernel.Add(g.Transitions, moves)
		}
	}
}
