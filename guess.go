package hmm

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/nums"
)

// guesser makes models to start from, by dividing a sample of the data among the states.
type guesser struct {
	*trainer
	sample  corpus
	values  emit.Matrix        // the sample, as a Batch holds it
	ranks   func() emit.Matrix // of its numbers; sorting is dear, and only some starts need it
	weights []float64          // 1 for each row, and 0 for the padding
	broad   emit.Prior         // keeps a cluster of equal values from starting as a spike
}

func (t *trainer) newGuesser(c corpus) *guesser {
	rows := max(4000, 40*t.States)
	g := &guesser{trainer: t, sample: t.excerpt(c, rows)}
	if c.labels != nil && g.sample.Rows() > mostWhole { // they tell the states, wherever the rows are from
		g.sample = t.scattered(c, rows)
	}
	var batch emit.Batch
	g.sample.load(&batch, span{0, g.sample.Rows()}, t.input.Lags)
	g.values, g.ranks = batch.Values, sync.OnceValue(g.rank)
	g.weights = make([]float64, g.values.Cols)
	for row := range g.sample.Rows() {
		g.weights[row] = 1
	}
	g.broad = emit.Prior{Pseudocount: 0.5, Means: t.guarded.Means}
	for _, floor := range t.guarded.Floors {
		g.broad.Floors = append(g.broad.Floors, max(500*floor, t.MinVariance))
	}
	return g
}

func (g *guesser) rank() emit.Matrix {
	ranks := emit.NewMatrix(g.sample.columns, g.values.Cols)
	for column := range g.guarded.Floors {
		copy(ranks.Row(column), g.values.Row(column))
		cluster.Rank(ranks.Row(column))
	}
	return ranks
}

// guess makes start number i.
func (g *guesser) guess(i int) (*Model, error) {
	rng := newRand(g.Seed, i)
	states, weights := g.divide(i, rng)
	shares := emit.Matrix(cluster.Weights(states, weights, g.States))
	if g.Init == nil {
		return g.build(g.transitions(states, weights), shares, rng)
	}
	// Starting from the initial parameters keeps their zeros, and their shape.
	m := new(*g.Init)
	if g.Fix&Emission == 0 {
		if err := m.setEmission(g.hint(shares, rng).Refine(g.Emission)); err != nil {
			return nil, err
		}
	}
	if g.Fix&Transitions == 0 {
		m.moves = m.moves.shuffled(rng)
	}
	m.link()
	return g.frame.impose(m), nil
}

// build makes a model whose states explain their shares of the sample.
func (g *guesser) build(transitions [][]float64, shares emit.Matrix, rng *rand.Rand) (*Model, error) {
	m, err := New(Params{Start: uniform(g.States), Transitions: transitions, Emission: g.Emission.Guess(g.hint(shares, rng))})
	if err != nil {
		return nil, err
	}
	if g.anonymous() && g.Topology == nil && !g.frame.symmetric() {
		m = m.Sorted() // the numbers in the constraints can only mean the canonical order
	}
	m.names = g.StateNames // for messages
	return g.frame.impose(m), nil
}

func (g *guesser) hint(shares emit.Matrix, rng *rand.Rand) emit.Hint {
	hint := emit.Hint{Batch: &emit.Batch{Values: g.values}, Weights: shares, Symbols: g.input.Symbols, Prior: g.broad, Rand: rng}
	hint.Batch.FindIncomplete()
	return hint
}

// divide gives each row of the sample a state, and a weight that is 0 if it should have none.
func (g *guesser) divide(i int, rng *rand.Rand) (states []int, weights []float64) {
	if g.sample.supervised {
		return g.followLabels(make([]int, len(g.weights)), false)
	}
	if g.sample.labels == nil && g.anchored() && i%2 == 0 {
		return g.stages(float64(min(i, 1)), rng), g.weights
	}
	states = cluster.KMeans(g.view(i, rng), g.weights, g.States, rng)
	switch {
	case g.sample.labels != nil:
		return g.followLabels(states, i%2 == 1)
	case g.Topology != nil && g.States <= mostCompared:
		g.followTopology(states)
	}
	return states, g.weights
}

