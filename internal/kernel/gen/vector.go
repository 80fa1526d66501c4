package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set.
type isa struct {
	name  string
	parts int // registers per vector
	// Output vectors per pass over a dense matrix. Package kernel packs matrices to match.
	sumTile, maxTile int
}

var (
	avx2   = isa{"AVX2", 2, 4, 2}
	avx512 = isa{"AVX512", 1, 8, 8}
)

// vec is eight numbers, in registers or in memory. Only an operation's last input may be in memory.
type vec []Op

func (a isa) register() reg.VecVirtual {
	if a == avx512 {
		return ZMM()
	}
	return YMM()
}

func (a isa) each(part func(i int) Op) vec {
	v := make(vec, a.parts)
	for i := range v {
		v[i] = part(i)
	}
	return v
}

func (a isa) fresh() vec { return a.each(func(int) Op { return a.register() }) }

func (a isa) mem(m Mem) vec {
	return a.each(func(i int) Op { return m.Offset(i * vector / a.parts) })
}

func (a isa) move(dst, src vec) vec {
	for i := range dst {
		VMOVUPD(src[i], dst[i])
	}
	return dst
}

func (a isa) load(m Mem) vec     { return a.move(a.fresh(), a.mem(m)) }
func (a isa) store(m Mem, v vec) { a.move(a.mem(m), v) }

// splat reads one number into all lanes. Its parts share a register, so it must not be written.
func (a isa) splat(m Mem) vec {
	r := a.register()
	VBROADCASTSD(m, r)
	return a.each(func(int) Op { return r })
}

// own is splat, for a vector that will be written.
func (a isa) own(m Mem) vec {
	return a.each(func(int) Op { return a.splat(m)[0] })
}

func (a isa) zeros() vec {
	v := a.fresh()
	for _, r := range v {
		VXORPD(r, r, r)
	}
	return v
}

var constants = map[uint64]Mem{}

func bitPattern(bits uint64) Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = GLOBL(fmt.Sprintf("x%016x", bits), RODATA|NOPTR)
		DATA(0, U64(bits))
	}
	return constants[bits]
}

func constant(x float64) Mem { return bitPattern(math.Float64bits(x)) }

func (a isa) num(x float64) vec    { return a.splat(constant(x)) }
func (a isa) bits(bits uint64) vec { return a.splat(bitPattern(bits)) }

// into sets dst to op(x, y).
func into(dst vec, op func(...Op), x, y vec) vec {
	for i := range dst {
		op(y[i], x[i], dst[i])
	}
	return dst
}

func (a isa) add(x, y vec) vec { return into(a.fresh(), VADDPD, x, y) }
func (a isa) sub(x, y vec) vec { return into(a.fresh(), VSUBPD, x, y) }
func (a isa) mul(x, y vec) vec { return into(a.fresh(), VMULPD, x, y) }
func (a isa) and(x, y vec) vec { return into(a.fresh(), VANDPD, x, y) }
func (a isa) or(x, y vec) vec  { return into(a.fresh(), VORPD, x, y) }

// max and min give y where either input is NaN.
func (a isa) max(x, y vec) vec { return into(a.fresh(), VMAXPD, x, y) }
func (a isa) min(x, y vec) vec { return into(a.fresh(), VMINPD, x, y) }

func accumulate(sum, x vec)     { into(sum, VADDPD, sum, x) }
func addProduct(sum, x, y vec)  { into(sum, VFMADD231PD, x, y) }
func takeProduct(sum, x, y vec) { into(sum, VFNMADD231PD, x, y) }
func raise(top, x vec)          { into(top, VMAXPD, top, x) }

// addScalarProduct adds x times the number at m to sum.
func (a isa) addScalarProduct(sum, x vec, m Mem) {
	if a == avx512 {
		VFMADD231PD_BCST(m, x[0], sum[0])
		return
	}
	addProduct(sum, x, a.splat(m))
}

// plusScalar is x plus the number at m.
func (a isa) plusScalar(x vec, m Mem) vec {
	if a == avx512 {
		sum := a.fresh()
		VADDPD_BCST(m, x[0], sum[0])
		return sum
	}
	return a.add(x, a.splat(m))
}

// polynomial evaluates Σ coefficient[i] xⁱ. Taking the even and the odd terms apart halves
// the chain of dependent operations.
func (a isa) polynomial(x vec, coefficients []float64) vec {
	square := a.mul(x, x)
	var halves [2]vec
	for i, c := range slices.Backward(coefficients) {
		switch p := &halves[i%2]; {
		case *p == nil:
			*p = a.own(constant(c))
		case a == avx512:
			VFMADD213PD_BCST(constant(c), square[0], (*p)[0])
		default:
			into(*p, VFMADD213PD, square, a.num(c))
		}
	}
	addProduct(halves[0], halves[1], x)
	return halves[0]
}

// replaceWhereGreater sets dst to value in the lanes where x > y.
func (a isa) replaceWhereGreater(dst, value, x, y vec) {
	const greater = 0x1e
	for i := range dst {
		if a == avx512 {
			mask := K()
			VCMPPD(U8(greater), y[i], x[i], mask)
			VBLENDMPD(value[i], dst[i], mask, dst[i])
		} else {
			mask := YMM()
			VCMPPD(U8(greater), y[i], x[i], mask)
			VBLENDVPD(mask, value[i], dst[i], dst[i])
		}
	}
}

// keepBetter sets best to score, and from to state, in the lanes where score is greater.
func (a isa) keepBetter(best, from, score, state vec) {
	a.replaceWhereGreater(from, state, score, best)
	raise(best, score)
}

// across combines the lanes of x with op, and gives the result in every lane, read-only.
func (a isa) across(op func(...Op), x vec) vec {
	r, swapped := a.register(), a.register()
	if a == avx512 {
		VSHUFF64X2(U8(0b01_00_11_10), x[0], x[0], swapped)
		op(swapped, x[0], r)
		VSHUFF64X2(U8(0b10_11_00_01), r, r, swapped)
	} else {
		op(x[1], x[0], r)
		VPERM2F128(U8(1), r, r, swapped)
	}
	op(swapped, r, r)
	VPERMILPD(U8(0b01010101), r, swapped)
	op(swapped, r, r)
	return a.each(func(int) Op { return r })
}

// storeInt32 stores whole numbers as eight 32-bit integers.
func (a isa) storeInt32(m Mem, x vec) {
	for i, part := range x {
		if a == avx512 {
			r := YMM()
			VCVTTPD2DQ(part, r)
			VMOVUPS(r, m)
		} else {
			r := XMM()
			VCVTTPD2DQY(part, r)
			VMOVUPS(r, m.Offset(16*i))
		}
	}
}
