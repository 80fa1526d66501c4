package emit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// StudentT emits numbers with heavy tails, so that an outlier needs no state of its own.
// Its columns are independent within a state.
type StudentT struct {
	Means  [][]float64 `json:"means"`  // states × columns
	Scales [][]float64 `json:"scales"` // states × columns
	// Degrees is the degrees of freedom, states × columns. Training keeps them from 2.05, where
	// there is still a variance, to 200, which is as good as Gaussian, unless they start outside.
	Degrees [][]float64 `json:"degrees"`
}

const leastDegrees, mostDegrees = 2.05, 200

// Type implements [Family].
func (StudentT) Type() string { return "student_t" }

// Input implements [Family].
func (StudentT) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family].
func (StudentT) Guess(h Hint) Family {
	g, _ := Gaussian{}.Guess(h).(Gaussian)
	for _, row := range g.Variances {
		for d, variance := range row {
			row[d] = math.Sqrt(variance)
		}
	}
	return h.Refine(StudentT{g.Means, g.Variances, h.constant(6)})
}

// Compile implements [Family].
func (t StudentT) Compile() (Emission, error) {
	return lawKind{
		statistics: 6,
		law:        func(p []float64) law { return newStudent(p[0], p[1], p[2]) },
		family:     func(p [][][]float64) Family { return StudentT{p[0], p[1], p[2]} },
	}.compile(
		field{"means", t.Means, valid.Location}, field{"scales", t.Scales, valid.Scale},
		field{"degrees", t.Degrees, valid.Range{Low: 0.1, High: 1e5, Rule: "degrees of freedom lie between 0.1 and 1e5"}},
	)
}

type student struct {
	noPrior
	mean, scale, degrees float64
	quadratic            [3]float64 // for kernel.Gaussian: q = 1 + (x - mean)² / (degrees × scale²)
	affine               [2]float64 // for kernel.Affine: the log density from log q
	centres              [2]float64
}

func newStudent(mean, scale, degrees float64) *student {
	half := degrees / 2
	logPeak := half*math.Log1p(0.5/half) - 0.5 + stirlingError(half+0.5) - stirlingError(half) - math.Log(scale*math.Sqrt(2*math.Pi))
	return &student{
		mean: mean, scale: scale, degrees: degrees, centres: [2]float64{mean, 0},
		quadratic: [3]float64{1, mean, 1 / (degrees * scale * scale)}, affine: [2]float64{logPeak, -half - 0.5},
	}
}

func (l *student) parameters() []float64 { return []float64{l.mean, l.scale, l.degrees} }

// logQ replaces q by its logarithm, also where it has overflowed.
func (l *student) logQ(q, x []float64) {
	kernel.Log(q)
	if l.scale > 10 || !hasAbove(q, 709) {
		return
	}
	for j := range q {
		if !(q[j] <= 709) {
			q[j] = 2*(math.Log(math.Abs(x[j]-l.mean))-math.Log(l.scale)) - math.Log(l.degrees)
		}
	}
}

func hasAbove(x []float64, limit float64) bool {
	for ; len(x) >= 8; x = x[8:] {
		if !((x[0]+x[1])+(x[2]+x[3])+((x[4]+x[5])+(x[6]+x[7])) <= limit) {
			return true
		}
	}
	return false
}

func (l *student) logDensities(dst, x []float64, b *Batch) {
	q := b.temporary(4, 1)
	kernel.Gaussian(q, line(x), l.quadratic[:])
	l.logQ(q.Row(0), x)
	kernel.Affine(line(dst), q, l.affine[:])
}

// accumulate gathers the moments of log q, and those of x with the weights divided by q.
func (l *student) accumulate(sums, x, weights []float64, b *Batch) {
	rows := b.temporary(4, 2)
	q, damped := rows.Row(0), rows.Row(1)
	kernel.Gaussian(line(q), line(x), l.quadratic[:])
	for j, w := range weights[:len(q)] {
		damped[j] = w / q[j]
	}
	l.logQ(q, x)
	kernel.Moments(sums, line(q), l.centres[1:], weights)
	kernel.Moments(sums[3:], line(x), l.centres[:1], damped)
}

// update sees each observation as Gaussian, with a precision u drawn from a gamma distribution.
// Letting u's mean be free too (Liu, Rubin and Wu, 1998) takes far fewer steps.
func (l *student) update(sums []float64, p columnPrior) ([]float64, bool) {
	weight, damped := sums[0], sums[3]
	if damped < noEvidence {
		return l.parameters(), false
	}
	shift := sums[4] / damped
	variance := sums[5]/damped - shift*shift
	meanU := (1 + 1/l.degrees) * damped / weight
	meanLogU := math.Log1p(1/l.degrees) - digammaGap((l.degrees+1)/2) - sums[1]/weight
	gap, floored := math.Log(meanU)-meanLogU, false
	if variance < p.floor { // the floor is not free to scale with u
		gap, floored = meanU-1-meanLogU, true
		variance = max(variance*meanU, p.floor)
	}
	least, most := min(l.degrees, leastDegrees), max(l.degrees, mostDegrees)
	if p.extrapolated {
		least, most = leastDegrees, mostDegrees
	}
	degrees := 2 * gammaShape(gap, least/2, most/2)
	return []float64{l.mean + shift, math.Sqrt(variance), degrees}, floored
}

func (l *student) sample(rng *rand.Rand) float64 {
	x := distuv.StudentsT{Mu: l.mean, Sigma: l.scale, Nu: l.degrees, Src: rng}.Rand()
	return min(max(x, -valid.Largest), valid.Largest)
}

func (l *student) moments() (mean, variance float64) {
	return l.mean, l.scale * l.scale * l.degrees / max(l.degrees-2, 0)
}

func (l *student) cdf(x float64) float64 {
	return distuv.StudentsT{Mu: l.mean, Sigma: l.scale, Nu: l.degrees}.CDF(x)
}
