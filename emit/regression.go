package emit

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
)

// Regression emits numbers that are linear in earlier rows and in covariates, plus Gaussian noise
// that is independent between columns. The data has the modelled columns first, then the covariates.
//
// The likelihood is conditional: a row is not scored if it lacks a value or a regressor,
// as the first Lags rows of a sequence do.
type Regression struct {
	Lags       int `json:"lags,omitempty"`
	Covariates int `json:"covariates,omitempty"`
	// These two make training keep a parameter equal in all states.
	SharedCoefficients bool `json:"shared_coefficients,omitempty"`
	SharedVariances    bool `json:"shared_variances,omitempty"`

	Intercepts [][]float64 `json:"intercepts"` // states × modelled columns
	// Coefficients is states × modelled columns × regressors. The regressors are the modelled
	// columns one row earlier, then two rows earlier and so on, and last the covariates.
	Coefficients [][][]float64 `json:"coefficients"`
	Variances    [][]float64   `json:"variances"` // of the noise; states × modelled columns
	// Centres is a typical value of each column, by default 0. It does not change the density.
	// Sums are taken around it to keep their digits, and samples start from it.
	Centres []float64 `json:"centres,omitempty"`
}

// MaxLags is the most earlier rows that a family here looks at.
const MaxLags = 1000

// Type implements [Family].
func (Regression) Type() string { return "regression" }

// Input implements [Family].
func (r Regression) Input(columns int) Input {
	in := each(Real, columns)
	in.Lags, in.Covariates = min(max(r.Lags, 0), MaxLags), r.Covariates
	return in
}

// Guess implements [Family].
func (r Regression) Guess(h Hint) Family {
	n, d := h.Weights.Rows, len(h.Prior.Means)-r.Covariates
	if d < 1 || r.checkOrder() != nil {
		return r // Compile will object
	}
	r.Centres = h.centres()
	r.Intercepts, r.Coefficients = repeated(r.Centres[:d], n), nil
	r.Variances = repeated(slices.Repeat([]float64{1}, d), n)
	for range n {
		r.Coefficients = append(r.Coefficients, repeated(make([]float64, r.Lags*d+r.Covariates), d))
	}
	return h.Refine(r)
}

// centres is each column's mean, unless outliers have drawn that away from nearly all its values.
func (h Hint) centres() []float64 {
	centres := slices.Clone(h.Prior.Means)
	for c, mean := range centres {
		values := slices.DeleteFunc(slices.Clone(h.Batch.Values.Row(c)), math.IsNaN)
		if slices.Sort(values); len(values) > 0 {
			tail := len(values) / 10
			centres[c] = min(max(mean, values[tail]), values[len(values)-1-tail])
		}
	}
	return centres
}

func (r Regression) checkOrder() error {
	if r.Lags < 0 || r.Lags > MaxLags || r.Covariates < 0 || r.Lags+r.Covariates == 0 {
		return fmt.Errorf("a regression needs lags (up to %d) or covariates, but has %d and %d", MaxLags, r.Lags, r.Covariates)
	}
	return nil
}

func (r Regression) check() error {
	n, d, err := valid.Shape("intercepts", r.Intercepts)
	err = cmp.Or(r.checkOrder(), err, valid.Table("intercepts", r.Intercepts, n, d, valid.Location),
		valid.Table("variances", r.Variances, n, d, valid.Variance), valid.Count("coefficients", len(r.Coefficients), n))
	if len(r.Centres) > 0 {
		err = cmp.Or(err, valid.Row("centres", r.Centres, d+r.Covariates, valid.Location))
	}
	for i := 0; i < n && err == nil; i++ {
		switch err = valid.Table(fmt.Sprintf("coefficients[%d]", i), r.Coefficients[i], d, r.Lags*d+r.Covariates, valid.Location); {
		case err != nil:
		case r.SharedCoefficients && !slices.EqualFunc(r.Coefficients[i], r.Coefficients[0], slices.Equal):
			err = fmt.Errorf("coefficients[%d] differs from coefficients[0], though they are shared", i)
		case r.SharedVariances && !slices.Equal(r.Variances[i], r.Variances[0]):
			err = fmt.Errorf("variances[%d] differs from variances[0], though they are shared", i)
		}
	}
	return err
}

