package trellis

import (
	"math"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// arithmetic is the kind of number that a tile works in.
type arithmetic int

const (
	scaled  arithmetic = iota // probabilities, rescaled at each step
	wide                      // probabilities with an exponent each
	maxPlus                   // logarithms, for Viterbi
)

const (
	maxGroups = 4
	maxLanes  = maxGroups * kernel.Width
)

// tile takes some lanes through the recursions together, and holds the memory for that.
type tile struct {
	chain      *Chain
	source     Source
	scorer     Scorer
	arithmetic arithmetic
	layout     kernel.Layout
	lanes      []lane
	steps      int // of the longest lane
	frame      int // values per step
	stateGap   int // between neighbouring states of a lane, in a frame
	window     Window
	sweep      kernel.Sweep

	// What the forward pass leaves.
	carry, alpha, emitted kernel.Wide
	pointers              []int32
	marks                 []mark
	masses                []float64 // per lane: a factor of logProb, whose logarithms are taken together
	total, peak, low      []float64 // see kernel.Sweep
	shift                 []float64 // per lane: the logarithms that the source took out

	// Scratch for one window.
	scores    [2]kernel.Matrix
	byStep    [2][]float64
	shifts    []float64
	zeros     []float64 // never written
	onward    kernel.Wide
	posterior kernel.Matrix
	legs      []leg
	index     []int32
	states    []int32
	dotter    kernel.Dotter

	counter counter
	queue   queue
}

var tiles = sync.Pool{New: func() any { return new(tile) }}

func openTile(chain *Chain, source Source, rows int) *tile {
	t := tiles.Get().(*tile)
	t.chain, t.source, t.window.rows = chain, source, rows
	return t
}

func (t *tile) close() {
	if t.scorer != nil {
		t.scorer.Close()
	}
	t.chain, t.source, t.scorer, t.sweep = nil, nil, nil, kernel.Sweep{}
	tiles.Put(t)
}

// arrange lays the tile out for some lanes. The Row layout takes one.
func (t *tile) arrange(lanes []lane, layout kernel.Layout) {
	t.lanes, t.layout, t.steps = lanes, layout, 0
	for i := range lanes {
		t.steps = max(t.steps, lanes[i].end)
	}
	width, groups := 1, 1
	t.stateGap = 1
	if layout == kernel.Lanes {
		width, t.stateGap = kernel.Pad(len(lanes)), kernel.Width
		groups = width / kernel.Width
	}
	if size := groups * kernel.Width; len(t.total) < size {
		perLane := func() []float64 { return make([]float64, size) }
		t.total, t.peak, t.low, t.shift, t.masses = perLane(), perLane(), perLane(), perLane(), perLane()
	}
	t.marks = resize(t.marks, len(lanes))
	t.frame = groups * layout.Vectors(t.chain.states) * kernel.Width
	t.window.lanes, t.window.width, t.sweep.Groups = lanes, width, groups
}

// place is where state 0 of lane l is in a frame.
func (t *tile) place(l int) int {
	return l/kernel.Width*t.chain.states*kernel.Width + l%kernel.Width
}

// windowSteps keeps a window's scores in the first-level cache, unless the transition counts
// need a long window to be formed quickly.
func (t *tile) windowSteps() int {
	cells := min(max(4096/t.chain.states, 64), 1024)
	if t.arithmetic == scaled && t.counter.Counts != nil {
		cells = max(cells, 256)
	} else if t.layout == kernel.Row {
		cells = min(max(256/t.chain.states, 1), 16) * kernel.Width
	}
	return cells / t.window.width
}

// look moves the window, and tells the sweep how its scores and posteriors are laid out.
func (t *tile) look(first, size, ahead int) *Window {
	t.window.move(first, size, ahead)
	if t.layout == kernel.Row {
		t.sweep.CellStride, t.sweep.VectorStride = t.frame, kernel.Width
	} else {
		t.sweep.CellStride, t.sweep.VectorStride = kernel.Width, kernel.Stride(t.window.Cells())
	}
	return &t.window
}

// reserve makes room in the parts of w that the arithmetic uses.
func (t *tile) reserve(w *kernel.Wide, n int) {
	if t.arithmetic != maxPlus {
		w.Mant = resize(w.Mant, n)
	}
	if t.arithmetic != scaled {
		w.Exp = resize(w.Exp, n)
	}
}

// get and set convert between a sum's arithmetic and wide numbers.
func (t *tile) get(w *kernel.Wide, i int) (mant, exp float64) {
	if t.arithmetic == scaled {
		return kernel.Split(w.Mant[i])
	}
	return w.Mant[i], w.Exp[i]
}

func (t *tile) set(w *kernel.Wide, i int, mant, exp float64) {
	if t.arithmetic == scaled {
		w.Mant[i] = mant * kernel.Pow2(exp)
	} else {
		w.Mant[i], w.Exp[i] = mant, exp
	}
}

// setZero zeroes n numbers, a stride apart.
func (t *tile) setZero(w *kernel.Wide, first, n, stride int) {
	part, zero := w.Exp, math.Inf(-1)
	if t.arithmetic == scaled {
		part, zero = w.Mant, 0
	}
	for i := range n {
		part[first+i*stride] = zero
	}
}

// counting returns 0, 1, ... n-1, padded to whole vectors.
func (t *tile) counting(n int, padding int32) []int32 {
	t.index = resize(t.index, kernel.Pad(n))
	for i := range n {
		t.index[i] = int32(i)
	}
	fill(t.index[n:], padding)
	return t.index
}

// byState transposes frames of the Row layout into dst. Its padding columns are zero.
func (t *tile) byState(dst *kernel.Matrix, frames []float64, steps int) kernel.Matrix {
	dst.Resize(t.chain.states, kernel.Pad(steps))
	kernel.Gather(*dst, frames[:steps*t.frame], t.frame, t.counting(steps, 0))
	for i := range dst.Rows {
		clear(dst.Row(i)[steps:])
	}
	return *dst
}

// resize returns a slice of length n, whose contents are left from any earlier use.
func resize[T any](x []T, n int) []T {
	if n > cap(x) {
		return make([]T, n, kernel.Pad(n+n/8)) // whole vectors are aligned by the allocator
	}
	return x[:n]
}

func fill[T any](x []T, value T) {
	for i := range x {
		x[i] = value
	}
}
