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
	// learn adds the window's rows, weighted by t.posterior, to the emission statistics.
	learn(t *tile, w *Window, sums []float64)
}

// Window is a block of steps of a tile. Its cells are in step order, and lane by lane within
// a step. Lanes that are idle show some other valid row, and get no weight.
type Window struct {
	lanes       []lane
	width       int // cells per step
	first, size int // steps
	rows        int // in the whole data
	index       []int32
}

// Cells is the number of cells, padded to whole vectors.
func (w *Window) Cells() int { return kernel.Pad(w.size * w.width) }

// Origin is the first row of the sequence that a cell belongs to.
func (w *Window) Origin(cell int) int {
	if l := cell % w.width; l < len(w.lanes) {
		return w.lanes[l].origin
	}
	return 0
}

// Rows gives the row of each cell.
func (w *Window) Rows() []int32 {
	return w.fill(0, func(cells []int32, row, steps int) {
		for step := range steps {
			cells[step*w.width] = int32(row + step)
		}
	})
}

// records gives each cell's key plus one.
func (w *Window) records(keys []int32) []int32 {
	return w.fill(0, func(cells []int32, row, steps int) {
		width := w.width
		for step, key := range keys[row : row+steps] {
			cells[step*width] = key + 1
		}
	})
}

// ownedRows gives the row of each cell that its lane is responsible for, and -1 elsewhere.
func (w *Window) ownedRows() []int32 {
	index := w.Rows()
	for l := range w.width {
		from, to := w.size, w.size
		if l < len(w.lanes) {
			from, to = w.owned(l)
		}
		for step := range from {
			index[step*w.width+l] = -1
		}
		for step := to; step < w.size; step++ {
			index[step*w.width+l] = -1
		}
	}
	return index
}

// owned gives the steps of the window that lane l is responsible for.
func (w *Window) owned(l int) (from, to int) {
	return min(max(w.lanes[l].from-w.first, 0), w.size), min(max(w.lanes[l].to-w.first, 0), w.size)
}

// fill calls set for each lane's run of rows. Cells beyond the data get the idle value.
func (w *Window) fill(idle int32, set func(cells []int32, row, steps int)) []int32 {
	w.index = resize(w.index, w.Cells())
	for l := range w.width {
		steps := 0
		if l < len(w.lanes) {
			row := min(w.lanes[l].row+w.first, w.rows)
			steps = min(w.size, w.rows-row)
			set(w.index[l:], row, steps)
		}
		for cell := steps*w.width + l; cell < len(w.index); cell += w.width {
			w.index[cell] = idle
		}
	}
	return w.index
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

func (c computed) learn(t *tile, w *Window, sums []float64) {
	weights := t.posterior
	if t.layout == kernel.Row {
		weights = t.byState(&t.scores[0], t.posterior.Values, w.size)
	}
	c.scorer(t).Learn(sums, w, weights)
}
