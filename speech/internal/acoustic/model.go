// Package acoustic is what the recogniser and the wake-word spotter share: states with Gaussian
// mixtures over the features of package audio, graphs of those states, a search, and training.
package acoustic

import (
	"math"
	"sync"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
)

const dimensions = audio.Dimensions

// A Model scores frames of features. It never changes once it is trained.
type Model struct {
	mixtures []emit.Emission // each of one state, so that they can differ in size and be scored apart
	stay     []float64
	speaker  []float64 // if not nil, a map of the features, laid out for kernel.Affine
}

// States is the number of states.
func (m *Model) States() int { return len(m.mixtures) }

// Moves gives the ways out of each state.
func (m *Model) Moves() []Moves {
	moves := make([]Moves, len(m.stay))
	for i, stay := range m.stay {
		moves[i] = newMoves(stay)
	}
	return moves
}

// UnknownCost is how far an unknown sound is taken to lie below the best of so many states, in nats per
// frame. The more states there are, the better the best one fits anything.
func UnknownCost(states int) float64 { return math.Log(float64(states)) }

// Block is how many frames are best scored at once.
const Block = 128

// workspace is one goroutine's scratch.
type workspace struct {
	batch                  emit.Batch
	frames, mapped, scores kernel.Matrix
	rows                   []int32
	blocks                 []block
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// load puts some frames in the batch. They are a whole number of vectors.
func (w *workspace) load(features []float64, rows []int32) {
	w.frames.Resize(dimensions, len(rows))
	kernel.Gather(w.frames, features, dimensions, rows)
	w.batch.Values = emit.Matrix(w.frames)
}

// count sets rows to the numbers below n, padded to whole vectors.
func (w *workspace) count(n int, padding int32) {
	w.rows = w.rows[:0]
	for i := range kernel.Pad(n) {
		if w.rows = append(w.rows, int32(i)); i >= n {
			w.rows[i] = padding
		}
	}
}

func row(m kernel.Matrix, i int) emit.Matrix {
	return emit.Matrix{Values: m.Values[i*m.Stride:], Rows: 1, Cols: m.Cols, Stride: m.Stride}
}

// loadBlock makes the first frames of some features the batch, through the speaker's map if there is one.
func (m *Model) loadBlock(w *workspace, features []float64, frames int) {
	w.count(frames, 0)
	if w.load(features[:frames*dimensions], w.rows); m.speaker != nil {
		w.mapped.Resize(dimensions, len(w.rows))
		kernel.Affine(w.mapped, w.frames, m.speaker)
		w.batch.Values = emit.Matrix(w.mapped)
	}
}

// Score fills dst with the log-likelihood of each state, frame by frame, from frame first of features on.
func (m *Model) Score(dst, features []float64, first int) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	states := m.States()
	for t := 0; t < len(dst)/states; t += Block {
		frames := min(Block, len(dst)/states-t)
		m.loadBlock(w, features[(first+t)*dimensions:], frames)
		w.scores.Resize(states, len(w.rows))
		for i, mixture := range m.mixtures {
			mixture.LogDensities(row(w.scores, i), &w.batch)
		}
		w.count(frames, -1)
		kernel.Scatter(dst[t*states:], states, w.rows, w.scores)
	}
}
