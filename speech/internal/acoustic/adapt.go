package acoustic

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
)

// Adapt returns a model whose features pass through the affine map that best fits one speaker's
// frames to their states: the constrained MLLR of Gales (1998), with the cepstra, the deltas and
// their deltas mapped apart. It takes each state for one Gaussian.
func (m *Model) Adapt(features []float64, states []int32) (*Model, error) {
	const width = 1 + dimensions
	rows, spreads := make([][]int32, m.States()), make([]spread, m.States())
	for t, state := range states {
		rows[state] = append(rows[state], int32(t))
	}
	w := new(workspace)
	var dotter kernel.Dotter
	var plain, weighted kernel.Matrix
	for state := range rows {
		if state != Silence {
			spreads[state].measure(w.gather(features, rows[state]), &dotter, &plain, &weighted)
		}
	}
	affine := make([]float64, dimensions*width)
	for first := 0; first < dimensions; first += part {
		block, err := fitMap(m.mixtures, spreads, first, part)
		if err != nil {
			return nil, err
		}
		for i := range part {
			row := affine[(first+i)*width:]
			row[0] = block.At(i, part)
			copy(row[1+first:], block.RawRowView(i)[:part])
		}
	}
	adapted := *m
	adapted.speaker = affine
	return &adapted, nil
}

// part is how many dimensions are mapped together.
const part = dimensions / 3

// spread is the mean and covariance of a state's frames.
type spread struct {
	count      float64
	mean       [dimensions]float64
	covariance [dimensions][part]float64 // of each dimension with those of its part
}

func (s *spread) measure(blocks []block, dotter *kernel.Dotter, plain, weighted *kernel.Matrix) {
	var products [dimensions * dimensions]float64
	var sums [1 + 2*dimensions]float64
	for _, b := range blocks {
		kernel.Moments(sums[:], b.values, s.mean[:], b.weights)
	}
	if s.count = sums[0]; s.count == 0 {
		return
	}
	for d := range s.mean {
		s.mean[d] = sums[1+2*d] / s.count
	}
	for _, b := range blocks {
		plain.Resize(dimensions, b.values.Cols)
		weighted.Resize(dimensions, b.values.Cols)
		kernel.Centre(*plain, *weighted, b.values, s.mean[:], b.weights)
		dotter.Add(products[:], plain.Strided(), weighted.Strided(), plain.Cols/kernel.Width, true)
	}
	for i := range dimensions {
		for j := i - i%part; j <= i; j++ {
			s.covariance[i][j%part] = products[i*dimensions+j] / s.count
			s.covariance[j][i%part] = s.covariance[i][j%part]
		}
	}
}

// fitMap finds the map of n dimensions, a row at a time. Its last column is the offset.
func fitMap(mixtures []emit.Emission, spreads []spread, first, n int) (*mat.Dense, error) {
	const passes = 8
	const prior = 200.0 // frames that vote for no change
	grams, targets, frames := make([]*mat.SymDense, n), mat.NewDense(n, n+1, nil), prior
	result := mat.NewDense(n, n+1, nil)
	for i := range grams {
		grams[i] = mat.NewSymDense(n+1, nil)
		result.Set(i, i, 1)
	}
	centre, moments := mat.NewVecDense(n+1, nil), mat.NewSymDense(n+1, nil)
	centre.SetVec(n, 1)
	add := func(s *spread, mean, variance []float64, weight float64) {
		copy(centre.RawVector().Data, s.mean[first:][:n])
		moments.Zero()
		for j := range n {
			copy(moments.RawSymmetric().Data[j*(n+1):], s.covariance[first+j][:])
		}
		moments.SymRankOne(moments, 1, centre)
		for i, gram := range grams {
			floats.AddScaled(gram.RawSymmetric().Data, weight/variance[first+i], moments.RawSymmetric().Data)
			floats.AddScaled(targets.RawRowView(i), weight*mean[first+i]/variance[first+i], centre.RawVector().Data)
		}
	}
	ideal := new(spread)
	for state := 1; state < len(spreads); state++ {
		mean, variance := mixtures[state].Moments(0)
		ideal.mean = [dimensions]float64(mean)
		for d, v := range variance {
			ideal.covariance[d][d%part] = v
		}
		add(ideal, mean, variance, prior/float64(len(spreads)-1))
		if s := &spreads[state]; s.count > 0 {
			add(s, mean, variance, s.count)
			frames += s.count
		}
	}
	var inverse mat.Dense
	var towards, rest, change mat.VecDense
	factors := make([]mat.Cholesky, n)
	for i := range factors {
		if !factors[i].Factorize(grams[i]) {
			return nil, errTooAlike
		}
	}
	for step := range passes * n {
		i, gram := step%n, &factors[step%n]
		if i == 0 && inverse.Inverse(result.Slice(0, n, 0, n)) != nil {
			return nil, errTooAlike
		}
		cofactors := mat.NewVecDense(n+1, append(mat.Col(nil, i, &inverse), 0))
		if gram.SolveVecTo(&towards, cofactors) != nil || gram.SolveVecTo(&rest, targets.RowView(i)) != nil {
			return nil, errTooAlike
		}
		a, b := mat.Dot(cofactors, &towards), mat.Dot(cofactors, &rest)
		rest.AddScaledVec(&rest, (math.Sqrt(b*b+4*a*frames)-b)/(2*a), &towards)
		result.SetRow(i, rest.RawVector().Data)
		// One row has changed, so the inverse follows by the Sherman-Morrison formula.
		change.MulVec(inverse.T(), rest.SliceVec(0, n))
		ratio := change.AtVec(i)
		change.SetVec(i, ratio-1)
		inverse.RankOne(&inverse, -1/ratio, cofactors.SliceVec(0, n), &change)
	}
	return result, nil
}

var errTooAlike = errors.New("the recordings vary too little to adapt to")
