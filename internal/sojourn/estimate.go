package sojourn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// curveTerms is the size of the smooth family: log-odds that are cubic in the logarithm of the age.
const curveTerms = 4

// Estimator learns hazards from counts. Odds that are certain stay as they are.
type Estimator struct {
	// Free gives each age odds of its own. Otherwise they lie on a smooth curve.
	Free bool
	// Pseudocount is shared among the ages.
	Pseudocount float64
}

func (o Odds) uncertain() bool { return o.Leave > 0 && o.Stay > 0 }

// prior leans to staying, so that a length never seen is unlikely, but not absurdly so.
func (e Estimator) prior(ages int) Odds {
	each := e.Pseudocount / float64(ages)
	return Odds{0.1 * each, 0.9 * each}
}

// LogPrior is what Update raises beside the log-likelihood of the counts.
func (e Estimator) LogPrior(hazards []Odds) float64 {
	return logLik(hazards, slices.Repeat([]Odds{e.prior(len(hazards))}, len(hazards)))
}

// Parameters counts the free ones.
func (e Estimator) Parameters(hazards []Odds) (count int) {
	for _, h := range hazards {
		if h.uncertain() && (e.Free || count < curveTerms) {
			count++
		}
	}
	return count
}

// Update returns hazards that explain the counts at least as well as the present ones.
func (e Estimator) Update(hazards, counts []Odds) []Odds {
	const noEvidence = 1e-250
	next, smoothed, prior := slices.Clone(hazards), make([]Odds, len(hazards)), e.prior(len(hazards))
	var ages []int
	for age, h := range hazards {
		if c := (Odds{counts[age].Leave + prior.Leave, counts[age].Stay + prior.Stay}); h.uncertain() && c.Leave+c.Stay > noEvidence {
			smoothed[age], ages = c, append(ages, age)
			next[age] = Odds{c.Leave / (c.Leave + c.Stay), c.Stay / (c.Leave + c.Stay)}
		}
	}
	if e.Free || len(ages) <= curveTerms {
		return next
	}
	curve := fitCurve(smoothed)
	for age, h := range hazards {
		if h.uncertain() {
			next[age] = curve[age]
		}
	}
	// Durations that were written by hand may be better than any on the curve.
	if logLik(Hazards(Lengths(next)), smoothed) < logLik(hazards, smoothed) {
		return hazards
	}
	return next
}

func logLik(hazards, counts []Odds) (sum float64) {
	for age, h := range hazards {
		if h.uncertain() {
			sum += counts[age].Leave*math.Log(h.Leave) + counts[age].Stay*math.Log(h.Stay)
		}
	}
	return sum
}

// fitCurve is logistic regression, by Newton's method with halved steps.
func fitCurve(counts []Odds) []Odds {
	const mostSteps, shortest, tolerance = 100, 1e-6, 1e-10
	terms := make([][]float64, len(counts))
	for age := range terms {
		x := 2*math.Log(float64(age+1))/math.Log(float64(len(counts))) - 1
		terms[age] = []float64{1, x, 2*x*x - 1, 4*x*x*x - 3*x} // Chebyshev's, which are far from dependent
	}
	weights := make([]float64, curveTerms)
	curve := curveOf(weights, terms)
	for range mostSteps {
		step, before, gain := newtonStep(curve, counts, terms), logLik(curve, counts), 0.0
		for share := 1.0; gain <= 0 && share > shortest; share /= 2 {
			tried := floats.AddScaledTo(make([]float64, curveTerms), weights, share, step)
			if next := curveOf(tried, terms); logLik(next, counts) > before {
				weights, curve, gain = tried, next, logLik(next, counts)-before
			}
		}
		if gain < tolerance {
			break
		}
	}
	return curve
}

func curveOf(weights []float64, terms [][]float64) []Odds {
	const surest = 30 // in log-odds; so that nothing becomes certain
	curve := make([]Odds, len(terms))
	for age := range curve {
		odds := math.Exp(min(max(floats.Dot(weights, terms[age]), -surest), surest))
		curve[age] = Odds{odds / (1 + odds), 1 / (1 + odds)}
	}
	return curve
}

// newtonStep returns zeros if there is no step to be had.
func newtonStep(curve, counts []Odds, terms [][]float64) []float64 {
	gradient, curvature := mat.NewVecDense(curveTerms, nil), mat.NewSymDense(curveTerms, nil)
	for age, h := range curve {
		x, c := mat.NewVecDense(curveTerms, terms[age]), counts[age]
		gradient.AddScaledVec(gradient, c.Leave*h.Stay-c.Stay*h.Leave, x)
		curvature.SymRankOne(curvature, (c.Leave+c.Stay)*h.Leave*h.Stay, x)
	}
	damping := 1e-12 * curvature.Trace()
	for k := range curveTerms {
		curvature.SetSym(k, k, curvature.At(k, k)+damping)
	}
	var factors mat.Cholesky
	step := make([]float64, curveTerms)
	if factors.Factorize(curvature) {
		_ = factors.SolveVecTo(mat.NewVecDense(curveTerms, step), gradient) // a poor step is only halved
	}
	return step
}
