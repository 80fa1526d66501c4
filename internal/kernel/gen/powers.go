package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// Taking numbers apart at their exponent and putting them together. AVX-512 has instructions
// for this; AVX2 works on the bits.

const (
	exponentBias = 1023
	exponentBits = 0x7ff << 52
	mantissaBits = 1<<52 - 1
)

// exponent is floor(log2 x) for a positive normal x. For zero it is -1023 or less.
func (a isa) exponent(x vec) vec {
	e := a.fresh()
	for i := range e {
		if a == avx512 {
			VGETEXPPD(x[i], e[i])
		} else {
			VPSRLQ(U8(52), x[i], e[i])
		}
	}
	if a == avx512 {
		return e
	}
	return a.sub(a.or(e, a.num(0x1p52)), a.num(0x1p52+exponentBias))
}

// mantissa is x scaled into [1, 2), and 1 for zero.
func (a isa) mantissa(x vec) vec {
	if a == avx512 {
		m := a.fresh()
		VGETMANTPD(U8(0), x[0], m[0])
		return m
	}
	return a.or(a.and(x, a.bits(mantissaBits)), a.num(1))
}

// inversePower is 2^-exponent(x).
func (a isa) inversePower(x vec) vec {
	return into(a.fresh(), VPSUBQ, a.bits(2*exponentBias<<52), a.and(x, a.bits(exponentBits)))
}

// timesPower is x × 2^e, for a whole e that may be as low as -Inf.
func (a isa) timesPower(x, e vec) vec {
	if a == avx512 {
		return into(a.fresh(), VSCALEFPD, x, e)
	}
	power := a.add(a.max(e, a.num(-exponentBias)), a.num(0x1p52+exponentBias))
	for _, r := range power {
		VPSLLQ(U8(52), r, r)
	}
	return a.mul(power, x)
}

// finite replaces -Inf by the lowest finite number, so that subtracting it cannot give NaN.
func (a isa) finite(x vec) vec { return a.max(x, a.num(-math.MaxFloat64)) }

func (a isa) round(x vec) vec {
	const nearestQuietly = 8
	r := a.fresh()
	for i := range r {
		if a == avx512 {
			VRNDSCALEPD(U8(nearestQuietly), x[i], r[i])
		} else {
			VROUNDPD(U8(nearestQuietly), x[i], r[i])
		}
	}
	return r
}
