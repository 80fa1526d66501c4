package acoustic

import (
	"math"

	"github.com/gohmm/hmm/internal/trellis"
)

// Silence is the state that stands for everything between words.
const Silence = 0

// skipShare is the share of departures from a state that pass over the next, for fast speech.
const skipShare = 0.02

// A Link is one way to say a word: states that are passed from left to right.
type Link struct {
	From, To int32 // junctions
	States   []int32
	Label    int32   // the caller's name for it
	Cost     float64 // of entering, as a negative log-probability
}

// A Graph says which sequences of states are allowed. Links meet at junctions, which take no time.
// Paths begin at junction 0. A Graph knows nothing of scores.
type Graph struct {
	Links []Link
	Final []bool // for each junction: whether a path may end there
}

// Pause is the Label of the links of silence.
const Pause = -1

var silent = []int32{Silence}

// Junction adds a junction, at which there may be a pause.
func (g *Graph) Junction(final bool) int32 {
	j := int32(len(g.Final))
	g.Links, g.Final = append(g.Links, Link{From: j, To: j, States: silent, Label: Pause}), append(g.Final, final)
	return j
}

// Moves holds the log-probabilities of the ways out of a state.
type Moves struct{ Stay, Next, Skip float64 }

func newMoves(stay float64) Moves {
	return Moves{math.Log(stay), math.Log((1 - stay) * (1 - skipShare)), math.Log((1 - stay) * skipShare)}
}

// chain writes the graph out for the trellis, with a node for each state of each link. It returns
// the state of each node too.
func (g *Graph) chain(moves []Moves) (*trellis.Chain, []int32) {
	var states []int32
	firsts, leaving := make([]int32, len(g.Links)), make([][]int, len(g.Final))
	for i, l := range g.Links {
		firsts[i], leaving[l.From] = int32(len(states)), append(leaving[l.From], i)
		states = append(states, l.States...)
	}
	start, end := make([]float64, len(states)), make([]float64, len(states))
	var edges []trellis.Edge
	add := func(from, to int32, logWeight float64) {
		edges = append(edges, trellis.Edge{From: from, To: to, Weight: math.Exp(logWeight)})
	}
	for i, l := range g.Links {
		last := firsts[i] + int32(len(l.States)) - 1
		for node := firsts[i]; node <= last; node++ {
			m := moves[states[node]]
			for step, weight := range []float64{m.Stay, m.Next, m.Skip}[:min(3, last-node+1)] {
				add(node, node+int32(step), weight)
			}
		}
		exit := moves[states[last]].Next
		for _, next := range leaving[l.To] {
			if firsts[next] != last { // a pause need not follow itself
				add(last, firsts[next], exit-g.Links[next].Cost)
			}
		}
		if l.From == 0 {
			start[firsts[i]] = math.Exp(-l.Cost)
		}
		if g.Final[l.To] {
			end[last] = math.Exp(exit)
		}
	}
	return trellis.NewChain(start, end, edges), states
}

// Shortest is the fewest frames in which a path gets through so many states of one link.
func Shortest(states int) int { return states/2 + 1 }