// with copies the parameters of the given states.
func (r Regression) with(states []int) Regression {
	r.Intercepts, r.Variances, r.Centres = pick(r.Intercepts, states), pick(r.Variances, states), slices.Clone(r.Centres)
	all := r.Coefficients
	r.Coefficients = nil
	for _, i := range states {
		r.Coefficients = append(r.Coefficients, valid.Clone(all[i]))
	}
	return r
}

// Compile implements [Family].
func (r Regression) Compile() (Emission, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	d := len(r.Intercepts[0])
	e := &regression{r: r.with(nums.UpTo(len(r.Intercepts))), targets: d, columns: d + r.Covariates}
	for lag := 1; lag <= r.Lags; lag++ {
		for c := range d {
			e.sources = append(e.sources, lag*e.columns+c)
		}
	}
	e.sources = slices.Concat(e.sources, nums.UpTo(e.columns)[d:], nums.UpTo(d))
	e.regressors, e.centres = len(e.sources)-d, make([]float64, len(e.sources))
	for k := 0; len(r.Centres) > 0 && k < len(e.sources); k++ {
		e.centres[k] = r.Centres[e.sources[k]%e.columns]
	}
	for i, variances := range r.Variances {
		var residual []float64
		for c, coefficients := range r.Coefficients[i] {
			residual = append(residual, e.centres[e.regressors+c]-e.predict(i, c, e.centres))
			for _, coefficient := range coefficients {
				residual = append(residual, -coefficient)
			}
			residual = append(residual, make([]float64, d)...)
			residual[len(residual)-d+c] = 1
		}
		noise := Gaussian{[][]float64{make([]float64, d)}, [][]float64{variances}}.compile([]float64{0})
		e.residuals, e.noises = append(e.residuals, residual), append(e.noises, noise.params)
	}
	return e, nil
}

type regression struct {
	r                            Regression
	columns, targets, regressors int
	sources                      []int       // the row of a batch for each regressor, and then for each target
	centres                      []float64   // of the same
	residuals                    [][]float64 // per state, for kernel.Affine on the centred sources
	noises                       [][]float64 // per state, for kernel.Gaussian on the residuals
}

func (e *regression) predict(state, column int, regressors []float64) float64 {
	sum := e.r.Intercepts[state][column]
	for k, coefficient := range e.r.Coefficients[state][column] {
		sum += coefficient * regressors[k]
	}
	return sum
}

func (e *regression) Family(states []int) Family { return e.r.with(states) }

// side is that of a state's statistics: the sums of products of its residuals, regressors and 1.
func (e *regression) side() int { return len(e.sources) + 1 }

func (e *regression) Size() Size {
	n := len(e.noises)
	copies := func(shared bool) int {
		if shared {
			return 1
		}
		return n
	}
	perTarget := n + copies(e.r.SharedCoefficients)*e.regressors + copies(e.r.SharedVariances)
	return Size{States: n, Columns: e.columns, Parameters: e.targets * perTarget, Statistics: n * e.side() * e.side()}
}

// centred copies some rows of the batch to dst, less their centres. It returns the observations
// that lack one of them, and gives those zeros.
func (b *Batch) centred(dst Matrix, sources []int, centres []float64) (unscored []int) {
	b.exceptions = b.exceptions[:0]
	for _, j := range b.Incomplete {
		if slices.ContainsFunc(sources, func(row int) bool { return math.IsNaN(b.at(row, j)) }) {
			b.exceptions = append(b.exceptions, j)
		}
	}
	for k, row := range sources {
		b.shift = [2]float64{-centres[k], 1}
		kernel.Affine(dst.slice(k, 1), b.Values.slice(row, 1), b.shift[:])
		for _, j := range b.exceptions {
			dst.Row(k)[j] = 0
		}
	}
	return b.exceptions
}

