package paths

import (
	"math"
	"slices"
)

// Beam is the Viterbi recursion over the paths that are still in the running. It gives out
// a row's state as soon as they all agree on it, and so holds only the rows since then.
type Beam struct {
	graph *Graph
	width float64 // how far behind the best a path may fall
	delay int     // the most rows to hold

	scores  []float64 // of the last row's nodes, less logProb
	logProb float64
	nodes   []node // of the rows that are held
	firsts  []int  // where each of those rows begins in nodes
	checkAt int    // how many rows to hold before looking for agreement again

	// Scratch. The first two have an entry per state.
	reached []float64
	via     []int32
	touched []int32
	settled []int32
}

// node is a state that some path is in, and the node of the row before by which it came.
type node struct{ state, parent int32 }

// NewBeam returns a Beam at the start of a sequence. It is exact if width is +Inf and paths
// always agree within the delay.
func NewBeam(g *Graph, width float64, delay int) *Beam {
	return &Beam{
		graph: g, width: width, delay: delay,
		reached: slices.Repeat([]float64{math.Inf(-1)}, g.states), via: make([]int32, g.states),
	}
}

func (b *Beam) row(i int) []node {
	if i+1 < len(b.firsts) {
		return b.nodes[b.firsts[i]:b.firsts[i+1]]
	}
	return b.nodes[b.firsts[i]:]
}

// Step takes in a row's log scores, and returns the states of the rows that are now settled,
// which are valid until the next call. If no path that is left explains the row, it returns
// false and changes nothing.
func (b *Beam) Step(scores []float64) (settled []int32, ok bool) {
	b.touched = b.touched[:0]
	if len(b.firsts) == 0 {
		b.spread(b.graph.states, 0, 0)
	} else {
		for k, n := range b.row(len(b.firsts) - 1) {
			b.spread(int(n.state), k, b.scores[k])
		}
	}
	top := math.Inf(-1)
	for _, state := range b.touched {
		top = max(top, b.reached[state]+scores[state])
	}
	if ok = top > math.Inf(-1); ok {
		b.firsts, b.scores, b.logProb = append(b.firsts, len(b.nodes)), b.scores[:0], b.logProb+top
	}
	slices.Sort(b.touched) // so that ties go to the lowest state
	for _, state := range b.touched {
		// Subtracting first keeps a huge outlier from rounding the rest away.
		if score := b.reached[state] + (scores[state] - top); score > -b.width {
			b.nodes, b.scores = append(b.nodes, node{state, b.via[state]}), append(b.scores, score)
		}
		b.reached[state] = math.Inf(-1)
	}
	if b.settled = b.settled[:0]; ok && len(b.firsts) > min(b.checkAt, b.delay) {
		b.settle()
	}
	return b.settled, ok
}

func (b *Beam) spread(from, via int, score float64) {
	for _, l := range b.graph.out[from] {
		if s, old := score+l.log, b.reached[l.state]; s > old {
			if math.IsInf(old, -1) {
				b.touched = append(b.touched, l.state)
			}
			b.reached[l.state], b.via[l.state] = s, int32(via)
		}
	}
}

// settle gives out the rows that all paths agree on. If that leaves too many, it drops the paths
// that disagree with the best about the older half. The last row is always held.
func (b *Beam) settle() {
	last := len(b.firsts) - 1
	ancestors := b.touched[:0] // of each path, in the row
	for k := range b.scores {  // Step made a node only for the paths in the running
		ancestors = append(ancestors, int32(k))
	}
	row, leader := last, slices.Index(b.scores, slices.Max(b.scores))
	forced := func() bool { return last >= b.delay && last-row >= (b.delay+1)/2 }
	for row > 0 && (row == last || slices.Min(ancestors) < slices.Max(ancestors) && !forced()) {
		for k, a := range ancestors {
			ancestors[k] = b.row(row)[a].parent
		}
		row--
	}
	if row < last && (slices.Min(ancestors) == slices.Max(ancestors) || forced()) {
		for k, a := range ancestors {
			if a != ancestors[leader] {
				b.scores[k] = math.Inf(-1)
			}
		}
		b.giveOut(row, ancestors[leader])
	}
	b.checkAt = len(b.firsts) + len(b.firsts)/8 // keeps the cost per row constant
}

// giveOut settles the rows up to the given one, on the path through one of its nodes.
func (b *Beam) giveOut(row int, k int32) {
	b.settled = slices.Grow(b.settled, row+1)[:row+1]
	for i := row; i >= 0; i-- {
		b.settled[i], k = b.row(i)[k].state, b.row(i)[k].parent
	}
	gone := b.firsts[row] + len(b.row(row))
	b.nodes, b.firsts = slices.Delete(b.nodes, 0, gone), slices.Delete(b.firsts, 0, row+1)
	for i := range b.firsts {
		b.firsts[i] -= gone
	}
}

// Finish ends the sequence. It returns the states that are left, with the score of the whole path,
// which is -Inf if no path may end here.
func (b *Beam) Finish() Path {
	p := Path{LogProb: b.logProb}
	if last := len(b.firsts) - 1; last >= 0 {
		for k, n := range b.row(last) {
			b.scores[k] += b.graph.in[b.graph.states][n.state].log
		}
		top := slices.Max(b.scores)
		b.settled = b.settled[:0]
		b.giveOut(last, int32(slices.Index(b.scores, top)))
		p = Path{b.settled, b.logProb + top}
	}
	b.logProb, b.checkAt = 0, 0
	return p
}
