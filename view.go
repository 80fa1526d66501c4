package hmm

import (
	"math"
	"math/rand/v2"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/kernel"
)

// views is how many different ones there are.
const views = 12

// view is one way to look at the sample. States may differ in single observations, or only
// over a stretch of them; and ranks tame outliers.
func (g *guesser) view(i int, rng *rand.Rand) kernel.Matrix {
	values := g.values
	if i%3 == 2 {
		values = g.ranks()
	}
	return g.features(values, []int{1, 5, 1, 21}[i%4], rng)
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