// leaveUnscored also turns the NaN of an overflow into a probability of 0.
func leaveUnscored(dst Matrix, unscored []int, b *Batch) {
	sums := b.temporary(0, 1).Row(0)
	clear(sums)
	kernel.AddRows(sums, kernel.Matrix(dst))
	for j, sum := range sums {
		for i := 0; math.IsNaN(sum) && i < dst.Rows; i++ {
			if math.IsNaN(dst.Row(i)[j]) {
				dst.Row(i)[j] = math.Inf(-1)
			}
		}
	}
	for i := range dst.Rows {
		for _, j := range unscored {
			dst.Row(i)[j] = 0
		}
	}
}

func (e *regression) LogDensities(dst Matrix, b *Batch) {
	x, residuals := b.temporary(2, len(e.sources)), b.temporary(3, e.targets)
	unscored := b.centred(Matrix(x), e.sources, e.centres)
	for i, noise := range e.noises {
		kernel.Affine(residuals, x, e.residuals[i])
		kernel.Gaussian(dst.slice(i, 1), residuals, noise)
	}
	leaveUnscored(dst, unscored, b)
}

func (e *regression) Accumulate(sums []float64, b *Batch, weights Matrix) {
	// The rows are the residuals, 1, the regressors and the targets.
	d, side := e.targets, e.side()
	rows := Matrix(b.temporary(2, side+d))
	x := rows.slice(d+1, len(e.sources))
	unscored := b.centred(Matrix(x), e.sources, e.centres)
	fill(rows.Row(d), 1)
	for i, residual := range e.residuals {
		kernel.Affine(rows.slice(0, d), x, residual)
		b.addProducts(sums[i*side*side:], rows.slice(0, side), b.replaced(3, weights.Row(i), unscored, 0))
	}
}

// addProducts adds the weighted sums of the products of x's rows to the lower triangle of sums.
func (b *Batch) addProducts(sums []float64, x kernel.Matrix, weights []float64) {
	plain, weighted := b.temporary(4, x.Rows), b.temporary(5, x.Rows)
	b.scratch[1].Resize(1, kernel.Pad(x.Rows))
	origin := b.scratch[1].Row(0)
	clear(origin)
	kernel.Centre(plain, weighted, x, origin, weights)
	b.dotter.Add(sums, weighted.Strided(), plain.Strided(), x.Cols/kernel.Width, true)
}

func fill(row []float64, x float64) {
	for j := range row {
		row[j] = x
	}
}

func (*regression) LogPrior(Prior) float64 { return 0 }

// regressorsOf picks them out of a row and its past.
func (e *regression) regressorsOf(row, past []float64) []float64 {
	regressors := make([]float64, e.regressors)
	for k, source := range e.sources[:e.regressors] {
		if source < e.columns {
			regressors[k] = row[source]
		} else {
			regressors[k] = past[source-e.columns]
		}
	}
	return regressors
}

func (e *regression) Sample(dst, past []float64, state int, rng *rand.Rand) {
	regressors := e.regressorsOf(dst, past)
	for k, x := range regressors {
		if math.IsNaN(x) {
			regressors[k] = e.centres[k]
		}
	}
	for c, variance := range e.r.Variances[state] {
		dst[c] = e.predict(state, c, regressors) + math.Sqrt(variance)*rng.NormFloat64()
	}
}

// Moments are those given regressors at their centres.
func (e *regression) Moments(state int) (mean, variance []float64) {
	for c := range e.targets {
		mean = append(mean, e.predict(state, c, e.centres))
	}
	return mean, slices.Clone(e.r.Variances[state])
}

func (e *regression) CDF(state, column int, row, past []float64) float64 {
	if column >= e.targets {
		return math.NaN()
	}
	return normalCDF(row[column], e.predict(state, column, e.regressorsOf(row, past)), e.r.Variances[state][column])
}
