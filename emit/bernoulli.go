package emit

import (
	"math"
	"math/rand/v2"

	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Bernoulli emits 0 or 1 in each column, independently within a state.
type Bernoulli struct {
	Probabilities [][]float64 `json:"probabilities"` // of a 1; states × columns
}

// Type implements [Family].
func (Bernoulli) Type() string { return "bernoulli" }

// Input implements [Family].
func (Bernoulli) Input(columns int) Input { return each(Binary, columns) }

// Guess implements [Family].
func (Bernoulli) Guess(h Hint) Family {
	h.Prior.Pseudocount = 0.5
	guess, _ := h.Refine(Bernoulli{h.constant(0.5)}).(Bernoulli)
	for _, row := range guess.Probabilities {
		for d, p := range row {
			row[d] = 0.8*p + 0.2*h.Prior.Means[d] // EM is slow to leave the extremes
		}
	}
	return guess
}

// Compile implements [Family].
func (f Bernoulli) Compile() (Emission, error) {
	return lawKind{
		statistics: 3,
		law: func(p []float64) law {
			zero := math.Log1p(-p[0])
			return &bernoulli{p: p[0], affine: [2]float64{zero, kernel.Logarithm(p[0]) - zero}}
		},
		family: func(p [][][]float64) Family { return Bernoulli{p[0]} },
	}.compile(field{"probabilities", f.Probabilities, valid.Range{High: 1, Rule: valid.Probability.Rule}})
}

type bernoulli struct {
	p      float64
	affine [2]float64
	origin [1]float64
}

func (l *bernoulli) parameters() []float64 { return []float64{l.p} }

func (l *bernoulli) logDensities(dst, x []float64, _ *Batch) {
	if l.p > 0 && l.p < 1 {
		kernel.Affine(line(dst), line(x), l.affine[:])
		return
	}
	for j := range dst {
		if dst[j] = 0; x[j] != l.p {
			dst[j] = math.Inf(-1)
		}
	}
}

func (l *bernoulli) accumulate(sums, x, weights []float64, _ *Batch) {
	kernel.Moments(sums, line(x), l.origin[:], weights)
}

func (l *bernoulli) update(sums []float64, p columnPrior) ([]float64, bool) {
	both := []float64{l.p, 1 - l.p}
	dirichlet.Update(both, []float64{sums[1], max(sums[0]-sums[1], 0)}, p.pseudocount)
	return both[:1], false
}

func (l *bernoulli) logPrior(p columnPrior) float64 {
	return dirichlet.LogPrior([]float64{l.p, 1 - l.p}, p.pseudocount)
}

func (l *bernoulli) sample(rng *rand.Rand) float64 {
	if rng.Float64() < l.p {
		return 1
	}
	return 0
}

func (l *bernoulli) moments() (mean, variance float64) { return l.p, l.p * (1 - l.p) }

func (l *bernoulli) cdf(x float64) float64 {
	switch {
	case x < 0:
		return 0
	case x < 1:
		return 1 - l.p
	}
	return 1
}
