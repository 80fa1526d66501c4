package hmm

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/valid"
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

// futures begins them where the Filter stands. odds is its prediction.
func (f *Filter) futures(odds []float64, seed uint64) (*futures, error) {
	m, g := f.model, &f.gap
	switch {
	case g.length == 0:
		return newFutures(m, odds, f.past, seed), nil
	case g.length > longestGap:
		return nil, fmt.Errorf("each of the last %d rows lacks a value or one that it depends on; a forecast can bridge %d", g.length, longestGap)
	}
	odds = slices.Clone(g.odds)
	m.drive(odds, g.past)
	simulated := newFutures(m, odds, g.past, seed)
	simulated.cross(g)
	return simulated, nil
}

func newFutures(m *Model, odds, past []float64, seed uint64) *futures {
	f := &futures{model: m, walker: m.newWalker(), rng: newRand(seed, 0), pasts: slices.Repeat(past, futureCount)}
	for range futureCount {
		f.histories = append(f.histories, cluster.Draw(odds, f.rng))
	}
	return f
}

func (f *futures) past(i int) []float64 {
	width := len(f.pasts) / futureCount
	return f.pasts[i*width:][:width]
}

// advance moves one future on from a row.
func (f *futures) advance(i int, row []float64) {
	remember(f.past(i), row)
	f.histories[i] = f.walker.next(f.histories[i], f.past(i), f.rng)
}

// next draws each future's observation, and moves it on.
func (f *futures) next(covariates []float64, level float64) ([]Outcome, error) {
	m := f.model
	row := append(make([]float64, m.size.Columns-len(covariates)), covariates...)
	draws := emit.NewMatrix(len(row)-len(covariates), futureCount)
	for i, history := range f.histories {
		m.emission.Sample(row, f.past(i), history, f.rng)
		for c := range draws.Rows {
			if draws.Row(c)[i] = row[c]; !(math.Abs(row[c]) <= valid.Largest) {
				return nil, errors.New("the values grow past 1e150, as those of an unstable regression do")
			}
		}
		f.advance(i, row)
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
	return outcomes, nil
}

// remember puts a row at the front of the earlier ones, and forgets the oldest.
func remember(past, row []float64) {
	if len(past) > 0 {
		copy(past[len(row):], past)
		copy(past, row)
	}
}
