package emit

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Poisson emits counts, whose columns are independent within a state.
type Poisson struct {
	Rates [][]float64 `json:"rates"` // states × columns
}

// Type implements [Family].
func (Poisson) Type() string { return "poisson" }

// Input implements [Family].
func (Poisson) Input(columns int) Input { return each(Count, columns) }

// Guess implements [Family].
func (Poisson) Guess(h Hint) Family {
	return h.Refine(Poisson{repeated(slices.Repeat([]float64{1}, len(h.Prior.Means)), h.Weights.Rows)})
}

// Compile implements [Family].
func (p Poisson) Compile() (Emission, error) {
	states, columns, err := valid.Shape("rates", p.Rates)
	if err == nil {
		err = valid.Table("rates", p.Rates, states, columns, valid.Rate)
	}
	if err != nil {
		return nil, err
	}
	e := &poisson{rates: valid.Clone(p.Rates), origin: repeated(make([]float64, columns), states)}
	for _, rates := range e.rates {
		constant := len(e.params)
		e.params = append(e.params, 0)
		for _, rate := range rates {
			e.params[constant] -= rate
			e.params = append(e.params, kernel.Logarithm(rate))
		}
	}
	return e, nil
}

type poisson struct {
	rates  [][]float64
	origin [][]float64 // zeros: sums of counts need no centring, and so are never negative
	params []float64   // for kernel.Affine
}

func (e *poisson) Family(states []int) Family { return Poisson{pick(e.rates, states)} }

func (e *poisson) Size() Size {
	n, d := len(e.rates), len(e.rates[0])
	return Size{States: n, Columns: d, Parameters: n * d, Statistics: n * columnSumsSize(d)}
}

// tabulatedCounts is where x log rate and log x! grow so large that their difference would lose
// digits that matter (1e-12).
const tabulatedCounts = 1024

var logFactorials = sync.OnceValue(func() *[tabulatedCounts]float64 {
	var table [tabulatedCounts]float64
	for x := range table {
		table[x], _ = math.Lgamma(float64(x + 1))
	}
	return &table
})

func (e *poisson) LogDensities(dst Matrix, b *Batch) {
	kernel.Affine(kernel.Matrix(dst), kernel.Matrix(b.Values), e.params)
	table, constants := logFactorials(), b.temporary(2, 1).Row(0)
	clear(constants)
	b.exceptions = b.exceptions[:0]
	for d := range b.Values.Rows {
		for j, x := range b.Values.Row(d)[:len(constants)] {
			if x < tabulatedCounts {
				constants[j] -= table[int(x)]
			} else { // large, or missing
				constants[j] = math.NaN()
				b.exceptions = append(b.exceptions, j)
			}
		}
	}
	for i, rates := range e.rates {
		row := dst.Row(i)
		kernel.Add(row, constants)
		if slices.Contains(rates, 0) { // 0 × log 0 is NaN to the kernel
			for j := range row {
				row[j] = e.logDensity(i, b, j)
			}
			continue
		}
		for _, j := range b.exceptions {
			if math.IsNaN(row[j]) {
				row[j] = e.logDensity(i, b, j)
			}
		}
	}
}

func (e *poisson) logDensity(state int, b *Batch, j int) (sum float64) {
	logRates := e.params[state*(1+b.Values.Rows)+1:]
	for d, rate := range e.rates[state] {
		switch x := b.at(d, j); {
		case x == 0:
			sum -= rate
		case x < tabulatedCounts:
			sum += x*logRates[d] - rate - logFactorials()[int(x)]
		case x >= tabulatedCounts:
			// Stirling's series, arranged so that nothing large cancels (Loader, 2000).
			logRatio := logRates[d] - math.Log(x)
			if rate > x/2 {
				logRatio = math.Log1p((rate - x) / x)
			}
			sum += x*logRatio + (x - rate) - 0.5*math.Log(2*math.Pi*x) - (1-1/(30*x*x))/(12*x)
		}
	}
	return sum
}

func (e *poisson) Accumulate(sums []float64, b *Batch, weights Matrix) {
	accumulateColumns(sums, b, weights, e.origin)
}

func (e *poisson) Update(sums []float64, p Prior) (Family, []int) {
	next := valid.Clone(e.rates)
	for i, rates := range next {
		for d, rate := range rates {
			weight, mean, _ := columnSumsAt(sums, i, len(rates)).column(d)
			if weight < noEvidence || rate == 0 {
				continue
			}
			if rates[d] = mean; p.Pseudocount > 0 {
				rates[d] = (weight*mean + p.Pseudocount) / (weight + p.Pseudocount/typicalRate(p, d))
			}
		}
	}
	return Poisson{next}, nil
}

// typicalRate is where the prior puts a state that has no data. The pseudocount is a number of
// events, in the time that they take at this rate, so that it barely moves a rate of any size.
func typicalRate(p Prior, column int) float64 { return max(p.Means[column], 1) }

func (e *poisson) LogPrior(p Prior) (sum float64) {
	for _, rates := range e.rates {
		for d, rate := range rates {
			if rate > 0 && p.Pseudocount > 0 {
				sum += p.Pseudocount * (kernel.Logarithm(rate) - rate/typicalRate(p, d))
			}
		}
	}
	return sum
}

func (e *poisson) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	for d, rate := range e.rates[state] {
		dst[d] = distuv.Poisson{Lambda: rate, Src: rng}.Rand()
	}
}

func (e *poisson) Moments(state int) (mean, variance []float64) {
	return slices.Clone(e.rates[state]), slices.Clone(e.rates[state])
}
