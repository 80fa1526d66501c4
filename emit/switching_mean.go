package emit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
)

// SwitchingMean is Hamilton's (1989) model of one column: its deviations from the mean of each
// step's state follow an autoregression. A change of state so moves the level at once, where in
// a [Regression] it takes effect gradually. Rows are scored as in a Regression.
//
// Inference keeps apart every history of Lags + 1 states, and costs accordingly.
type SwitchingMean struct {
	// Lags is how many coefficients to learn. The default is 1.
	Lags         int       `json:"-"`
	Means        []float64 `json:"means"`        // one per state
	Coefficients []float64 `json:"coefficients"` // one per lag
	Variance     float64   `json:"variance"`     // of the noise
}

// Type implements [Family].
func (SwitchingMean) Type() string { return "switching_mean" }

// Input implements [Family].
func (s SwitchingMean) Input(int) Input {
	lags := min(max(cmp.Or(len(s.Coefficients), s.Lags), 1), MaxLags)
	return Input{Columns: []Domain{Real}, Lags: lags, Memory: lags}
}

// Guess implements [Family]. It starts without correlation.
func (s SwitchingMean) Guess(h Hint) Family {
	h.Batch = h.Batch.part(0)
	g, _ := TiedGaussian{}.Guess(h).(TiedGaussian)
	lags := s.Input(1).Lags
	return SwitchingMean{lags, slices.Concat(g.Means...), make([]float64, lags), g.Covariance[0][0]}
}

// Compile implements [Family].
func (s SwitchingMean) Compile() (Emission, error) {
	n, lags := len(s.Means), len(s.Coefficients)
	switch {
	case n == 0 || lags == 0:
		return nil, errors.New("means or coefficients is missing or empty")
	case !valid.Variance.Holds(s.Variance):
		return nil, fmt.Errorf("variance is %v: %s", s.Variance, valid.Variance.Rule)
	}
	err := cmp.Or(valid.Row("means", s.Means, n, valid.Location), valid.Row("coefficients", s.Coefficients, min(lags, MaxLags), valid.Location), valid.Histories(n, lags))
	if err != nil {
		return nil, err
	}
	e := &switchingMean{means: slices.Clone(s.Means), variance: s.Variance, filter: []float64{0, 1}, sources: nums.UpTo(1 + lags)}
	for _, coefficient := range s.Coefficients {
		e.filter = append(e.filter, -coefficient)
	}
	e.origins = slices.Repeat([]float64{nums.Sum(s.Means) / float64(n)}, n)
	e.centres = slices.Repeat(e.origins[:1], 1+lags)
	if e.apart = slices.Max(s.Means)-slices.Min(s.Means) > 1e3*math.Sqrt(s.Variance); e.apart {
		e.origins = e.means
	}
	logPeak := -0.5 * math.Log(2*math.Pi*s.Variance)
	for _, level := range e.levels(e.means, e.filter[1:]) {
		e.params = append(e.params, logPeak, level, -0.5/s.Variance)
	}
	return e, nil
}

type switchingMean struct {
	means    []float64
	variance float64
	sources  []int
	origins  []float64 // per state: what the data is centred on
	centres  []float64 // per lag, if the origins are all the same
	apart    bool      // the means are too far apart to share an origin without losing digits
	filter   []float64 // for kernel.Affine: 0, 1, and minus each coefficient
	params   []float64 // for kernel.Gaussian on the filtered data, per history
}

// levels gives each history's sum of a weight per lag times the centred mean at that lag.
func (e *switchingMean) levels(means, weights []float64) []float64 {
	levels := []float64{0}
	for _, weight := range slices.Backward(weights) {
		longer := make([]float64, 0, len(levels)*len(means))
		for _, level := range levels {
			for i, mean := range means {
				longer = append(longer, level+weight*(mean-e.origins[i]))
			}
		}
		levels = longer
	}
	return levels
}

// statesOf fills in the states of a history, latest first.
func (e *switchingMean) statesOf(states []int, history int) {
	for lag := range states {
		states[lag], history = history%len(e.means), history/len(e.means)
	}
}

func familyOfFilter(means, filter []float64, variance float64) SwitchingMean {
	s := SwitchingMean{Lags: len(filter) - 1, Means: means, Variance: variance}
	for _, weight := range filter[1:] {
		s.Coefficients = append(s.Coefficients, -weight)
	}
	return s
}

func (e *switchingMean) Family(states []int) Family {
	means := make([]float64, len(states))
	for k, i := range states {
		means[k] = e.means[i]
	}
	return familyOfFilter(means, e.filter[1:], e.variance)
}

func (e *switchingMean) histories() int { return len(e.params) / 3 }

// The statistics are the sums of the products of the centred rows, over all histories; and then
// for each history the sums of those rows, followed by its weight.
func (e *switchingMean) Size() Size {
	rows := len(e.sources)
	return Size{States: len(e.means), Columns: 1, Parameters: len(e.means) + rows, Statistics: rows*rows + e.histories()*(rows+1)}
}

