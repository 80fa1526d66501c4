package emit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Gamma emits positive numbers, such as waiting times, whose columns are independent within a state.
// The mean is shape × scale.
type Gamma struct {
	Shapes [][]float64 `json:"shapes"` // states × columns
	Scales [][]float64 `json:"scales"` // states × columns
}

// Beyond mostShape, the density would lose digits that training needs.
const leastShape, mostShape = 1e-3, 1e8

// Type implements [Family].
func (Gamma) Type() string { return "gamma" }

// Input implements [Family].
func (Gamma) Input(columns int) Input { return each(Positive, columns) }

// Guess implements [Family].
func (Gamma) Guess(h Hint) Family {
	return h.Refine(Gamma{h.constant(1), repeated(h.Prior.Means, h.Weights.Rows)})
}

// Compile implements [Family].
func (g Gamma) Compile() (Emission, error) {
	return lawKind{
		statistics: 5,
		law:        func(p []float64) law { return newGamma(p[0], p[1]) },
		family:     func(p [][][]float64) Family { return Gamma{p[0], p[1]} },
	}.compile(
		field{"shapes", g.Shapes, valid.Range{Low: leastShape, High: mostShape, Rule: "a shape lies between 0.001 and 1e8"}},
		field{"scales", g.Scales, valid.Scale},
	)
}

type gamma struct {
	noPrior
	shape, scale float64
	// For the kernels. They work on x / mean, whose logarithm is small where the shape is large.
	relative, centres [2]float64
	affine            [3]float64
}

func newGamma(shape, scale float64) *gamma {
	constant := shape + 0.5*math.Log(shape/(2*math.Pi)) - stirlingError(shape) - math.Log(shape*scale)
	return &gamma{
		shape: shape, scale: scale,
		relative: [2]float64{0, 1 / (shape * scale)}, centres: [2]float64{1, 0}, affine: [3]float64{constant, -shape, shape - 1},
	}
}

func (l *gamma) parameters() []float64 { return []float64{l.shape, l.scale} }

// terms has a row of x / mean, and a row of its logarithm.
func (l *gamma) terms(x []float64, b *Batch) kernel.Matrix {
	terms := b.temporary(4, 2)
	kernel.Affine(line(terms.Row(0)), line(x), l.relative[:])
	copy(terms.Row(1), terms.Row(0))
	kernel.Log(terms.Row(1))
	return terms
}

func (l *gamma) logDensities(dst, x []float64, b *Batch) {
	kernel.Affine(line(dst), l.terms(x, b), l.affine[:])
}

func (l *gamma) accumulate(sums, x, weights []float64, b *Batch) {
	kernel.Moments(sums, l.terms(x, b), l.centres[:], weights)
}

func (l *gamma) update(sums []float64, p columnPrior) ([]float64, bool) {
	excess, meanLog := sums[1]/sums[0], sums[3]/sums[0]
	if excess < -1+1e-6 { // too few digits of the mean are left, so go only part of the way
		return []float64{l.shape, l.scale * 1e-6}, false
	}
	most := min(1/p.relativeFloor(), mostShape)
	shape := gammaShape(math.Log1p(excess)-meanLog, leastShape, most)
	return []float64{shape, (1 + excess) * l.scale * l.shape / shape}, shape == most
}

func (l *gamma) sample(rng *rand.Rand) float64 {
	return withinPositive(l.scale * distuv.Gamma{Alpha: l.shape, Beta: 1, Src: rng}.Rand())
}

func withinPositive(x float64) float64 { return min(max(x, 1/valid.Largest), valid.Largest) }

func (l *gamma) moments() (mean, variance float64) {
	return l.shape * l.scale, l.shape * l.scale * l.scale
}

func (l *gamma) cdf(x float64) float64 {
	if cdf, ok := outside(x / l.scale); ok {
		return cdf
	}
	return mathext.GammaIncReg(l.shape, x/l.scale)
}