// stages cuts each sequence into one stretch for each state, in order. With no jitter they are
// equally long.
func (g *guesser) stages(jitter float64, rng *rand.Rand) []int {
	ends, states := make([]float64, g.States), make([]int, len(g.weights))
	for i := range ends {
		ends[i] = 1 + jitter*3*rng.ExpFloat64()
	}
	floats.CumSum(ends, ends)
	for sequence := range g.sample.Sequences() {
		from, to := g.sample.Bounds(sequence)
		for row := from; row < to; row++ {
			states[row], _ = slices.BinarySearch(ends, ends[len(ends)-1]*(float64(row-from)+0.5)/float64(to-from))
		}
	}
	return states
}

// followTopology renumbers clusters so that few of the moves between them are ruled out.
func (g *guesser) followTopology(clusters []int) {
	counts, order := g.countMoves(clusters, g.weights), rotation(0, g.States)
	allowed := func() (sum float64) {
		g.frame.moves.each(func(from, to int, _ float64) { sum += counts[order[from]][order[to]] })
		return sum
	}
	// Reversing a stretch of the order, and swapping its ends, are the usual moves for a tour.
	changes := []func([]int){slices.Reverse[[]int], func(s []int) { s[0], s[len(s)-1] = s[len(s)-1], s[0] }}
	for best, before := allowed(), -1.0; best > before; {
		before = best
		for i := range order {
			for j := i + 2; j <= len(order); j++ {
				for _, change := range changes {
					change(order[i:j])
					if score := allowed(); score > best {
						best = score
					} else {
						change(order[i:j])
					}
				}
			}
		}
	}
	places := inverse(order)
	for row, cluster := range clusters {
		clusters[row] = places[cluster]
	}
}

// followLabels gives labelled rows their labels, and the clusters with fewest labels to the
// states that have none. If spread is set, other rows take the commonest label in their cluster.
func (g *guesser) followLabels(clusters []int, spread bool) (states []int, weights []float64) {
	votes := nums.Zeros(g.States, g.labelled)
	for row, label := range g.sample.labels {
		if label != Missing {
			votes[clusters[row]][label]++
		}
	}
	byVotes := rotation(0, g.States)
	slices.SortStableFunc(byVotes, func(a, b int) int { return cmp.Compare(nums.Sum(votes[b]), nums.Sum(votes[a])) })
	stateOf := inverse(byVotes)
	for cluster, state := range stateOf {
		if state < g.labelled {
			if stateOf[cluster] = Missing; spread && nums.Sum(votes[cluster]) > 0 {
				stateOf[cluster] = floats.MaxIdx(votes[cluster])
			}
		}
	}
	states, weights = make([]int, len(clusters)), make([]float64, len(clusters))
	for row, label := range g.sample.labels {
		if label == Missing {
			label = int32(stateOf[clusters[row]])
		}
		if label != Missing {
			states[row], weights[row] = int(label), 1
		}
	}
	return states, weights
}

func uniform(n int) []float64 { return slices.Repeat([]float64{1 / float64(n)}, n) }

func (g *guesser) countMoves(states []int, weights []float64) [][]float64 {
	counts := nums.Zeros(g.States, g.States)
	for row := 1; row < g.sample.Rows(); row++ {
		counts[states[row-1]][states[row]] += weights[row-1] * weights[row]
	}
	return counts
}

// transitions is halfway between how the states follow each other and no preference.
func (g *guesser) transitions(states []int, weights []float64) [][]float64 {
	rows := g.countMoves(states, weights)
	for _, row := range rows {
		for range 2 {
			floats.AddConst(1/float64(g.States), row)
			normalise(row)
		}
	}
	return rows
}

// shuffled has the same moves with random probabilities, which favour staying.
func (m *moves) shuffled(rng *rand.Rand) moves {
	var probabilities []float64
	m.each(func(from, to int, _ float64) {
		odds := 0.5 + rng.Float64()
		if from == to {
			odds *= float64(len(m.row(m.probabilities, from)))
		}
		probabilities = append(probabilities, odds)
	})
	for from := range m.states() {
		normalise(m.row(probabilities, from))
	}
	return m.with(probabilities)
}
