package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes.
const (
	number = 8
	vector = 64
)

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// function emits a kernel.
func function(name, signature string, body func()) {
	labels = 0
	TEXT(name, 0, signature)
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}

// flushing runs body with subnormal numbers read and written as zero. Some processors
// take a hundred times longer over them.
func flushing(body func()) {
	const flushToZero, subnormalsAreZero = 1 << 15, 1 << 6
	saved, mode, bits := AllocLocal(8), AllocLocal(8), GP32()
	STMXCSR(saved)
	MOVL(saved, bits)
	ORL(U32(flushToZero|subnormalsAreZero), bits)
	MOVL(bits, mode)
	LDMXCSR(mode)
	body()
	LDMXCSR(saved)
}

// address is where an argument, or a field of one, is stored.
func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// word copies an integer or a pointer into a new register, adding any offsets.
func word(from Op, offsets ...Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	for _, offset := range offsets {
		ADDQ(offset, r)
	}
	return r
}

// scaled is word times 2^shift.
func scaled(from Op, shift uint8) reg.GPVirtual {
	r := word(from)
	SHLQ(U8(shift), r)
	return r
}

// bytes turns a count of numbers into bytes.
func bytes(count Op) reg.GPVirtual { return scaled(count, 3) }

// local keeps a value on the stack, since avo does not spill registers.
func local(value Op) Mem {
	slot := AllocLocal(8)
	MOVQ(word(value), slot)
	return slot
}

func zero() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func at(base reg.Register) Mem { return Mem{Base: base} }

func indexed(base, offset reg.Register) Mem { return Mem{Base: base, Index: offset, Scale: 1} }

func advance(by int, pointers ...Op) {
	for _, p := range pointers {
		ADDQ(I32(by), p)
	}
}

// repeat runs body as often as counter says, at least once, and uses the counter up.
func repeat(counter Op, body func()) {
	top := newLabel("loop")
	Label(top)
	body()
	DECQ(counter)
	JNZ(LabelRef(top))
}

// repeatRest is repeat for a loop whose first round has been emitted apart.
func repeatRest(counter Op, body func()) {
	done := newLabel("done")
	DECQ(counter)
	JZ(LabelRef(done))
	repeat(counter, body)
	Label(done)
}

// tiled covers count vectors with bodies of the given width, and what is left over with
// bodies of width 1.
func tiled(count Op, width int, body func(width int)) {
	for _, w := range []int{width, 1} {
		top, next := newLabel("tile"), newLabel("rest")
		Label(top)
		CMPQ(count, U8(w))
		JLT(LabelRef(next))
		body(w)
		SUBQ(U8(w), count)
		JMP(LabelRef(top))
		Label(next)
	}
}

// panels covers count vectors with bodies of the given width, and what is left over with
// one narrower body.
func panels(count Op, width int, body func(width int)) {
	top, narrow, done := newLabel("panel"), newLabel("narrow"), newLabel("done")
	Label(top)
	CMPQ(count, U8(width))
	JLT(LabelRef(narrow))
	body(width)
	SUBQ(U8(width), count)
	JNZ(LabelRef(top))
	JMP(LabelRef(done))
	Label(narrow)
	for w := 1; w < width-1; w++ {
		wider := newLabel("wider")
		CMPQ(count, U8(w))
		JNE(LabelRef(wider))
		body(w)
		JMP(LabelRef(done))
		Label(wider)
	}
	body(width - 1)
	Label(done)
}

// matrix is a kernel.Matrix argument.
type matrix struct{ values, rows, cols, stride Mem }

func matrixParam(name string) matrix {
	p := Param(name)
	return matrix{address(p.Field("Values").Base()), address(p.Field("Rows")), address(p.Field("Cols")), address(p.Field("Stride"))}
}

func sliceParam(name string) Mem { return address(Param(name).Base()) }

// vectors turns a count of numbers into vectors.
func vectors(count Op) reg.GPVirtual {
	r := word(count)
	SHRQ(U8(3), r)
	return r
}
