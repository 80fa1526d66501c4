package trellis

import (
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// Edge is a transition with a positive weight.
type Edge = kernel.Edge

// Chain is the weights with which paths start, move and end. None is above 1, but they need
// not add up to 1. A Chain is safe for concurrent use.
type Chain struct {
	states               int
	edges                []Edge
	start, end, anywhere weights
	scaled               bool    // scaled probabilities are worth trying
	trace                float64 // the sum of the weights of staying

	// Training makes a chain per update, so what it may not need waits for its first use.
	converted, measured, flattened sync.Once
	depth                          int               // see mixingDepth
	scalar                         []float64         // see scalarMatrix
	packed                         [2][3][2]struct { // by layout, arithmetic and direction
		once   sync.Once
		matrix *kernel.Transitions
	}
}

// NewChain keeps its arguments. No edge may occur twice. If end is nil, paths end anywhere.
func NewChain(start, end []float64, edges []Edge) *Chain {
	n := len(start)
	c := &Chain{states: n, edges: edges}
	c.start.plain, c.end.plain, c.anywhere.plain = start, end, slices.Repeat([]float64{1}, n)
	if end == nil {
		c.end.plain = c.anywhere.plain
	}
	for _, e := range edges {
		if e.From == e.To {
			c.trace += e.Weight
		}
	}
	// A sparse step costs about five times as much per edge as a dense one per entry.
	c.scaled = 5*len(edges) >= n*n && c.reachesAllAtOnce()
	return c
}

// weights holds a number per state. The wide numbers and the logarithms are set by convert.
type weights struct {
	plain, logs []float64
	wide        kernel.Wide
}

func (c *Chain) convert() {
	c.converted.Do(func() {
		for _, w := range []*weights{&c.start, &c.end, &c.anywhere} {
			w.wide, w.logs = splitAll(w.plain), logarithms(w.plain)
		}
	})
}

func splitAll(plain []float64) kernel.Wide {
	w := newWide(len(plain))
	for i, x := range plain {
		w.Mant[i], w.Exp[i] = kernel.Split(x)
	}
	return w
}

func logarithms(plain []float64) []float64 {
	logs := make([]float64, len(plain))
	for i, x := range plain {
		logs[i] = kernel.Logarithm(x)
	}
	return logs
}

// endsFor gives the weights for a lane's last step. A margin may end anywhere.
func (c *Chain) endsFor(l *lane) *weights {
	if l.after != nil {
		return &c.anywhere
	}
	return &c.end
}

func newWide(n int) kernel.Wide {
	both := make([]float64, 2*n)
	return kernel.Wide{Mant: both[:n:n], Exp: both[n:]}
}

// Edges returns the edges, which must not be changed. Counts are in the same order.
func (c *Chain) Edges() []Edge { return c.edges }

// Start returns the start weights, which must not be changed.
func (c *Chain) Start() []float64 { return c.start.plain }

// End returns the end weights, which must not be changed.
func (c *Chain) End() []float64 { return c.end.plain }

func (c *Chain) full() bool { return len(c.edges) == c.states*c.states }

// reachesAllAtOnce tells whether a path can be in any state at its second step.
// If not, the first prediction has a zero, which scaled sweeps cannot tell from an underflow.
func (c *Chain) reachesAllAtOnce() bool {
	if c.full() {
		return true
	}
	reached := make([]bool, c.states)
	for _, e := range c.edges {
		reached[e.To] = reached[e.To] || c.start.plain[e.From] > 0
	}
	return !slices.Contains(reached, false)
}

func (c *Chain) matrix(layout kernel.Layout, a arithmetic, reversed bool) *kernel.Transitions {
	direction := 0
	if reversed {
		direction = 1
	}
	p := &c.packed[layout][a][direction]
	p.once.Do(func() {
		pack, ring := kernel.Sparse, kernel.Sum
		if a == maxPlus {
			ring = kernel.Max
		}
		if a == scaled || a == maxPlus && c.denseViterbi() {
			pack = kernel.Dense
		}
		p.matrix = new(pack(layout, ring, c.states, c.edges, reversed))
	})
	return p.matrix
}

func (c *Chain) denseViterbi() bool { return 2*len(c.edges) >= c.states*c.states }

// cyclesPerStep roughly prices one step of one group, emission scores included. Only the
// ratio between the layouts matters.
func (c *Chain) cyclesPerStep(layout kernel.Layout, a arithmetic) int {
	const latency, perVector, levelOneCache = 40, 12, 40 << 10
	n, vectors := c.states, layout.Vectors(c.states)
	if a == wide || a == maxPlus && !c.denseViterbi() {
		terms := len(c.edges)
		if layout == kernel.Row {
			terms = c.matrix(layout, a, false).Terms()
		} else if terms > 1<<16 {
			terms *= kernel.Width // the counts of so many terms fall out of the cache
		}
		return latency + 3*terms + 2*perVector*vectors
	}
	product := n * vectors / 2
	if layout == kernel.Row {
		if 8*n*n > levelOneCache {
			product *= 2
		}
		product = max(product, 4*n)
	}
	return latency + product + perVector*vectors
}
