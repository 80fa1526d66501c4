package trellis

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// Source gives the emission scores of each row. It is a Lookup or a Computed.
type Source interface {
	// scores returns the window's scores in the tile's arithmetic and layout. If it takes a
	// logarithm out of each cell, it returns those too.
	scores(t *tile, w *Window) (scores kernel.Wide, shifts []float64)
	// single returns the probabilities of row 0, relative to e^shift.
	single(t *tile) (probabilities []float64, shift float64)
	// learn adds the window's rows, weighted by t.posterior, to the emission statistics.
	learn(t *tile, w *Window, sums []float64)
}

// Scorer computes log scores for one goroutine. Its matrices have a row per state and a
// column per cell.
type Scorer interface {
	Score(dst kernel.Matrix, w *Window)
	Learn(sums []float64, w *Window, weights kernel.Matrix)
	Close()
}

// Computed is a Source whose scores are worked out as they are needed.
type Computed interface{ NewScorer() Scorer }

// Compute makes a Source of c.
func Compute(c Computed) Source { return computed{c} }

type computed struct{ Computed }

func (c computed) scorer(t *tile) Scorer {
	if t.scorer == nil {
		t.scorer = c.NewScorer()
	}
	return t.scorer
}

func (c computed) scores(t *tile, w *Window) (scores kernel.Wide, shifts []float64) {
	block := &t.scores[0]
	block.Resize(t.chain.states, w.Cells())
	c.scorer(t).Score(*block, w)
	padding := math.Inf(-1)
	if t.arithmetic == scaled {
		t.shifts = resize(t.shifts, block.Cols)
		kernel.ExpColumns(*block, t.shifts)
		shifts, padding = t.shifts, 0
	}

	values, used := block.Values, block.Rows*block.Stride
	if t.layout == kernel.Row {
		used = w.size * t.frame
		t.byStep[0] = resize(t.byStep[0], used)
		values = t.byStep[0]
		for step := range w.size {
			fill(values[step*t.frame+block.Rows:(step+1)*t.frame], padding)
		}
		kernel.Scatter(values, t.frame, t.counting(w.size, -1), *block)
	}
	switch t.arithmetic {
	case scaled:
		scores.Mant = values
	case maxPlus:
		scores.Exp = values
	case wide:
		t.byStep[1] = resize(t.byStep[1], used)
		scores = kernel.Wide{Mant: t.byStep[1], Exp: values[:used]}
		kernel.ExpSplit(scores)
	}
	return scores, shifts
}

func (c computed) single(t *tile) (probabilities []float64, shift float64) {
	block := &t.scores[0]
	block.Resize(t.chain.states, kernel.Width)
	c.scorer(t).Score(*block, t.look(0, 1, 0))
	t.byStep[0], shift = resize(t.byStep[0], block.Rows), -math.MaxFloat64
	for i := range block.Rows {
		shift = max(shift, block.Values[i*block.Stride])
	}
	for i := range block.Rows {
		t.byStep[0][i] = math.Exp(block.Values[i*block.Stride] - shift)
	}
	return t.byStep[0], shift
}

func (c computed) learn(t *tile, w *Window, sums []float64) {
	weights := t.posterior
	if t.layout == kernel.Row {
		weights = t.byState(&t.scores[0], t.posterior.Values, w.size)
	}
	c.scorer(t).Learn(sums, w, weights)
}
