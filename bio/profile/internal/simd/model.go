package simd

import "math"

// Model is a profile laid out for Forward, Backward and alignment, in float32 odds.
type Model struct {
	// Links[k] belongs to position k, from 1. Links[0] is zero.
	Links []Links

	path *path
	layout
	odds           []float32
	chain, allowed chain[float32] // allowed has 0 for a possible transition, and -Inf for the rest
}

// Links holds the probabilities that lead back through a [Matrix], and where a position's cells are.
// An insert cell is entered with weight 1, and IM includes the probability of that step.
type Links struct {
	Entry, MM, IM, DM, II, MD, DD float32
	place                         int32
}

// NewModel lays out a model. Its nodes count from 1.
func NewModel(nodes []Node, scores Scores) *Model { return newModel(active, nodes, scores) }

func newModel(p *path, nodes []Node, scores Scores) *Model {
	l := newLayout(p, len(nodes)-1, 4)
	m := &Model{path: p, layout: l, Links: make([]Links, len(nodes))}
	narrow := func(x float64) float32 { return float32(x) }
	m.odds = stripeScores(l, scores, 0, func(nats float64) float32 { return float32(math.Exp(nats)) })
	m.chain = newChain(l, nodes, weighing[float32]{
		weigh:  func(p float64) float64 { return p },
		extend: func(a, b float64) float64 { return a * b },
		store:  narrow,
	})
	m.allowed = newChain(l, nodes, weighing[float32]{
		weigh: func(p float64) float64 {
			if p > 0 {
				return 0
			}
			return math.Inf(-1)
		},
		extend: func(a, b float64) float64 { return a + b },
		store:  narrow,
	})
	for k := 1; k < len(nodes); k++ {
		t, n := m.chain.links[l.place(k, links):], l.lanes
		m.Links[k] = Links{t[entry*n], t[mm*n], t[im*n], t[dm*n], t[ii*n], t[md*n], t[dd*n], int32(l.place(k, states))}
	}
	return m
}

// Len is the number of positions.
func (m *Model) Len() int { return len(m.Links) - 1 }

// Codes is the number of residue codes.
func (m *Model) Codes() int { return len(m.odds) / m.padded() }

// Odds is how much likelier position k makes a residue than the background does.
func (m *Model) Odds(k int, code byte) float32 { return m.odds[int(code)*m.padded()+m.place(k, 1)] }

// Mode holds the transitions outside the model proper.
type Mode struct {
	Loop, Move    float32 // of the flanking states N, J and C
	Again, Finish float32 // from the end state to J and to C
}

// MultiHit is the mode that allows any number of matches in a sequence of that length.
func MultiHit(length int) Mode {
	move := 3 / float32(length+3)
	return Mode{1 - move, move, 0.5, 0.5}
}

// SingleHit is the mode with one match in a sequence of that length.
func SingleHit(length int) Mode {
	move := 2 / float32(length+2)
	return Mode{1 - move, move, 0, 1}
}