// eachGroup visits the runs of histories that centre the data alike: all at once, or one by one.
func (e *switchingMean) eachGroup(visit func(first, count int, centres []float64)) {
	if !e.apart {
		visit(0, e.histories(), e.centres)
		return
	}
	states, centres := make([]int, len(e.sources)), make([]float64, len(e.sources))
	for first := range e.histories() {
		e.statesOf(states, first)
		for lag, i := range states {
			centres[lag] = e.origins[i]
		}
		visit(first, 1, centres)
	}
}

func (e *switchingMean) LogDensities(dst Matrix, b *Batch) {
	x, filtered := b.temporary(2, len(e.sources)), b.temporary(3, 1)
	var unscored []int
	e.eachGroup(func(first, count int, centres []float64) {
		unscored = b.centred(Matrix(x), e.sources, centres)
		kernel.Affine(filtered, x, e.filter)
		kernel.Gaussian(dst.slice(first, count), filtered, e.params[3*first:][:3*count])
	})
	leaveUnscored(dst, unscored, b)
}

func (e *switchingMean) Accumulate(sums []float64, b *Batch, weights Matrix) {
	rows := len(e.sources)
	x, total := Matrix(b.temporary(2, rows+1)), b.temporary(3, 1).Row(0)
	fill(x.Row(rows), 1)
	e.eachGroup(func(first, count int, centres []float64) {
		for _, j := range b.centred(x, e.sources, centres) {
			x.Row(rows)[j] = 0
		}
		clear(total)
		kernel.AddRows(total, weights.slice(first, count))
		b.addProducts(sums, x.slice(0, rows), total)
		b.dotter.Add(sums[rows*rows+first*(rows+1):], weights.slice(first, count).Strided(), kernel.Matrix(x).Strided(), x.Cols/kernel.Width, false)
	})
}

// Update fits the means given the coefficients, and then the coefficients given the means.
func (e *switchingMean) Update(sums []float64, p Prior) (Family, []int) {
	rows := len(e.sources)
	perHistory := slices.Collect(slices.Chunk(sums[rows*rows:], rows+1))
	means := e.fitMeans(perHistory)
	products, weight := e.deviations(square{rows, slices.Clone(sums[:rows*rows])}, perHistory, means)
	filter, variance := slices.Clone(e.filter[1:]), e.variance
	if weight < noEvidence {
		return familyOfFilter(means, filter, variance), nil
	}
	step := make([]float64, rows-1)
	for k := range step {
		step[k] = floats.Dot(products.row(k+1), filter)
	}
	products.part(e.sources[1:]).solve(step)
	floats.Sub(filter[1:], step)
	var floored []int
	if variance = products.form(filter) / weight; p.Floors != nil && variance < noiseFloor(p, 0) {
		variance, floored = noiseFloor(p, 0), nums.UpTo(len(means))
	}
	return familyOfFilter(means, filter, variance), floored
}

func (e *switchingMean) fitMeans(perHistory [][]float64) []float64 {
	n, rows, filter := len(e.means), len(e.sources), e.filter[1:]
	normal, step, states := newSquare(n), make([]float64, n), make([]int, rows)
	for h, sums := range perHistory {
		e.statesOf(states, h)
		weight := sums[rows]
		residual := floats.Dot(filter, sums[:rows]) - weight*e.params[3*h+1]
		for a, i := range states {
			step[i] += filter[a] * residual
			for b, j := range states {
				normal.row(i)[j] += weight * filter[a] * filter[b]
			}
		}
	}
	normal.solve(step)
	floats.Add(step, e.means)
	return step
}

// deviations turns the sums of products of the rows into those of their deviations from the means.
func (e *switchingMean) deviations(products square, perHistory [][]float64, means []float64) (_ square, weight float64) {
	rows := len(e.sources)
	states := make([]int, rows)
	for h, sums := range perHistory {
		e.statesOf(states, h)
		weight += sums[rows]
		for a, i := range states {
			for b, j := range states[:a+1] {
				mi, mj := means[i]-e.origins[i], means[j]-e.origins[j]
				products.row(a)[b] += sums[rows]*mi*mj - mi*sums[b] - mj*sums[a]
				products.row(b)[a] = products.row(a)[b]
			}
		}
	}
	return products, weight
}

func (*switchingMean) LogPrior(Prior) float64 { return 0 }

// predict takes a missing earlier value for one at its mean.
func (e *switchingMean) predict(history int, past []float64) float64 {
	n := len(e.means)
	mean := e.means[history%n]
	for lag, weight := range e.filter[2:] {
		if history /= n; !math.IsNaN(past[lag]) {
			mean -= weight * (past[lag] - e.means[history%n])
		}
	}
	return mean
}

func (e *switchingMean) Sample(dst, past []float64, history int, rng *rand.Rand) {
	dst[0] = e.predict(history, past) + math.Sqrt(e.variance)*rng.NormFloat64()
}

// Moments gives the variance of the noise.
func (e *switchingMean) Moments(state int) (mean, variance []float64) {
	return []float64{e.means[state]}, []float64{e.variance}
}

func (e *switchingMean) CDF(history, _ int, row, past []float64) float64 {
	if floats.HasNaN(past) {
		return math.NaN()
	}
	return normalCDF(row[0], e.predict(history, past), e.variance)
}
