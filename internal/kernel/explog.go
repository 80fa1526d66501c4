package kernel

import "math"

// ExpColumns takes the largest value of each column out of it, into shift, and exponentiates
// what is left. A column of -Inf becomes zeros.
func ExpColumns(m Matrix, shift []float64) {
	m.check(len(shift))
	active.expColumns(m, shift)
}

// ExpSplit turns the logarithms in x.Exp into wide numbers.
func ExpSplit(x Wide) {
	Matrix{x.Mant, 1, len(x.Exp), 0}.check(len(x.Exp))
	active.expSplit(x.Mant, x.Exp)
}

// Log replaces each value, which must be zero or positive and normal, by its logarithm.
func Log(x []float64) {
	Matrix{x, 1, len(x), 0}.check(len(x))
	active.log(x)
}

func expColumnsGo(m Matrix, shift []float64) {
	copy(shift, m.Row(0))
	for i := 1; i < m.Rows; i++ {
		for j, x := range m.Row(i) {
			shift[j] = max(shift[j], x)
		}
	}
	for i := range m.Rows {
		row := m.Row(i)
		for j, x := range row {
			if x -= shift[j]; x > -709 {
				mant, exp := splitExp(x)
				row[j] = mant * Pow2(exp)
			} else {
				row[j] = 0
			}
		}
	}
}

func expSplitGo(mant, exp []float64) {
	for i, x := range exp {
		mant[i], exp[i] = splitExp(x)
	}
}

// splitExp gives e^x as a mantissa between √½ and √2 and an exponent.
func splitExp(x float64) (mant, exp float64) {
	// ln2Hi has 21 trailing zero bits, so that its product with exp is exact for most x.
	const ln2Hi, ln2Lo = 0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1
	exp = math.RoundToEven(x * math.Log2E)
	r := math.FMA(-exp, ln2Hi, x) - exp*ln2Lo
	if !(r > -1 && r < 1) { // x is so large that it has no digits left here
		return 1, exp
	}
	// The Taylor series to degree 12, in pairs, which halves the chain of dependent operations.
	q := r * r
	high := (1.0/720 + r*(1.0/5040)) + q*((1.0/40320+r*(1.0/362880))+q*((1.0/3628800+r*(1.0/39916800))+q*(1.0/479001600)))
	return 1 + (r + q*((0.5+r*(1.0/6))+q*((1.0/24+r*(1.0/120))+q*high))), exp
}

func logGo(x []float64) {
	for i, v := range x {
		x[i] = math.Log(v)
	}
}
