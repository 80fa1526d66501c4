package kernel

import (
	"math"
	"slices"
)

// Layout says what the lanes of a vector hold.
type Layout int

const (
	// Lanes puts one state of eight different sequences in each vector.
	Lanes Layout = iota
	// Row puts eight states of one sequence in each vector.
	Row
)

// Vectors is the number of vectors that hold all states once.
func (l Layout) Vectors(states int) int {
	if l == Row {
		return Pad(states) / Width
	}
	return states
}

// Edge is a transition with a positive weight.
type Edge struct {
	From, To int32
	Weight   float64
}

// Semiring says how a sweep combines paths.
type Semiring int

const (
	// Sum adds up probabilities.
	Sum Semiring = iota
	// Max takes the largest logarithm.
	Max
)

// Transitions is a matrix packed for one kind of sweep.
type Transitions struct {
	layout          Layout
	states, vectors int
	// Dense: panels of a few output vectors, each holding its weights source by source.
	// Sparse: two values (Lanes) or two vectors (Row) per term. For Sum they are the weight's
	// mantissa and exponent; for Max, its logarithm and its source state.
	weights []float64
	// A term multiplies the vector found at one offset of the source frame. In the Row layout
	// the offset need not be aligned, so that one term serves a whole diagonal.
	offsets []int32
	ends    []int32 // where the terms of each output vector end
	band    int     // if not 0, every output vector has this many terms, and the loops are unrolled
	// Cells gives each edge's place in Sweep.Counts: a vector (Lanes) or one value (Row).
	Cells []int32
}

// widestBand is the most terms for which the generator unrolls the sparse loops.
const widestBand = 4

// Terms is the number of vector products in one sparse step.
func (t *Transitions) Terms() int { return len(t.offsets) }

// Dense packs a whole matrix, for Forward, Backward and Viterbi. If reversed, the sweep
// goes against the edges.
func Dense(layout Layout, ring Semiring, states int, edges []Edge, reversed bool) Transitions {
	return active.dense(layout, ring, states, edges, reversed)
}

func (p *path) dense(layout Layout, ring Semiring, states int, edges []Edge, reversed bool) Transitions {
	t := Transitions{layout: layout, states: states, vectors: layout.Vectors(states)}
	cols, panel := states, p.sumTile
	if ring == Max {
		panel = p.maxTile
	}
	if layout == Row {
		cols, panel = Pad(states), panel*Width
	}
	type column struct{ first, stride int }
	columns := make([]column, cols)
	for j := range columns {
		left := j - j%panel
		columns[j] = column{left*states + j - left, min(panel, cols-left)}
	}
	t.weights = make([]float64, Pad(states*cols))
	if ring == Max {
		fill(t.weights, math.Inf(-1))
	} else {
		// Padding states get weight 1, so that their predictions never look like an underflow.
		for _, c := range columns[states:] {
			for i := range states {
				t.weights[c.first+i*c.stride] = 1
			}
		}
	}
	for _, e := range edges {
		from, to := e.ends(reversed)
		if ring == Max {
			e.Weight = Logarithm(e.Weight)
		}
		t.weights[columns[to].first+from*columns[to].stride] = e.Weight
	}
	return t
}

// Sparse packs the edges alone, for ForwardWide, BackwardWide and Viterbi.
func Sparse(layout Layout, ring Semiring, states int, edges []Edge, reversed bool) Transitions {
	t := Transitions{layout: layout, states: states, vectors: layout.Vectors(states)}
	span := 1
	if layout == Row {
		span = Width
	}
	locate := func(e Edge) (output, lane int, offset int32) {
		from, to := e.ends(reversed)
		if layout == Row {
			return to / Width, to % Width, int32(from - to%Width)
		}
		return to, 0, int32(from * Width)
	}

	reads := make([][]int32, t.vectors)
	for _, e := range edges {
		output, _, offset := locate(e)
		reads[output] = append(reads[output], offset)
	}
	for v := range reads {
		slices.Sort(reads[v]) // so that ties go to the lowest state
		reads[v] = slices.Compact(reads[v])
		t.band = max(t.band, len(reads[v]), 2)
	}
	if t.band > widestBand {
		t.band = 0
	}
	firsts := make([]int, t.vectors)
	for v := range reads {
		firsts[v] = len(t.offsets)
		t.offsets = append(t.offsets, reads[v]...)
		for range max(t.band, 1) - len(reads[v]) { // terms of weight zero
			t.offsets = append(t.offsets, 0)
		}
		t.ends = append(t.ends, int32(len(t.offsets)))
	}

	t.weights = make([]float64, Pad(2*span*len(t.offsets)))
	for k := range t.offsets {
		if ring == Max {
			fill(t.weights[2*k*span:][:span], math.Inf(-1))
		} else {
			fill(t.weights[(2*k+1)*span:][:span], math.Inf(-1))
		}
	}
	t.Cells = make([]int32, len(edges))
	for i, e := range edges {
		output, lane, offset := locate(e)
		k, _ := slices.BinarySearch(reads[output], offset)
		k += firsts[output]
		t.Cells[i] = int32(k*Width + lane)
		pair := t.weights[2*k*span+lane:]
		if ring == Max {
			from, _ := e.ends(reversed)
			pair[0], pair[span] = Logarithm(e.Weight), float64(from)
		} else {
			pair[0], pair[span] = Split(e.Weight)
		}
	}
	return t
}

func (e Edge) ends(reversed bool) (from, to int) {
	if reversed {
		return int(e.To), int(e.From)
	}
	return int(e.From), int(e.To)
}

func fill(x []float64, value float64) {
	for i := range x {
		x[i] = value
	}
}
