package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set.
type isa struct {
	name  string
	width int // bytes in a vector
}

var (
	avx2   = isa{"AVX2", 32}
	avx512 = isa{"AVX512", 64}
)

type (
	vec         = reg.VecVirtual
	instruction = func(...Op)
)

// begin starts a kernel that takes a pointer to its job.
func (a isa) begin(name, jobType, results string) job {
	TEXT(name+a.name, NOSPLIT, "func(j *"+jobType+") "+results)
	Pragma("noescape")
	return job{Dereference(Param("j"))}
}

func end() {
	VZEROUPPER()
	RET()
}

// job reads the fields of a kernel's argument.
type job struct{ gotypes.Component }

func (j job) number(name string) reg.Register { return Load(j.Field(name), GP64()) }
func (j job) base(name string) reg.Register   { return Load(j.Field(name).Base(), GP64()) }
func (j job) length(name string) reg.Register { return Load(j.Field(name).Len(), GP64()) }

func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func (j job) at(name string) Mem { return address(j.Field(name)) }

func copyOf(r Op) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func (a isa) register() vec {
	if a == avx512 {
		return ZMM()
	}
	return YMM()
}

// nth is the vector n places after a pointer.
func (a isa) nth(pointer reg.Register, n int) Mem { return Mem{Base: pointer, Disp: n * a.width} }

func (a isa) advance(pointer reg.Register, vectors int) { ADDQ(I32(vectors*a.width), pointer) }

func (a isa) load(from Op) vec {
	v := a.register()
	VMOVUPS(from, v)
	return v
}

func (a isa) splat(from Mem) vec {
	v := a.register()
	VBROADCASTSS(from, v)
	return v
}

// fill repeats four bytes.
func (a isa) fill(bits uint32) vec {
	r, v := GP32(), a.register()
	MOVL(U32(bits), r)
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// apply returns op(x, y). Only y may be in memory.
func (a isa) apply(op instruction, x vec, y Op) vec {
	v := a.register()
	op(y, x, v)
	return v
}

// up moves every byte of x that many places higher, and those at the top to the bottom.
func (a isa) up(x vec, bytes int) vec {
	v := a.register()
	switch {
	case a == avx512 && bytes%4 == 0:
		VALIGND(U8((a.width-bytes)/4), x, x, v)
	case bytes == 16:
		VPERM2I128(U8(1), x, x, v)
	case bytes < 16:
		VPALIGNR(U8(16-bytes), a.up(x, 16), x, v)
	default:
		VPALIGNR(U8(a.width-bytes), x, a.up(x, a.width-16), v)
	}
	return v
}

func (a isa) down(x vec, bytes int) vec { return a.up(x, a.width-bytes) }

// across combines the lanes of x, which have the given size, and gives the result in every lane.
func (a isa) across(op instruction, x vec, size int) vec {
	for bytes := a.width / 2; bytes >= size; bytes /= 2 {
		if bytes >= 16 {
			x = a.apply(op, x, a.up(x, bytes))
			continue
		}
		turned := a.register() // the 16-byte parts are equal by now, so each can turn by itself
		VPALIGNR(U8(bytes), x, x, turned)
		x = a.apply(op, x, turned)
	}
	return x
}

// compareAny sets the zero flag unless the comparison holds in some lane.
func (a isa) compareAny(compare instruction, x, limit vec) {
	if a == avx512 {
		mask := K()
		compare(limit, x, mask)
		KORTESTQ(mask, mask)
	} else {
		mask := a.apply(compare, x, limit)
		VPTEST(mask, mask)
	}
}

// returnLow stores the lowest four bytes of x as a result.
func returnLow(x vec, result int) {
	r := GP32()
	VMOVD(x.AsX(), r)
	Store(r, ReturnIndex(result))
}

// repeat emits a loop that runs count times, at least once.
func repeat(label string, count Op, body func()) {
	left := copyOf(count)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

// rowOf points to the row of a table for the residue at a place.
func rowOf(residue Mem, table, rowBytes Op) reg.Register {
	row := GP64()
	MOVBQZX(residue, row)
	IMULQ(rowBytes, row)
	ADDQ(table, row)
	return row
}

// flushSubnormals turns off subnormal numbers, which are slow, and returns what undoes that.
func flushSubnormals() (restore func()) {
	const flushToZero, subnormalsAreZero = 1 << 15, 1 << 6
	saved, r := AllocLocal(8), GP32()
	VSTMXCSR(saved)
	MOVL(saved, r)
	ORL(U32(flushToZero|subnormalsAreZero), r)
	MOVL(r, saved.Offset(4))
	VLDMXCSR(saved.Offset(4))
	return func() { VLDMXCSR(saved) }
}
