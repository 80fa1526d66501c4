package logit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// The regression has no sufficient statistics. What is gathered instead is the gradient and the
// curvature at the present parameters, for one step of Newton's method. Like any other statistics
// they add up over parts of the data.

// sums are the statistics of the moves from one state, with t terms and m = states × t parameters.
type sums struct {
	gradient []float64 // m
	own      []float64 // m × t: Σ weight × probability × term × term, for each move
	shared   []float64 // m × m: the same with the probabilities of two moves
}

// Statistics is the length of what Accumulate adds to. It begins with the sum of each term's
// eighth power, whose root bounds the term.
func (l *Link) Statistics() int {
	if l.given {
		return 0
	}
	t, m := l.terms(), l.states*l.terms()
	return t + l.states*m*(1+t+m)
}

func (l *Link) sumsFrom(all []float64, from int) sums {
	t, m := l.terms(), l.states*l.terms()
	part := all[t+from*m*(1+t+m):]
	return sums{part[:m], part[m:][:m*t], part[m+m*t:][:m*m]}
}

// Accumulate adds steps to the statistics. Row from×states+to of weights is the weight of a move.
func (l *Link) Accumulate(all []float64, weights, drivers kernel.Matrix) {
	if l.given {
		return
	}
	w, n, t := l.begin(drivers), l.states, l.terms()
	defer works.Put(w)
	w.left.Resize(n*t, drivers.Cols)
	w.right.Resize(n*t, drivers.Cols)
	vectors, total := drivers.Cols/kernel.Width, w.rows.Row(0)
	clear(total)
	kernel.AddRows(total, weights)
	for k := range t {
		for cell, x := range w.terms.Row(k) {
			x *= x
			all[k] += total[cell] * (x * x) * (x * x)
		}
	}
	for from := range n {
		l.leave(w, from)
		moved, s := kernel.Matrix{Values: weights.Values[from*n*weights.Stride:], Rows: n, Cols: weights.Cols, Stride: weights.Stride}, l.sumsFrom(all, from)
		clear(total)
		kernel.AddRows(total, moved)
		for to := range n {
			for k := range t {
				floats.MulTo(w.left.Row(to*t+k), total, floats.MulTo(w.right.Row(to*t+k), w.odds.Row(to), w.terms.Row(k)))
			}
			floats.SubTo(w.logs.Row(to), moved.Row(to), w.left.Row(to*t))
		}
		w.dotter.Add(s.gradient, w.logs.Strided(), w.terms.Strided(), vectors, false)
		w.dotter.Add(s.own, w.left.Strided(), w.terms.Strided(), vectors, false)
		w.dotter.Add(s.shared, w.left.Strided(), w.right.Strided(), vectors, true)
	}
}

// stiffness turns a pseudocount into the precision of a Gaussian prior on the effects. At the
// default of 0.01 it doubts that one scale of a driver changes odds by more than a factor of 25.
const stiffness = 10

// targets lists the moves from a state. The odds of the others are relative to the first, which is
// staying if that can be.
func (l *Link) targets(from int) (targets []int) {
	for i := range l.states {
		if to := (from + i) % l.states; !math.IsInf(l.paramsFrom(from)[to*l.terms()], -1) {
			targets = append(targets, to)
		}
	}
	return targets
}

// Parameters counts the free effects.
func (l *Link) Parameters() (count int) {
	for from := range l.states {
		count += (len(l.targets(from)) - 1) * len(l.means)
	}
	return count
}

// LogPrior is that of the effects. The matrix has a Dirichlet prior beside it.
func (l *Link) LogPrior(pseudocount float64) (sum float64) {
	t := l.terms()
	for from := range l.states {
		params, targets := l.paramsFrom(from), l.targets(from)
		for _, to := range targets[1:] {
			distance := floats.Distance(params[to*t:][1:t], params[targets[0]*t:][1:t], 2)
			sum -= stiffness * pseudocount * distance * distance / 2
		}
	}
	return sum
}

// Update returns a matrix and effects that explain the statistics better. The first row of each
// sequence counts in them as a stay with no drivers; starts says how many of those to take out.
func (l *Link) Update(all, starts []float64, pseudocount float64) (matrix [][]float64, effects [][][]float64) {
	const least = 1e-300
	t, bounds := l.terms(), slices.Clone(all[:l.terms()])
	for k, sum := range bounds {
		bounds[k] = math.Pow(sum, 1.0/8)
	}
	bounds[0] = 1
	for from := range l.states {
		params, targets := slices.Clone(l.paramsFrom(from)), l.targets(from)
		if len(targets) > 1 {
			step := l.newtonStep(l.sumsFrom(all, from), from, starts[from], pseudocount)
			for i, to := range targets[1:] {
				floats.AddScaled(params[to*t:][:t], safeShare(step, bounds), step[i*t:][:t])
			}
		}
		row, rowEffects := make([]float64, l.states), slices.Collect(slices.Chunk(params, t))
		for _, to := range targets {
			row[to] = max(math.Exp(params[to*t]), least)
		}
		for to := range rowEffects {
			rowEffects[to] = rowEffects[to][1:]
		}
		nums.Normalise(row)
		matrix, effects = append(matrix, row), append(effects, rowEffects)
	}
	return matrix, effects
}

// newtonStep gives a change to the parameters of all targets but the first. It is zero if the
// statistics say nothing.
func (l *Link) newtonStep(s sums, from int, starts, pseudocount float64) []float64 {
	t, m, params, targets := l.terms(), l.states*l.terms(), l.paramsFrom(from), l.targets(from)
	size, imagined := (len(targets)-1)*t, pseudocount*float64(len(targets))
	gradient, curvature := mat.NewVecDense(size, nil), mat.NewSymDense(size, nil)
	for a := range size {
		to, k := targets[1+a/t], a%t
		i, usual := to*t+k, math.Exp(params[to*t])
		pull, stiff := -stiffness*pseudocount*(params[i]-params[targets[0]*t+k]), stiffness*pseudocount
		if k == 0 {
			pull, stiff = pseudocount-(imagined-starts)*usual, imagined*usual // which overstates the prior's curvature
		}
		gradient.SetVec(a, s.gradient[i]+pull)
		for b := range a + 1 {
			j := targets[1+b/t]*t + b%t
			h := -s.shared[max(i, j)*m+min(i, j)]
			if a/t == b/t {
				h += s.own[i*t+b%t]
			}
			curvature.SetSym(a, b, h)
		}
		curvature.SetSym(a, a, max(curvature.At(a, a), 0)+stiff+1e-9*s.own[i*t+k]+1e-200)
	}
	var factors mat.Cholesky
	step := make([]float64, size)
	if factors.Factorize(curvature) {
		_ = factors.SolveVecTo(mat.NewVecDense(size, step), gradient) // it only warns of bad conditioning
	}
	return step
}

// safeShare is how much of a Newton step is sure to gain. Along a step that moves no two log-odds
// further apart than r, the curvature grows by at most e^r (Bach, 2010), which gives log(1+r)/r.
func safeShare(step, bounds []float64) float64 {
	r := 0.0
	for k, bound := range bounds {
		low, high := 0.0, 0.0
		for i := k; i < len(step); i += len(bounds) {
			low, high = min(low, step[i]), max(high, step[i])
		}
		r += (high - low) * bound
	}
	if !(r > 0 && r < math.MaxFloat64) {
		return 0
	}
	return math.Log1p(r) / r
}
