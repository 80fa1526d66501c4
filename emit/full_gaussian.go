package emit

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// FullGaussian emits normally distributed numbers whose columns may be correlated.
type FullGaussian struct {
	Means       [][]float64   `json:"means"`       // states × columns
	Covariances [][][]float64 `json:"covariances"` // states × columns × columns
}

// Type implements [Family].
func (FullGaussian) Type() string { return "gaussian_full" }

// Input implements [Family].
func (FullGaussian) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family]. It starts without correlations.
func (FullGaussian) Guess(h Hint) Family {
	diagonal, _ := Gaussian{}.Guess(h).(Gaussian)
	guess := FullGaussian{Means: diagonal.Means}
	for _, variances := range diagonal.Variances {
		covariance := newSquare(len(variances))
		for d, v := range variances {
			covariance.row(d)[d] = v
		}
		guess.Covariances = append(guess.Covariances, covariance.rows())
	}
	return guess
}

// Compile implements [Family].
func (g FullGaussian) Compile() (Emission, error) {
	e, err := g.compile()
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (g FullGaussian) compile() (*fullGaussian, error) {
	states, columns, err := valid.Shape("means", g.Means)
	err = cmp.Or(err, valid.Table("means", g.Means, states, columns, valid.Location), valid.Count("covariances", len(g.Covariances), states))
	if err != nil {
		return nil, err
	}
	e := &fullGaussian{columns: columns, means: valid.Clone(g.Means)}
	for i, rows := range g.Covariances {
		covariance, root, err := factorise(fmt.Sprintf("covariances[%d]", i), rows, columns)
		if err != nil {
			return nil, err
		}
		e.covariances, e.roots = append(e.covariances, covariance), append(e.roots, root)
		e.params = append(append(e.params, logPeak(root, columns)), e.means[i]...)
		whitening := root.inverseTriangle()
		for d := range columns {
			for _, w := range whitening.row(d)[:d+1] {
				e.params = append(e.params, w/math.Sqrt2)
			}
		}
	}
	return e, nil
}

func factorise(field string, rows [][]float64, columns int) (covariance, root square, err error) {
	entry := valid.Range{Low: -valid.Variance.High, High: valid.Variance.High, Rule: "a covariance must be finite"}
	if err := valid.Table(field, rows, columns, columns, entry); err != nil {
		return covariance, root, err
	}
	for i, row := range rows {
		if !valid.Variance.Holds(row[i]) {
			return covariance, root, fmt.Errorf("%s[%d][%d] is %v: %s", field, i, i, row[i], valid.Variance.Rule)
		}
		for j, x := range row[:i] {
			if math.Abs(x-rows[j][i]) > 1e-6*math.Sqrt(row[i])*math.Sqrt(rows[j][j]) {
				return covariance, root, fmt.Errorf("%s is not symmetric: [%d][%d] is %v but [%d][%d] is %v", field, i, j, x, j, i, rows[j][i])
			}
		}
	}
	covariance = square{columns, slices.Concat(rows...)}
	root, ok := covariance.cholesky()
	if !ok {
		err = fmt.Errorf("%s is not positive definite", field)
	}
	return covariance, root, err
}

type fullGaussian struct {
	columns            int
	means              [][]float64
	covariances, roots []square
	params             []float64 // for kernel.FullGaussian
}

func (e *fullGaussian) Family(states []int) Family {
	g := FullGaussian{Means: pick(e.means, states)}
	for _, i := range states {
		g.Covariances = append(g.Covariances, e.covariances[i].rows())
	}
	return g
}

func (e *fullGaussian) Size() Size {
	n, d := len(e.means), e.columns
	return Size{States: n, Columns: d, Parameters: n * (d + d*(d+1)/2), Statistics: n * (1 + d + d*d)}
}

// sumsOf splits out a state's statistics, which are taken around its present mean: the weight
// followed by the sums of the columns, and the lower triangle of the sums of their products.
func (e *fullGaussian) sumsOf(sums []float64, state int) (first []float64, second square) {
	d := e.columns
	sums = sums[state*(1+d+d*d):]
	return sums[:1+d], square{d, sums[1+d:][:d*d]}
}

// eachIncomplete calls use for each incomplete observation and each state, with the log density
// of what is there and the distance from the mean, filled in by expectation.
func (e *fullGaussian) eachIncomplete(b *Batch, use func(state, j int, m *marginal, logDensity float64, diff []float64)) {
	if len(b.Incomplete) == 0 {
		return
	}
	patterns := map[string][]int{}
	var order []string // maps have none, and sums must be added in a fixed one
	pattern := make([]byte, e.columns)
	for _, j := range b.Incomplete {
		for d := range pattern {
			if pattern[d] = 0; math.IsNaN(b.at(d, j)) {
				pattern[d] = 1
			}
		}
		if patterns[string(pattern)] == nil {
			order = append(order, string(pattern))
		}
		patterns[string(pattern)] = append(patterns[string(pattern)], j)
	}

	diff, scratch := make([]float64, e.columns), make([]float64, e.columns)
	for _, missing := range order {
		var columns [2][]int
		for d := range e.columns {
			columns[missing[d]] = append(columns[missing[d]], d)
		}
		for i, means := range e.means {
			m := newMarginal(e.covariances[i], slices.Concat(columns[:]...), len(columns[0]))
			for _, j := range patterns[missing] {
				for d, mean := range means {
					diff[d] = b.at(d, j) - mean
				}
				use(i, j, m, m.complete(diff, scratch), diff)
			}
		}
	}
}

func (e *fullGaussian) LogDensities(dst Matrix, b *Batch) {
	b.scratch[2].Resize(e.columns, kernel.FullGaussianScratch)
	kernel.FullGaussian(kernel.Matrix(dst), kernel.Matrix(b.Values), e.params, b.scratch[2].Values)
	e.eachIncomplete(b, func(i, j int, _ *marginal, logDensity float64, _ []float64) {
		dst.Row(i)[j] = logDensity
	})
}

func (e *fullGaussian) Accumulate(sums []float64, b *Batch, weights Matrix) {
	x, complete := b.completePart(weights)
	plain, weighted := b.temporary(2, e.columns), b.temporary(3, e.columns)
	b.scratch[4].Resize(1, columnSumsSize(e.columns))
	for i, means := range e.means {
		first, second := e.sumsOf(sums, i)
		moments := b.scratch[4].Row(0)
		clear(moments)
		kernel.Moments(moments, x, means, complete.Row(i))
		first[0] += moments[0]
		for d := range means {
			first[1+d] += moments[1+2*d]
		}
		kernel.Centre(plain, weighted, x, means, complete.Row(i))
		b.dotter.Add(second.values, weighted.Strided(), plain.Strided(), x.Cols/kernel.Width, true)
	}
	e.eachIncomplete(b, func(i, j int, m *marginal, _ float64, diff []float64) {
		w := weights.Row(i)[j]
		if m.observed == 0 || w == 0 {
			return
		}
		first, second := e.sumsOf(sums, i)
		first[0] += w
		for r, x := range diff {
			first[1+r] += w * x
			for c, y := range diff[:r+1] {
				second.row(r)[c] += w * x * y
			}
		}
		m.addUncertainty(second, w)
	})
}

func (e *fullGaussian) Update(sums []float64, p Prior) (Family, []int) { return e.update(sums, p) }

func (e *fullGaussian) update(sums []float64, p Prior) (FullGaussian, []int) {
	var floored []int
	next := FullGaussian{Means: valid.Clone(e.means)}
	for i, means := range next.Means {
		first, second := e.sumsOf(sums, i)
		covariance := e.covariances[i]
		if weight := first[0]; weight >= noEvidence {
			covariance = newSquare(e.columns)
			for r := range means {
				shift := first[1+r] / weight
				means[r] += shift
				for c := range r + 1 {
					covariance.row(r)[c] = second.row(r)[c]/weight - shift*(first[1+c]/weight)
					covariance.row(c)[r] = covariance.row(r)[c]
				}
			}
			if p.Floors != nil && covariance.floor(p.Floors) {
				floored = append(floored, i)
			}
		}
		next.Covariances = append(next.Covariances, covariance.rows())
	}
	return next, floored
}

func (*fullGaussian) LogPrior(Prior) float64 { return 0 }

func (e *fullGaussian) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	copy(dst, e.means[state])
	for c := range dst {
		z := rng.NormFloat64()
		for r := c; r < len(dst); r++ {
			dst[r] += e.roots[state].row(r)[c] * z
		}
	}
}

func (e *fullGaussian) Moments(state int) (mean, variance []float64) {
	for d := range e.columns {
		variance = append(variance, e.covariances[state].row(d)[d])
	}
	return slices.Clone(e.means[state]), variance
}
