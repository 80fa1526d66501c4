// Package discriminant finds the directions that best tell groups of points apart (Fisher, 1936).
package discriminant

import "gonum.org/v1/gonum/mat"

// Directions takes a row for each group, its mean less the centre of all, and the covariance within
// groups, which must be positive definite. It returns directions, best first, along which that
// covariance is 1, and the sum of the rows' squares along each.
func Directions(between *mat.Dense, within *mat.SymDense) (directions [][]float64, strengths []float64, ok bool) {
	var root mat.Cholesky
	if !root.Factorize(within) {
		return nil, nil, false
	}
	var whitening mat.TriDense
	_ = whitening.InverseTri(root.RawU()) // it complains of columns in very different units, which do no harm
	var whitened, axes, result mat.Dense
	var svd mat.SVD
	if whitened.Mul(between, &whitening); !svd.Factorize(&whitened, mat.SVDThinV) {
		return nil, nil, false
	}
	svd.VTo(&axes)
	result.Mul(axes.T(), whitening.T())
	for i, value := range svd.Values(nil) {
		directions, strengths = append(directions, result.RawRowView(i)), append(strengths, value*value)
	}
	return directions, strengths, true
}
