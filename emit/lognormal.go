package emit

import (
	"math"
	"math/rand/v2"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// LogNormal emits positive numbers whose logarithms are Gaussian, and independent within a state.
type LogNormal struct {
	Means     [][]float64 `json:"log_means"`     // of the logarithms; states × columns
	Variances [][]float64 `json:"log_variances"` // likewise
}

// Type implements [Family].
func (LogNormal) Type() string { return "log_normal" }

// Input implements [Family].
func (LogNormal) Input(columns int) Input { return each(Positive, columns) }

// Guess implements [Family].
func (LogNormal) Guess(h Hint) Family {
	logs := make([]float64, len(h.Prior.Means))
	for d, mean := range h.Prior.Means {
		logs[d] = math.Log(mean)
	}
	return h.Refine(LogNormal{repeated(logs, h.Weights.Rows), h.constant(1)})
}

// Compile implements [Family].
func (f LogNormal) Compile() (Emission, error) {
	return lawKind{
		statistics: 3,
		law: func(p []float64) law {
			// The density's factor 1/x completes the square, which moves its centre.
			mean, variance := p[0], p[1]
			constant := variance/2 - mean - 0.5*math.Log(2*math.Pi*variance)
			return &logNormal{mean: [1]float64{mean}, variance: variance, quadratic: [3]float64{constant, mean - variance, -0.5 / variance}}
		},
		family: func(p [][][]float64) Family { return LogNormal{p[0], p[1]} },
	}.compile(
		field{"log_means", f.Means, valid.Range{Low: -350, High: 350, Rule: "it must lie between -350 and 350"}},
		field{"log_variances", f.Variances, valid.Range{Low: 1e-300, High: 1e6, Rule: "it must be positive, and at most 1e6"}},
	)
}

type logNormal struct {
	noPrior
	mean      [1]float64
	variance  float64
	quadratic [3]float64 // for kernel.Gaussian
}

func (l *logNormal) parameters() []float64 { return []float64{l.mean[0], l.variance} }

func (b *Batch) logarithms(x []float64) kernel.Matrix {
	logs := b.temporary(4, 1)
	copy(logs.Row(0), x)
	kernel.Log(logs.Row(0))
	return logs
}

func (l *logNormal) logDensities(dst, x []float64, b *Batch) {
	kernel.Gaussian(line(dst), b.logarithms(x), l.quadratic[:])
}

func (l *logNormal) accumulate(sums, x, weights []float64, b *Batch) {
	kernel.Moments(sums, b.logarithms(x), l.mean[:], weights)
}

func (l *logNormal) update(sums []float64, p columnPrior) ([]float64, bool) {
	shift := sums[1] / sums[0]
	variance, floor := sums[2]/sums[0]-shift*shift, p.relativeFloor()
	return []float64{l.mean[0] + shift, max(variance, floor)}, variance < floor
}

func (l *logNormal) sample(rng *rand.Rand) float64 {
	return withinPositive(math.Exp(l.mean[0] + math.Sqrt(l.variance)*rng.NormFloat64()))
}

func (l *logNormal) moments() (mean, variance float64) {
	mean = math.Exp(l.mean[0] + l.variance/2)
	return mean, math.Expm1(l.variance) * mean * mean
}

func (l *logNormal) cdf(x float64) float64 {
	return normalCDF(kernel.Logarithm(max(x, 0)), l.mean[0], l.variance)
}
