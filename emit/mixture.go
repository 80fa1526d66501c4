package emit

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Mixture emits from a mixture of Gaussians with diagonal covariance.
type Mixture struct {
	// Components is how many each state is to have, in training. The default is 2.
	Components int           `json:"-"`
	Weights    [][]float64   `json:"weights"`   // states × components
	Means      [][][]float64 `json:"means"`     // states × components × columns
	Variances  [][][]float64 `json:"variances"` // states × components × columns
}

// Type implements [Family].
func (Mixture) Type() string { return "gmm_diag" }

// Input implements [Family].
func (Mixture) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family]. It clusters each state's observations again.
func (m Mixture) Guess(h Hint) Family {
	k := max(cmp.Or(m.Components, 2), 1)
	points := h.Batch.Values
	points.Values = slices.Clone(points.Values)
	cluster.Standardise(kernel.Matrix(points))
	guess, states := Mixture{Components: k}, h.Weights
	for i := range states.Rows {
		labels := cluster.KMeans(kernel.Matrix(points), states.Row(i), k, h.Rand)
		h.Weights = Matrix(cluster.Weights(labels, states.Row(i), k))
		parts, _ := Gaussian{}.Guess(h).(Gaussian)
		guess.Weights = append(guess.Weights, slices.Repeat([]float64{1 / float64(k)}, k))
		guess.Means, guess.Variances = append(guess.Means, parts.Means), append(guess.Variances, parts.Variances)
	}
	return guess
}

// Compile implements [Family].
func (m Mixture) Compile() (Emission, error) {
	states, k, err := valid.Shape("weights", m.Weights)
	if err != nil {
		return nil, err
	}
	weights, err := valid.Distributions("weights", m.Weights, states, k)
	if err := cmp.Or(err, valid.Count("means", len(m.Means), states), valid.Count("variances", len(m.Variances), states)); err != nil {
		return nil, err
	}
	_, columns, err := valid.Shape("means[0]", m.Means[0])
	if err != nil {
		return nil, err
	}
	var logWeights []float64
	for i, row := range weights {
		if err := (Gaussian{m.Means[i], m.Variances[i]}).check(fmt.Sprintf("[%d]", i), k, columns); err != nil {
			return nil, err
		}
		for _, w := range row {
			logWeights = append(logWeights, kernel.Logarithm(w))
		}
	}
	parts := Gaussian{slices.Concat(m.Means...), slices.Concat(m.Variances...)}
	return &mixture{k: k, weights: weights, parts: parts.compile(logWeights)}, nil
}

type mixture struct {
	k       int
	weights [][]float64
	parts   *gaussian // every component of every state
}

func (e *mixture) Family(states []int) Family {
	m := Mixture{Components: e.k, Weights: pick(e.weights, states)}
	for _, i := range states {
		m.Means = append(m.Means, valid.Clone(e.parts.means[i*e.k:][:e.k]))
		m.Variances = append(m.Variances, valid.Clone(e.parts.variances[i*e.k:][:e.k]))
	}
	return m
}

func (e *mixture) Size() Size {
	size := e.parts.Size()
	size.States, size.Parameters = len(e.weights), size.Parameters+freeParameters(e.weights)
	return size
}

// eachState scores all components. For each state, it hands use their densities and the sum
// of those, both relative to e^shift.
func (e *mixture) eachState(b *Batch, use func(state int, parts kernel.Matrix, sum, shift []float64)) Matrix {
	all, rows := Matrix(b.temporary(2, len(e.weights)*e.k)), b.temporary(3, 2)
	e.parts.LogDensities(all, b)
	for i := range e.weights {
		parts, sum, shift := all.slice(i*e.k, e.k), rows.Row(0), rows.Row(1)
		kernel.ExpColumns(parts, shift)
		clear(sum)
		kernel.AddRows(sum, parts)
		use(i, parts, sum, shift)
	}
	return all
}

func (e *mixture) LogDensities(dst Matrix, b *Batch) {
	e.eachState(b, func(i int, _ kernel.Matrix, sum, shift []float64) {
		kernel.Log(sum)
		kernel.Add(sum, shift)
		copy(dst.Row(i), sum)
	})
	for _, j := range b.Incomplete {
		if b.blank(j) { // the weights add up to 1 only to rounding
			for i := range dst.Rows {
				dst.Row(i)[j] = 0
			}
		}
	}
}

func (e *mixture) Accumulate(sums []float64, b *Batch, weights Matrix) {
	shares := e.eachState(b, func(i int, parts kernel.Matrix, sum, _ []float64) {
		for j, w := range weights.Row(i)[:len(sum)] {
			if sum[j] > 0 {
				sum[j] = w / sum[j]
			}
		}
		for c := range parts.Rows {
			row := parts.Row(c)
			for j, factor := range sum[:len(row)] {
				row[j] *= factor
			}
		}
	})
	e.parts.Accumulate(sums, b, shares)
}

func (e *mixture) Update(sums []float64, p Prior) (Family, []int) {
	parts, floored := e.parts.update(sums, p)
	next := Mixture{
		Components: e.k, Weights: valid.Clone(e.weights),
		Means: slices.Collect(slices.Chunk(parts.Means, e.k)), Variances: slices.Collect(slices.Chunk(parts.Variances, e.k)),
	}
	counts := make([]float64, e.k)
	for i, row := range next.Weights {
		for c := range counts {
			counts[c] = columnSumsAt(sums, i*e.k+c, len(parts.Means[0])).weight()
		}
		dirichlet.Update(row, counts, p.Pseudocount)
	}
	for i := range floored {
		floored[i] /= e.k
	}
	return next, slices.Compact(floored)
}

func (e *mixture) LogPrior(p Prior) float64 {
	return dirichlet.LogPrior(slices.Concat(e.weights...), p.Pseudocount)
}

func (e *mixture) Sample(dst, past []float64, state int, rng *rand.Rand) {
	e.parts.Sample(dst, past, state*e.k+cluster.Draw(e.weights[state], rng), rng)
}

func (e *mixture) Moments(state int) (mean, variance []float64) {
	means, variances := e.parts.means[state*e.k:], e.parts.variances[state*e.k:]
	mean, variance = make([]float64, len(means[0])), make([]float64, len(means[0]))
	for d := range mean {
		for c, w := range e.weights[state] {
			mean[d] += w * means[c][d]
		}
		for c, w := range e.weights[state] {
			diff := means[c][d] - mean[d]
			variance[d] += w * (variances[c][d] + diff*diff)
		}
	}
	return mean, variance
}
