package simd

import (
	"math"
	"slices"
)

const (
	wordScale = 500 / math.Ln2 // scores are in 500ths of a bit
	wordBase  = 12000          // a score of zero
)

// Viterbi scores the best alignment, in 16-bit integers.
type Viterbi struct {
	path *path
	layout
	chain[int16]
	emissions, idle []int16
}

// wordJob is the argument of the kernel viterbi.
type wordJob struct {
	stripes                                int
	links, spansUp, emissions, idle, cells []int16
	residues                               []byte
	begin, limit                           int16
}

// NewViterbi rounds a model to words. Its nodes count from 1.
func NewViterbi(nodes []Node, scores Scores) *Viterbi { return newViterbi(active, nodes, scores) }

func newViterbi(p *path, nodes []Node, scores Scores) *Viterbi {
	l := newLayout(p, len(nodes)-1, 2)
	nodes = slices.Clone(nodes)
	for k := range nodes {
		nodes[k].II = min(nodes[k].II, math.Exp(-1/wordScale)) // no insertion is free
	}
	v := &Viterbi{p, l, newChain(l, nodes, weighing[int16]{
		weigh:  func(p float64) float64 { return math.Round(wordScale * math.Log(p)) },
		extend: func(a, b float64) float64 { return a + b },
		store:  saturate,
	}), stripeScores(l, scores, math.MinInt16, word), aligned[int16](nil, l.lanes)}
	v.findIdle()
	return v
}

// findIdle finds for each lane how high, over the begin state, a deletion may enter it and yet be
// of no use in any later lane: a fresh start beats it everywhere. Most rows then need no long carry.
func (v *Viterbi) findIdle() {
	link := func(k, kind int) int { return int(v.links[v.place(k, links)+kind*v.lanes]) }
	const never = 1 << 30
	useful := never // the same bound, for position k and all after it
	for lane := v.lanes - 1; lane >= 0; lane-- {
		beyond := useful
		for k := (lane + 1) * v.stripes; k > lane*v.stripes; k-- {
			useful, beyond = useful-link(k, dd), beyond-link(k, dd)
			if k < v.padded() && link(k, dm) > math.MinInt16 {
				useful = min(useful, link(k+1, entry)-link(k, dm))
			}
			useful, beyond = min(useful, never), min(beyond, never)
		}
		v.idle[lane] = saturate(float64(beyond))
	}
}

func saturate(x float64) int16 { return int16(round(x, math.MinInt16, math.MaxInt16)) }
func word(nats float64) int16  { return saturate(wordScale * nats) }

// Score returns the log odds in nats, or +Inf if they overflow.
// It may stop as soon as the score is enough.
func (v *Viterbi) Score(t Target, enough float64, s *Scratch) float64 {
	j := &s.words
	j.stripes, j.links, j.spansUp, j.emissions = v.stripes, v.links, v.spansUp, v.emissions
	j.idle = v.idle
	j.cells = aligned(j.cells, states*v.padded())
	fill(j.cells, math.MinInt16)
	const exit = -500
	move, best, score := t.moveScore, math.MinInt16, math.Inf(-1)
	for rest := t.Codes; len(rest) > 0 && score < enough; {
		// The begin state changes only when a match has paid for itself, and the kernel stops there.
		start := max(wordBase, best+exit)
		j.begin, j.limit = int16(start+move), int16(start-exit)
		j.residues = rest[:min(len(rest), v.rowsPerCall())]
		done, top := v.path.viterbi(j)
		rest, best = rest[done:], max(best, int(int16(top)))
		if best == math.MaxInt16 {
			return math.Inf(1)
		}
		score = float64(best+exit+move-wordBase)/wordScale - flankCost
	}
	return score
}

// viterbiGo advances the row of cells until a match cell passes the limit.
// It returns the number of residues taken, and the highest match cell in its low half.
func viterbiGo(j *wordJob) (int, int32) {
	const nothing = math.MinInt16
	top, begin := int32(nothing), int32(j.begin)
	cells, weights := cellsOf(j.cells, j.stripes), linksOf(j.links, j.stripes)
	for row, code := range j.residues {
		arriving, d := int32(nothing), int32(nothing)
		for k, emission := range j.emissions[int(code)*j.stripes:][:len(cells)] {
			c, t := &cells[k], &weights[k]
			oldM, oldI := int32(c[match]), int32(c[insert])
			m := min(max(max(arriving, begin+int32(t[entry]), nothing)+int32(emission), nothing), math.MaxInt16)
			arriving = max(oldM+int32(t[mm]), oldI+int32(t[im]), int32(c[deletion])+int32(t[dm]))
			c[match], c[insert], c[deletion] = int16(m), int16(max(oldM, oldI+int32(t[ii]))), int16(d)
			d, top = max(m+int32(t[md]), d+int32(t[dd]), nothing), max(top, m)
		}
		if top > int32(j.limit) {
			return row + 1, top
		}
	}
	return len(j.residues), top
}
