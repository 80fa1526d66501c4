package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
)

// ln2Rest is what rounding ln 2 to a float64 leaves out.
const ln2Rest = 2.319046813846299558e-17

// reduce splits x into k ln 2 + r, with k whole and |r| ≤ ln 2 / 2. It overwrites x.
func (a isa) reduce(x vec) (r, k vec) {
	k = a.round(a.mul(x, a.num(math.Log2E)))
	takeProduct(x, k, a.num(math.Ln2))
	takeProduct(x, k, a.num(ln2Rest))
	return x, k
}

// expReduced is e^r. The Taylor series to degree 12 leaves a relative error of 2.4e-16.
func (a isa) expReduced(r vec) vec {
	series := []float64{1}
	for n := 1; n <= 12; n++ {
		series = append(series, series[n-1]/float64(n))
	}
	return a.polynomial(r, series)
}

func (a isa) expLog() {
	function("expColumns"+a.name, "func(m Matrix, shift []float64)", func() { flushing(a.expColumns) })
	function("expSplit"+a.name, "func(mant, exp []float64)", a.expSplit)
	function("log"+a.name, "func(x []float64)", a.log)
}

func (a isa) expColumns() {
	m := matrixParam("m")
	column, shift, stride := word(m.values), word(sliceParam("shift")), bytes(m.stride)
	repeat(vectors(m.cols), func() {
		p := word(column)
		top := a.load(at(p))
		repeatRest(word(m.rows), func() {
			ADDQ(stride, p)
			raise(top, a.mem(at(p)))
		})
		a.store(at(shift), top)
		MOVQ(column, p)
		repeat(word(m.rows), func() {
			// The limit, whose exponential is zero, also replaces the NaN of -Inf minus -Inf.
			r, k := a.reduce(a.max(a.sub(a.load(at(p)), top), a.num(-800)))
			a.store(at(p), a.timesPower(a.expReduced(r), k))
			ADDQ(stride, p)
		})
		advance(vector, column, shift)
	})
}

func (a isa) expSplit() {
	mant, exp := word(sliceParam("mant")), word(sliceParam("exp"))
	repeat(vectors(address(Param("exp").Len())), func() {
		r, k := a.reduce(a.load(at(exp)))
		a.store(at(exp), k)
		// r leaves this range only when x is so large that it has no digits left there.
		a.store(at(mant), a.expReduced(a.min(a.max(r, a.num(-1)), a.num(1))))
		advance(vector, mant, exp)
	})
}

// log writes x as m × 2^e with m between √½ and √2, and sums the series of
// log m = 2 atanh s, where s = (m-1)/(m+1).
func (a isa) log() {
	var series []float64
	for n := range 11 {
		series = append(series, 2/float64(2*n+1))
	}
	p := word(sliceParam("x"))
	repeat(vectors(address(Param("x").Len())), func() {
		x := a.load(at(p))
		m, e := a.mantissa(x), a.exponent(x)
		a.replaceWhereGreater(e, a.add(e, a.num(1)), m, a.num(math.Sqrt2))
		a.replaceWhereGreater(m, a.mul(m, a.num(0.5)), m, a.num(math.Sqrt2))
		s := into(a.fresh(), VDIVPD, a.sub(m, a.num(1)), a.add(m, a.num(1)))
		result := a.mul(s, a.polynomial(a.mul(s, s), series))
		addProduct(result, e, a.num(math.Ln2))
		a.replaceWhereGreater(result, a.num(math.Inf(-1)), a.num(0x1p-1022), x)
		a.store(at(p), result)
		advance(vector, p)
	})
}
