package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
)

// futures is many simulated continuations of a sequence, which move on together.
type futures struct {
	model     *Model
	rng       *rand.Rand
	walker    *walker
	histories []int
	pasts     []float64 // futures × lags × columns
}

// futureCount puts the error of a simulated mean under 1% of the standard deviation.
const futureCount = 20_000

func newFutures(m *Model, odds, past []float64, seed uint64) *futures {
	f := &futures{model: m, walker: m.newWalker(), rng: newRand(seed, 0), pasts: slices.Repeat(past, futureCount)}
	for range futureCount {
		f.histories = append(f.histories, cluster.Draw(odds, f.rng))
	}
	return f
}

// next draws each future's observation, and moves it on.
func (f *futures) next(covariates []float64, level float64) []Outcome {
	m, width := f.model, len(f.pasts)/futureCount
	row := append(make([]float64, m.size.Columns-len(covariates)), covariates...)
	draws := emit.NewMatrix(len(row)-len(covariates), futureCount)
	for i, history := range f.histories {
		past := f.pasts[i*width:][:width]
		m.emission.Sample(row, past, history, f.rng)
		for c := range draws.Rows {
			draws.Row(c)[i] = row[c]
		}
		remember(past, row)
		f.histories[i] = f.walker.next(history, past, f.rng)
	}

	outcomes := make([]Outcome, draws.Rows)
	for c := range outcomes {
		out, values := &outcomes[c], draws.Row(c)
		if m.input.Columns[c] == emit.Symbol {
			out.Probabilities = make([]float64, m.input.Alphabet(c))
			for _, symbol := range values {
				out.Probabilities[int(symbol)] += 1.0 / futureCount
			}
			continue
		}
		slices.Sort(values)
		mean, variance := cluster.Moments(values)
		tail := int((1 - level) / 2 * futureCount)
		*out = Outcome{Mean: mean, SD: math.Sqrt(variance), Low: values[tail], High: values[futureCount-1-tail]}
	}
	return outcomes
}

// remember puts a row at the front of the earlier ones, and forgets the oldest.
func remember(past, row []float64) {
	if len(past) > 0 {
		copy(past[len(row):], past)
		copy(past, row)
	}
}
