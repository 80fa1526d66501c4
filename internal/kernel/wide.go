package kernel

import "math"

// Wide holds numbers that cannot underflow, each Mant × 2^Exp. A mantissa is finite and
// near 1; an exponent is a whole number, or -Inf for zero. Scaled sweeps use Mant alone,
// and Viterbi keeps its logarithms in Exp.
type Wide struct{ Mant, Exp []float64 }

// From drops the first i numbers. A part that is absent stays so.
func (w Wide) From(i int) Wide {
	return Wide{w.Mant[min(i, len(w.Mant)):], w.Exp[min(i, len(w.Exp)):]}
}

// Split gives x ≥ 0 as a mantissa in [1, 2) and an exponent.
func Split(x float64) (mant, exp float64) {
	switch {
	case x >= 0x1p-1022:
		return splitNormal(x)
	case x > 0:
		mant, exp = splitNormal(x * 0x1p64)
		return mant, exp - 64
	}
	return 1, math.Inf(-1)
}

func splitNormal(x float64) (mant, exp float64) {
	bits := math.Float64bits(x)
	return math.Float64frombits(bits&(1<<52-1) | 1023<<52), float64(int64(bits>>52) - 1023)
}

// Pow2 is 2^exp for a whole exp below 1024, and 0 where that is subnormal or exp is NaN.
func Pow2(exp float64) float64 {
	if exp > -1023 {
		return math.Float64frombits(uint64(int64(exp)+1023) << 52)
	}
	return 0
}

// Logarithm is math.Log, whose amd64 assembly is wrong for subnormal numbers.
func Logarithm(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
