package emit

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// stirlingError is log Γ(z) less Stirling's (z - ½) log z - z + ½ log 2π. Densities written with
// it have no large terms that cancel.
func stirlingError(z float64) float64 {
	if z < 30 {
		logGamma, _ := math.Lgamma(z)
		return logGamma - (z-0.5)*math.Log(z) + z - 0.5*math.Log(2*math.Pi)
	}
	s := 1 / (z * z)
	return (1.0/12 - s*(1.0/360-s*(1.0/1260-s/1680))) / z
}

// digammaGap is log z - ψ(z), which falls from +Inf towards 1/(2z).
func digammaGap(z float64) float64 {
	if z < 30 {
		return math.Log(z) - mathext.Digamma(z+30) + harmonic(z, 30)
	}
	s := 1 / (z * z)
	return 0.5/z + s*(1.0/12-s*(1.0/120-s*(1.0/252-s/240)))
}

// harmonic is ψ(z + n) - ψ(z).
func harmonic(z float64, n int) (sum float64) {
	for k := range n {
		sum += 1 / (z + float64(k))
	}
	return sum
}

// gammaShape is the likeliest shape of a gamma distribution, between two bounds, given by how much
// the logarithm of the mean exceeds the mean of the logarithms.
func gammaShape(gap, low, high float64) float64 {
	if !(gap > 0) {
		return high
	}
	// 1/(2z) < digammaGap(z) < 1/z, and the ratio changes slowly, so rescaling converges.
	shape := 0.75 / gap
	for range 40 {
		ratio := digammaGap(shape) / gap
		if shape *= ratio; math.Abs(ratio-1) < 1e-12 {
			break
		}
	}
	return min(max(shape, low), high)
}

// logRatio is log(a / b), given also a - b.
func logRatio(a, b, difference float64) float64 {
	if math.Abs(difference) < b/2 {
		return math.Log1p(difference / b)
	}
	return math.Log(a / b)
}
