package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These transpose four records by two fields at a time with plain 128-bit moves, which is
// several times faster than the gather and scatter instructions.

func moves() {
	function("gatherAVX2", "func(dst Matrix, src []float64, stride int, index []int32)", gather)
	const scatterSignature = "func(dst []float64, stride int, index []int32, src Matrix)"
	function("scatterAVX2", scatterSignature, func() { scatter(false) })
	function("scatterAddAVX2", scatterSignature, func() { scatter(true) })
}

// mover walks a matrix and a table of records together.
type mover struct {
	matrix
	table, recordSize            Mem
	index, column, bytesOfStride reg.Register
}

func newMover(matrixName, tableName string) mover {
	m := matrixParam(matrixName)
	return mover{
		matrix: m, table: sliceParam(tableName), recordSize: local(bytes(address(Param("stride")))),
		index: word(sliceParam("index")), column: word(m.values), bytesOfStride: bytes(m.stride),
	}
}

// eachFour runs body with the offsets of each four records.
func (m mover) eachFour(body func(records [4]reg.Register)) {
	fours := word(m.cols)
	SHRQ(U8(2), fours)
	repeat(fours, func() {
		var records [4]reg.Register
		for i := range records {
			records[i] = GP64()
			MOVLQSX(at(m.index).Offset(4*i), records[i])
			IMULQ(m.recordSize, records[i])
		}
		body(records)
		advance(4*4, m.index)
		advance(4*number, m.column)
	})
}

// eachField runs pair for each two fields of the records, and single for an odd last one.
func (m mover) eachField(pair func(field reg.Register, first, second Mem), single func(field reg.Register, row Mem)) {
	field, row := word(m.table), word(m.column)
	top, odd, done := newLabel("pair"), newLabel("odd"), newLabel("done")
	left := word(m.rows)
	SUBQ(U8(2), left)
	JLT(LabelRef(odd))
	Label(top)
	pair(field, at(row), indexed(row, m.bytesOfStride))
	advance(2*number, field)
	LEAQ(Mem{Base: row, Index: m.bytesOfStride, Scale: 2}, row)
	SUBQ(U8(2), left)
	JGE(LabelRef(top))
	Label(odd)
	TESTQ(U32(1), left)
	JZ(LabelRef(done))
	single(field, at(row))
	Label(done)
}

func gather() {
	m := newMover("dst", "src")
	m.eachFour(func(records [4]reg.Register) {
		m.eachField(func(field reg.Register, first, second Mem) {
			even, odd, out := YMM(), YMM(), YMM()
			for i, r := range []reg.VecVirtual{even, odd} {
				VMOVUPD(indexed(field, records[i]), r.AsX())
				VINSERTF128(U8(1), indexed(field, records[i+2]), r, r)
			}
			VUNPCKLPD(odd, even, out)
			VMOVUPD(out, first)
			VUNPCKHPD(odd, even, out)
			VMOVUPD(out, second)
		}, func(field reg.Register, row Mem) {
			for i, record := range records {
				MOVQ(word(indexed(field, record)), row.Offset(i*number))
			}
		})
	})
}

func scatter(add bool) {
	m := newMover("src", "dst")
	putOne := func(from, to Mem) {
		x := XMM()
		VMOVSD(from, x)
		if add {
			VADDSD(to, x, x)
		}
		VMOVSD(x, to)
	}
	putTwo := func(x Op, to Mem) {
		if add {
			VADDPD(to, x, x)
		}
		VMOVUPD(x, to)
	}
	m.eachFour(func(records [4]reg.Register) {
		careful, done := newLabel("careful"), newLabel("done")
		signs := word(records[0])
		for _, record := range records[1:] {
			ORQ(record, signs)
		}
		JS(LabelRef(careful))
		m.eachField(func(field reg.Register, first, second Mem) {
			top, even, odd, upper := YMM(), YMM(), YMM(), XMM()
			VMOVUPD(first, top)
			VUNPCKLPD(second, top, even)
			VUNPCKHPD(second, top, odd)
			for i, r := range []reg.VecVirtual{even, odd} {
				VEXTRACTF128(U8(1), r, upper)
				putTwo(r.AsX(), indexed(field, records[i]))
				putTwo(upper, indexed(field, records[i+2]))
			}
		}, func(field reg.Register, row Mem) {
			for i, record := range records {
				putOne(row.Offset(i*number), indexed(field, record))
			}
		})
		JMP(LabelRef(done))

		Label(careful)
		for i, record := range records {
			skip := newLabel("skip")
			TESTQ(record, record)
			JS(LabelRef(skip))
			field, row := word(m.table), word(m.column)
			repeat(word(m.rows), func() {
				putOne(at(row).Offset(i*number), indexed(field, record))
				advance(number, field)
				ADDQ(m.bytesOfStride, row)
			})
			Label(skip)
		}
		Label(done)
	})
}
