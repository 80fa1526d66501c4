// Package paths holds the searches that are not a sweep over all states: several best paths,
// paths drawn at random, and a pruned search that settles its path as it goes.
package paths

import (
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/trellis"
)

// link is one end of an edge, and the logarithm of its weight.
type link struct {
	state int32
	log   float64
}

// Graph is a chain as lists of links, each in the order of the states. It never changes.
type Graph struct {
	states int
	// One more list follows those of the states: the links from the start, or to the end.
	out, in [][]link
}

// NewGraph lists the links of a chain whose edges are sorted by the state that they leave.
func NewGraph(c *trellis.Chain) *Graph {
	n := len(c.Start())
	g := &Graph{states: n, out: make([][]link, n+1), in: make([][]link, n+1)}
	for _, e := range c.Edges() {
		log := kernel.Logarithm(e.Weight)
		g.out[e.From], g.in[e.To] = append(g.out[e.From], link{e.To, log}), append(g.in[e.To], link{e.From, log})
	}
	for i := range n {
		g.out[n] = append(g.out[n], link{int32(i), kernel.Logarithm(c.Start()[i])})
		g.in[n] = append(g.in[n], link{int32(i), kernel.Logarithm(c.End()[i])})
	}
	return g
}

// Path is a state per row, and its log-probability together with the data.
type Path struct {
	States  []int32
	LogProb float64
}
