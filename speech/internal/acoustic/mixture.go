package acoustic

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
)

// block is some frames of one state, as columns. Those that only pad it have weight 0.
type block struct {
	values  kernel.Matrix
	weights []float64
}

// gather returns the given frames in blocks, which are valid until the next call.
func (w *workspace) gather(features []float64, rows []int32) []block {
	w.blocks = w.blocks[:0]
	for piece := range slices.Chunk(rows, Block) {
		w.blocks = slices.Grow(w.blocks, 1)[:len(w.blocks)+1]
		b := &w.blocks[len(w.blocks)-1]
		w.rows, b.weights = append(w.rows[:0], piece...), b.weights[:0]
		for range piece {
			b.weights = append(b.weights, 1)
		}
		for len(w.rows)%kernel.Width != 0 {
			w.rows, b.weights = append(w.rows, piece[0]), append(b.weights, 0)
		}
		b.values.Resize(dimensions, len(w.rows))
		kernel.Gather(b.values, features, dimensions, w.rows)
	}
	return w.blocks
}

// fit splits a mixture towards so many components, and improves it by EM. A nil one is begun anew.
func (w *workspace) fit(e emit.Emission, size int, blocks []block, floors []float64) (_ emit.Emission, err error) {
	const steps = 3
	prior := emit.Prior{Pseudocount: 1, Floors: floors}
	if floors == nil {
		prior.Floors = slices.Repeat([]float64{1e-9}, dimensions)
	}
	if e == nil { // so broad that, if it gets no frames, it is never chosen
		e, err = newMixture([]float64{1}, [][]float64{make([]float64, dimensions)}, [][]float64{slices.Repeat([]float64{1e3}, dimensions)})
		if err == nil && size > 1 {
			e, err = w.improve(e, blocks, prior)
		}
	}
	if err != nil {
		return nil, err
	}
	if size == 1 {
		return w.improve(e, blocks, prior)
	}
	e, err = split(e, size)
	for step := 0; step < steps && err == nil; step++ {
		e, err = w.improve(e, blocks, prior)
	}
	return e, err
}

// improve takes a mixture through one step of EM.
func (w *workspace) improve(e emit.Emission, blocks []block, prior emit.Prior) (emit.Emission, error) {
	sums := make([]float64, e.Size().Statistics)
	for _, b := range blocks {
		w.batch.Values = emit.Matrix(b.values)
		e.Accumulate(sums, &w.batch, emit.Matrix{Values: b.weights, Rows: 1, Cols: len(b.weights)})
	}
	next, _ := e.Update(sums, prior)
	return next.Compile()
}

// parameters gives a mixture of one state, whichever family holds it.
func parameters(e emit.Emission) (weights []float64, means, variances [][]float64) {
	if m, ok := e.Family([]int{0}).(emit.Mixture); ok {
		return m.Weights[0], m.Means[0], m.Variances[0]
	}
	mean, variance := e.Moments(0)
	return []float64{1}, [][]float64{mean}, [][]float64{variance}
}

func newMixture(weights []float64, means, variances [][]float64) (emit.Emission, error) {
	if len(weights) == 1 {
		return emit.Gaussian{Means: means, Variances: variances}.Compile()
	}
	return emit.Mixture{Weights: [][]float64{weights}, Means: [][][]float64{means}, Variances: [][][]float64{variances}}.Compile()
}

// split halves the heaviest components until there are so many.
func split(e emit.Emission, size int) (emit.Emission, error) {
	weights, means, variances := parameters(e)
	if len(weights) >= size {
		return e, nil
	}
	for len(weights) < size {
		c := slices.Index(weights, slices.Max(weights))
		weights[c] /= 2
		other := slices.Clone(means[c])
		for d, variance := range variances[c] {
			shift := 0.2 * math.Sqrt(variance)
			means[c][d], other[d] = other[d]+shift, other[d]-shift
		}
		weights, means, variances = append(weights, weights[c]), append(means, other), append(variances, variances[c])
	}
	return newMixture(weights, means, variances)
}
