package simd

import "math/bits"

// A row of the matrix is striped (Farrar 2007): each lane holds a run of consecutive positions,
// and a stripe is the vectors with the same place in every run. A stripe of cells has these vectors:
const (
	match = iota
	insert
	deletion
	states
)

// A stripe of links has these. An insert cell leaves out the step into it, which im pays instead.
const (
	entry = iota
	mm
	im
	dm
	ii
	md
	dd
	exit           // all the ways from the match state to the end, directly or by deletions
	sinceLaneStart // the deletions from the lane's first position to this one
	untilLaneEnd   // from the match state, by deletions, into the next lane
	links
)

// layout places positions in vectors.
type layout struct{ stripes, lanes int }

func newLayout(p *path, length, size int) layout {
	lanes := max(1, p.width/size)
	return layout{ceilDiv(length, lanes), lanes}
}

// place is the index of position k, from 1, in a table with so many vectors in a stripe.
func (l layout) place(k, vectors int) int {
	return (k-1)%l.stripes*vectors*l.lanes + (k-1)/l.stripes
}

func (l layout) padded() int { return l.stripes * l.lanes }

// rowsPerCall is how many rows a kernel may take at once.
func (l layout) rowsPerCall() int { return max(1, cellsPerCall/l.padded()) }

// weighing says how a recursion scores transitions.
type weighing[T number] struct {
	weigh  func(probability float64) float64
	extend func(a, b float64) float64
	store  func(weight float64) T
}

// chain is the transitions of a model, striped.
//
// Deletions are followed within lanes first. The paths that leave a lane are then carried across
// the others in a few doubling steps, for which the spans hold the cost of crossing 1, 2, 4... lanes.
// So a row takes the same time whatever the data, with no loop until nothing changes.
type chain[T number] struct{ links, spansUp, spansDown []T }

func newChain[T number](l layout, nodes []Node, w weighing[T]) chain[T] {
	c := chain[T]{links: aligned[T](nil, links*l.padded())}
	one, nothing := w.weigh(1), w.weigh(0)
	crossing := make([]float64, l.lanes)
	weights := make([][links]float64, l.stripes)
	toEnd := 0.0 // from the next position's delete state
	for lane := l.lanes - 1; lane >= 0; lane-- {
		until := one
		for q := l.stripes - 1; q >= 0; q-- {
			var n Node
			if k := lane*l.stripes + q + 1; k < len(nodes) {
				n = nodes[k]
				weights[q][exit], toEnd = w.weigh(1+n.MD*toEnd), 1+n.DD*toEnd
			} else {
				weights[q][exit] = nothing
			}
			t := &weights[q]
			t[entry], t[mm], t[dm], t[ii], t[md], t[dd] = w.weigh(n.Entry), w.weigh(n.MM), w.weigh(n.DM), w.weigh(n.II), w.weigh(n.MD), w.weigh(n.DD)
			t[im] = w.extend(w.weigh(n.MI), w.weigh(n.IM))
			t[untilLaneEnd], until = w.extend(t[md], until), w.extend(t[dd], until)
		}
		crossing[lane] = one
		for q := range weights {
			t := &weights[q]
			t[sinceLaneStart], crossing[lane] = crossing[lane], w.extend(crossing[lane], t[dd])
			for link, weight := range t {
				c.links[(q*links+link)*l.lanes+lane] = w.store(weight)
			}
		}
	}
	c.spansUp, c.spansDown = spans(crossing, -1, w), spans(crossing, 1, w)
	return c
}

// spans holds, for each doubling step, the cost of crossing the lanes on one side of each lane.
func spans[T number](crossing []float64, side int, w weighing[T]) []T {
	lanes := len(crossing)
	table := aligned[T](nil, lanes*bits.Len(uint(lanes-1)))
	for i := range table {
		lane, distance, weight := i%lanes, 1<<(i/lanes), w.weigh(0)
		if far := lane + side*distance; far >= 0 && far < lanes {
			weight = w.weigh(1)
			for d := 1; d <= distance; d++ {
				weight = w.extend(weight, crossing[lane+side*d])
			}
		}
		table[i] = w.store(weight)
	}
	return table
}

// stripeScores lays out a row for each residue code.
func stripeScores[T number](l layout, scores Scores, padding T, convert func(nats float64) T) []T {
	table := aligned[T](nil, len(scores)*l.padded())
	fill(table, padding)
	for k := 1; k < len(scores[0]); k++ {
		place := l.place(k, 1)
		for code, nats := range scores {
			table[code*l.padded()+place] = convert(float64(nats[k]))
		}
	}
	return table
}
