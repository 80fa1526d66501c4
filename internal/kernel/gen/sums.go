package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a isa) sums() {
	function("addRows"+a.name, "func(dst []float64, m Matrix)", a.addRows)
	function("moments"+a.name, "func(sums []float64, x Matrix, centre, weights []float64)", func() { flushing(a.moments) })
	function("centre"+a.name, "func(plain, weighted, x Matrix, centre, weights []float64)", func() { flushing(a.centre) })
	function("dots"+a.name, "func(t *dotTile)", func() { flushing(a.dots) })
}

func (a isa) addRows() {
	m := matrixParam("m")
	out, column, stride := word(sliceParam("dst")), word(m.values), bytes(m.stride)
	repeat(vectors(m.cols), func() {
		sum, p := a.load(at(out)), word(column)
		repeat(word(m.rows), func() {
			accumulate(sum, a.mem(at(p)))
			ADDQ(stride, p)
		})
		a.store(at(out), sum)
		advance(vector, out, column)
	})
}

func (a isa) accumulators() []vec {
	sums := make([]vec, a.tile())
	for k := range sums {
		sums[k] = a.zeros()
	}
	return sums
}

// addTotal adds every lane of the accumulators to the number at m.
func (a isa) addTotal(m Mem, sums []vec) {
	for _, more := range sums[1:] {
		accumulate(sums[0], more)
	}
	total := a.across(VADDPD, sums[0])[0].(reg.VecVirtual).AsX()
	VADDSD(m, total, total)
	VMOVSD(total, m)
}

func (a isa) moments() {
	x := matrixParam("x")
	out, weights, centre := word(sliceParam("sums")), word(sliceParam("weights")), word(sliceParam("centre"))
	row, stride := word(x.values), bytes(x.stride)
	eachVector := func(body func(k int, offset reg.Register)) {
		offset := zero()
		tiled(vectors(x.cols), a.tile(), func(width int) {
			for k := range width {
				body(k, offset)
			}
			advance(width*vector, offset)
		})
	}

	total := a.accumulators()
	eachVector(func(k int, offset reg.Register) {
		accumulate(total[k], a.mem(indexed(weights, offset).Offset(k*vector)))
	})
	a.addTotal(at(out), total)

	repeat(word(x.rows), func() {
		first, second, mean := a.accumulators(), a.accumulators(), a.splat(at(centre))
		eachVector(func(k int, offset reg.Register) {
			diff := a.sub(a.load(indexed(row, offset).Offset(k*vector)), mean)
			weighted := a.mul(diff, a.mem(indexed(weights, offset).Offset(k*vector)))
			accumulate(first[k], weighted)
			addProduct(second[k], weighted, diff)
		})
		a.addTotal(at(out).Offset(number), first)
		a.addTotal(at(out).Offset(2*number), second)
		advance(2*number, out)
		advance(number, centre)
		ADDQ(stride, row)
	})
}

func (a isa) centre() {
	plain, weighted, x := matrixParam("plain"), matrixParam("weighted"), matrixParam("x")
	plainRow, weightedRow, row := word(plain.values), word(weighted.values), word(x.values)
	centre, weights := word(sliceParam("centre")), word(sliceParam("weights"))
	repeat(word(x.rows), func() {
		mean, offset := a.splat(at(centre)), zero()
		repeat(vectors(x.cols), func() {
			diff := a.sub(a.load(indexed(row, offset)), mean)
			a.store(indexed(plainRow, offset), diff)
			a.store(indexed(weightedRow, offset), a.mul(diff, a.mem(indexed(weights, offset))))
			advance(vector, offset)
		})
		ADDQ(bytes(plain.stride), plainRow)
		ADDQ(bytes(weighted.stride), weightedRow)
		ADDQ(bytes(x.stride), row)
		advance(number, centre)
	})
}

// dots forms a square of dot products, as many rows of it at a time as the registers hold.
func (a isa) dots() {
	const side = 4
	t := Dereference(Param("t"))
	rowStart := func(matrix string, i int) reg.Register {
		return word(bytes(address(t.Field(matrix+"Rows").Index(i))), address(t.Field(matrix).Base()))
	}
	aStep, bStep := local(bytes(address(t.Field("aStep")))), local(bytes(address(t.Field("bStep"))))
	height := side / a.parts
	for first := 0; first < side; first += height {
		var aRows, bRows []reg.Register
		sums := make([][side]Op, height)
		for i := range sums {
			aRows = append(aRows, rowStart("a", first+i))
			for j := range side {
				sums[i][j] = a.register()
				VXORPD(sums[i][j], sums[i][j], sums[i][j])
			}
		}
		for j := range side {
			bRows = append(bRows, rowStart("b", j))
		}
		aOffset, bOffset := zero(), zero()
		repeat(word(address(t.Field("vectors"))), func() {
			var left []vec
			for _, p := range aRows {
				left = append(left, a.load(indexed(p, aOffset)))
			}
			for part := range a.parts {
				for j, p := range bRows {
					right := a.register()
					VMOVUPD(a.mem(indexed(p, bOffset))[part], right)
					for i := range sums {
						VFMADD231PD(right, left[i][part], sums[i][j])
					}
				}
			}
			ADDQ(aStep, aOffset)
			ADDQ(bStep, bOffset)
		})
		for i, four := range sums {
			VMOVUPD(a.totals(four), address(t.Field("products").Index((first+i)*side)))
		}
	}
}

// totals gives the sums of the lanes of four registers, in one 256-bit register.
func (a isa) totals(four [4]Op) Op {
	var pairs [2]reg.VecVirtual // neighbouring lanes added, two registers interleaved
	for i := range pairs {
		even, odd := a.register(), a.register()
		VUNPCKLPD(four[2*i+1], four[2*i], even)
		VUNPCKHPD(four[2*i+1], four[2*i], odd)
		VADDPD(odd, even, even)
		if a == avx512 {
			VEXTRACTF64X4(U8(1), even, odd.AsY())
			VADDPD(odd.AsY(), even.AsY(), even.AsY())
		}
		pairs[i] = even
	}
	low, high := YMM(), YMM()
	if a == avx512 {
		VSHUFF64X2(U8(0b00), pairs[1].AsY(), pairs[0].AsY(), low)
		VSHUFF64X2(U8(0b11), pairs[1].AsY(), pairs[0].AsY(), high)
	} else {
		VPERM2F128(U8(0x20), pairs[1], pairs[0], low)
		VPERM2F128(U8(0x31), pairs[1], pairs[0], high)
	}
	VADDPD(high, low, low)
	return low
}
