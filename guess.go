package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/kernel"
)

// excerpt returns about so many rows, in stretches from all over the data, or d if it is no larger.
func (d *Data) excerpt(rows int) *Data {
	if d.Rows() <= rows {
		return d
	}
	const stretch = 200
	part, stretches := *d, max(rows/stretch, 1)
	part.symbols, part.values, part.ends = nil, nil, nil
	for i := range stretches {
		from := int(int64(i) * int64(d.Rows()) / int64(stretches))
		to := min(from+stretch, d.Rows())
		if d.symbols != nil {
			part.symbols = append(part.symbols, d.symbols[from:to]...)
		} else {
			part.values = append(part.values, d.values[from*d.columns:to*d.columns]...)
		}
		offset := (len(part.symbols)+len(part.values))/d.columns - to
		for sequence := d.sequenceOf(from); d.ends[sequence] < to; sequence++ {
			part.ends = append(part.ends, d.ends[sequence]+offset)
		}
		part.ends = append(part.ends, to+offset)
	}
	return &part
}

// guesser makes models to start from, by clustering a sample of the data.
type guesser struct {
	*trainer
	sample  *Data
	values  emit.Matrix // the sample, as a Batch holds it
	ranks   emit.Matrix // of its numbers
	weights []float64   // 1 for each row, and 0 for the padding
	broad   emit.Prior  // keeps a cluster of equal values from starting as a spike
}

func (t *trainer) newGuesser(d *Data) *guesser {
	g := &guesser{trainer: t, sample: d.excerpt(max(4000, 40*t.States))}
	rows := make([]int32, kernel.Pad(g.sample.Rows()))
	g.weights = make([]float64, len(rows))
	for row := range g.sample.Rows() {
		rows[row], g.weights[row] = int32(row), 1
	}
	var batch emit.Batch
	(&observed{data: g.sample, lags: t.input.Lags}).load(&batch, rows, func(cell int) int {
		first, _ := g.sample.Bounds(g.sample.sequenceOf(int(rows[cell])))
		return first
	})
	g.values, g.ranks = batch.Values, emit.NewMatrix(d.columns, len(rows))
	g.broad = emit.Prior{Pseudocount: 0.5, Means: t.guarded.Means}
	for c, floor := range t.guarded.Floors {
		copy(g.ranks.Row(c), g.values.Row(c))
		cluster.Rank(g.ranks.Row(c))
		g.broad.Floors = append(g.broad.Floors, 500*floor)
	}
	return g
}

// guess makes start number i.
func (g *guesser) guess(i int) (*Model, error) {
	rng := newRand(g.Seed, i)
	// States may differ in single observations, or only over a stretch of them.
	windows := []int{1, 5, 1, 21}
	values := []emit.Matrix{g.values, g.values, g.ranks}[i%3]
	labels := cluster.KMeans(g.features(values, windows[i%len(windows)], rng), g.weights, g.States, rng)
	hint := emit.Hint{
		Batch:   &emit.Batch{Values: g.values},
		Weights: emit.Matrix(cluster.Weights(labels, g.weights, g.States)),
		Symbols: g.input.Symbols, Prior: g.broad, Rand: rng,
	}
	hint.Batch.FindIncomplete()
	if g.Init == nil {
		return New(Params{
			Start: uniform(g.States), Transitions: g.transitions(labels),
			Columns: g.Columns, Emission: g.Emission.Guess(hint),
		})
	}
	// Starting from the initial parameters keeps their zeros, and their shape.
	p := g.Init.Params()
	if g.Fix&Emission == 0 {
		p.Emission = hint.Refine(p.Emission)
	}
	m, err := New(p)
	if err == nil && g.Fix&Transitions == 0 {
		m.moves = m.moves.shuffled(rng)
		m.chain = m.moves.chain(m.start)
	}
	return m, err
}

func uniform(n int) []float64 { return slices.Repeat([]float64{1 / float64(n)}, n) }

// transitions is halfway between how the labels follow each other and no preference.
func (g *guesser) transitions(labels []int) [][]float64 {
	n := g.States
	rows := slices.Collect(slices.Chunk(slices.Repeat(uniform(n), n), n))
	for row := 1; row < g.sample.Rows(); row++ {
		rows[labels[row-1]][labels[row]]++
	}
	for _, row := range rows {
		sum := total(row)
		for j := range row {
			row[j] = (row[j]/sum + 1/float64(n)) / 2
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
		row := m.row(probabilities, from)
		sum := total(row)
		for k := range row {
			row[k] /= sum
		}
	}
	return m.with(probabilities)
}

// features places each row of the sample in a space where k-means can work, averaged over
// a window of its neighbours.
func (g *guesser) features(values emit.Matrix, window int, rng *rand.Rand) kernel.Matrix {
	var points kernel.Matrix
	columns := g.sample.columns
	switch {
	case g.sample.symbols != nil:
		// Each symbol gets a random point, so that the mean of a window stands for its histogram.
		const dimensions = 8
		points.Resize(dimensions, g.values.Cols)
		salt := rng.Uint64()
		for cell, symbol := range g.sample.symbols {
			place := newRand(salt, int(symbol))
			for d := range dimensions {
				points.Row(d)[cell] = place.NormFloat64()
			}
		}
	case window > 1: // a window shows the spread as well as the level
		points.Resize(2*columns, g.values.Cols)
	default:
		points.Resize(columns, g.values.Cols)
	}
	if g.sample.symbols == nil {
		for d := range points.Rows {
			copy(points.Row(d), values.Row(d%columns))
		}
		cluster.Standardise(points)
		for d := columns; d < points.Rows; d++ {
			for cell, x := range points.Row(d) {
				points.Row(d)[cell] = math.Sqrt(math.Abs(x))
			}
		}
	}
	for d := range points.Rows {
		movingAverage(points.Row(d)[:g.sample.Rows()], window)
	}
	cluster.Standardise(points)
	return points
}

func movingAverage(x []float64, window int) {
	sums := make([]float64, len(x)+1)
	for i, v := range x {
		sums[i+1] = sums[i] + v
	}
	for i := range x {
		from, to := max(i-window/2, 0), min(i+window/2+1, len(x))
		x[i] = (sums[to] - sums[from]) / float64(to-from)
	}
}
