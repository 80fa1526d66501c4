// Package logit makes transition probabilities from the drivers of each step, by multinomial
// logistic regression, and learns it.
package logit

import (
	"math"
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// Link joins drivers to transitions. It is safe for concurrent use.
//
// Its methods take drivers with a row for each and a column per step, and NaN where one is missing.
type Link struct {
	states        int
	means, scales []float64
	// For each move, from by to: the logarithm of its probability at the means, and then its effects.
	params []float64
	given  bool
}

// New returns the Link under which the odds of a move are its probability in matrix, times
// exp(Σ effect × (driver - mean) / scale). It trusts its arguments.
func New(matrix [][]float64, means, scales []float64, effects [][][]float64) *Link {
	l := &Link{states: len(matrix), means: means, scales: scales}
	for from, row := range matrix {
		for to, p := range row {
			if l.params = append(l.params, kernel.Logarithm(p)); len(means) > 0 {
				l.params = append(l.params, effects[from][to]...)
			}
		}
	}
	return l
}

// Given returns the Link whose drivers are the odds themselves, row by row. A zero in matrix
// overrules them, and its row stands in for one that has a missing value.
func Given(matrix [][]float64) *Link {
	l := New(matrix, nil, nil, nil)
	l.given = true
	return l
}

// Drivers is their number.
func (l *Link) Drivers() int {
	if l.given {
		return l.states * l.states
	}
	return len(l.means)
}

// terms is the number of parameters of each move.
func (l *Link) terms() int { return 1 + len(l.means) }

func (l *Link) paramsFrom(from int) []float64 {
	return l.params[from*l.states*l.terms():][:l.states*l.terms()]
}

// work is one goroutine's scratch.
type work struct {
	drivers kernel.Matrix
	terms   kernel.Matrix // ones, and then the standardised drivers
	logs    kernel.Matrix // of the probability of each move from one state
	odds    kernel.Matrix
	rows    kernel.Matrix // two of general use

	left, right kernel.Matrix
	dotter      kernel.Dotter
}

var works = sync.Pool{New: func() any { return new(work) }}

func (l *Link) begin(drivers kernel.Matrix) *work {
	const farthest = 1e30 // its eighth power must be finite
	w := works.Get().(*work)
	w.drivers = drivers
	w.terms.Resize(l.terms(), drivers.Cols)
	w.logs.Resize(l.states, drivers.Cols)
	w.odds.Resize(l.states, drivers.Cols)
	w.rows.Resize(2, drivers.Cols)
	for cell := range drivers.Cols {
		w.terms.Values[cell] = 1
	}
	for k, mean := range l.means {
		standard, factor := w.terms.Row(1+k), 1/l.scales[k]
		for cell, x := range drivers.Row(k) {
			if standard[cell] = min(max((x-mean)*factor, -farthest), farthest); math.IsNaN(x) {
				standard[cell] = 0
			}
		}
	}
	return w
}

// leave sets w.logs and w.odds to the probabilities of the moves from one state.
func (l *Link) leave(w *work, from int) {
	if l.given {
		l.readOdds(w, from)
	} else {
		kernel.Affine(w.logs, kernel.Matrix{Values: w.terms.Values[w.terms.Stride:], Rows: len(l.means), Cols: w.terms.Cols, Stride: w.terms.Stride}, l.paramsFrom(from))
	}
	largest, total := w.rows.Row(0), w.rows.Row(1)
	copy(w.odds.Values, w.logs.Values[:l.states*w.logs.Stride])
	kernel.ExpColumns(w.odds, largest)
	clear(total)
	kernel.AddRows(total, w.odds)
	for cell, sum := range total {
		total[cell] = 1 / max(sum, 1) // it is below 1 only if there is no move at all
	}
	for to := range l.states {
		for cell, share := range total {
			w.odds.Values[to*w.odds.Stride+cell] *= share
		}
	}
	kernel.Log(total)
	for to := range l.states {
		logs := w.logs.Row(to)
		for cell, x := range logs {
			logs[cell] = x - max(largest[cell], -math.MaxFloat64) + total[cell]
		}
	}
}

func (l *Link) readOdds(w *work, from int) {
	usual, sums := l.paramsFrom(from), w.rows.Row(0)
	given := kernel.Matrix{Values: w.drivers.Values[from*l.states*w.drivers.Stride:], Rows: l.states, Cols: w.drivers.Cols, Stride: w.drivers.Stride}
	clear(sums)
	kernel.AddRows(sums, given)
	for to := range l.states {
		logs := w.logs.Row(to)
		for cell, x := range given.Row(to) {
			if logs[cell] = usual[to]; !math.IsNaN(sums[cell]) && !math.IsInf(usual[to], -1) {
				logs[cell] = kernel.Logarithm(x)
			}
		}
	}
}

// Tilt adds to scores the logarithm of how much likelier each move is than at the means. Row r of
// scores is for the move from r/states%states to r%states.
func (l *Link) Tilt(scores, drivers kernel.Matrix) {
	w, n := l.begin(drivers), l.states
	defer works.Put(w)
	for from := range n {
		l.leave(w, from)
		for to := range n {
			usual := l.paramsFrom(from)[to*l.terms()]
			for r := from*n + to; r < scores.Rows && !math.IsInf(usual, -1); r += n * n {
				row := scores.Row(r)
				for cell, x := range w.logs.Row(to) {
					row[cell] += x - usual
				}
			}
		}
	}
}

// Row appends to dst the probabilities of the moves from a state, at one step's drivers.
func (l *Link) Row(dst []float64, from int, drivers []float64) []float64 {
	step := kernel.Matrix{Rows: len(drivers), Cols: kernel.Width, Stride: kernel.Width}
	for _, x := range drivers {
		step.Values = append(step.Values, slices.Repeat([]float64{x}, kernel.Width)...)
	}
	w := l.begin(step)
	defer works.Put(w)
	l.leave(w, from)
	for to := range l.states {
		dst = append(dst, w.odds.Row(to)[0])
	}
	return dst
}
