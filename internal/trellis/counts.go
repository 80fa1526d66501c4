package trellis

import "github.com/gohmm/hmm/internal/kernel"

// Counts is how often each part of a model is expected to have been used.
type Counts struct {
	Start    []float64 // per state
	Edges    []float64 // in the order of Chain.Edges
	Emission []float64 // as the source lays them out
}

// NewCounts returns zeroed counts.
func NewCounts(c *Chain, emissionSize int) *Counts {
	all := make([]float64, c.states+len(c.edges)+emissionSize)
	edges := all[c.states:]
	return &Counts{all[:c.states], edges[:len(c.edges)], edges[len(c.edges):]}
}

// Add merges other into c.
func (c *Counts) Add(other *Counts) {
	kernel.Add(c.Start, other.Start)
	kernel.Add(c.Edges, other.Edges)
	kernel.Add(c.Emission, other.Emission)
}

// counter gathers a task's counts. Transitions are kept in the forms that the kernels
// give, each empty until it is used, and sorted into edges once at the end.
type counter struct {
	*Counts
	pairs  []float64    // scaled: Σ alpha × onward for each pair of states
	byTerm [2][]float64 // wide: by layout
}

func zeroed(x *[]float64, n int) []float64 {
	if len(*x) == 0 {
		*x = resize(*x, n)
		clear(*x)
	}
	return *x
}

func (c *counter) terms(t *tile) []float64 {
	return zeroed(&c.byTerm[t.layout], t.sweep.Matrix.Terms()*kernel.Width)
}

// count adds a window of posteriors to the task's counts.
func (t *tile) count(w *Window) {
	t.source.learn(t, w, t.counter.Emission)
	if w.first == 0 {
		t.countStarts()
	}
	if t.arithmetic == wide {
		return // its kernel counts transitions as it goes
	}
	n := t.chain.states
	pairs := zeroed(&t.counter.pairs, n*n)
	alpha, onward := t.alpha.Mant[kernel.Width+w.first*t.frame:], t.onward.Mant[kernel.Width+t.frame:]
	if t.layout == kernel.Row {
		from, to := t.byState(&t.scores[0], alpha, w.size), t.byState(&t.scores[1], onward, w.size)
		t.dotter.Add(pairs, from.Strided(), to.Strided(), from.Cols/kernel.Width, false)
		return
	}
	byState := func(frames []float64) kernel.Strided {
		return kernel.Strided{Values: frames, Rows: n, RowStride: kernel.Width, VectorStride: n * kernel.Width}
	}
	t.dotter.Add(pairs, byState(alpha), byState(onward), w.size*t.sweep.Groups, false)
}

func (t *tile) countStarts() {
	gap := 1
	if t.layout == kernel.Lanes {
		gap = t.posterior.Stride
	}
	for l := range t.lanes {
		if t.lanes[l].before == nil {
			for i := range t.counter.Start {
				t.counter.Start[i] += t.posterior.Values[i*gap+l]
			}
		}
	}
}

// flush completes the counts, and leaves the counter empty.
func (c *counter) flush(chain *Chain) {
	if len(c.pairs) > 0 {
		for i, e := range chain.edges {
			c.Edges[i] += e.Weight * c.pairs[int(e.From)*chain.states+int(e.To)]
		}
	}
	for layout, terms := range c.byTerm {
		if len(terms) == 0 {
			continue
		}
		lanes := kernel.Width
		if kernel.Layout(layout) == kernel.Row {
			lanes = 1
		}
		for i, cell := range chain.matrix(kernel.Layout(layout), wide, true).Cells {
			for _, count := range terms[cell:][:lanes] {
				c.Edges[i] += count
			}
		}
	}
	*c = counter{pairs: c.pairs[:0], byTerm: [2][]float64{c.byTerm[0][:0], c.byTerm[1][:0]}}
}
