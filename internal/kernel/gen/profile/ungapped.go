package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lowestBytes = 0x80808080
	longStride  = 4 // as in package simd
)

// eachDiagonalStep emits the loop over residues, and gives step the scores of the first diagonal on.
// It counts the residues taken in done, and ends at the label "done". A turn of the loop takes a
// stride of residues while there are so many, since going round the ring is slower than a short step.
func eachDiagonalStep(j job, done reg.Register, strides []int, step func(scores reg.Register)) {
	column, rowBytes, period := j.base("scores"), j.number("rowBytes"), j.number("period")
	last := copyOf(column)
	ADDQ(j.at("column"), column)
	ADDQ(period, last)
	residues := j.base("residues")
	XORQ(done, done)
	for _, stride := range strides {
		turn, test, latest := fmt.Sprint("take", stride), fmt.Sprint("test", stride), j.length("residues")
		SUBQ(U8(stride), latest)
		JMP(LabelRef(test))
		Label(turn)
		ADDQ(U8(stride), done)
		for i := range stride {
			step(rowOf(Mem{Base: residues, Index: done, Scale: 1, Disp: i - stride}, column, rowBytes))
			INCQ(column)
		}
		wrapped := copyOf(column)
		SUBQ(period, wrapped)
		CMPQ(column, last)
		CMOVQCC(wrapped, column)
		Label(test)
		CMPQ(done, latest)
		JLE(LabelRef(turn))
	}
	Label("done")
}

// band follows some vectors of diagonals, held in registers, through a whole sequence.
func (a isa) band(vectors int) {
	j := a.begin(fmt.Sprint("band", vectors), "diagonalJob", "int32")
	floor := a.fill(lowestBytes)
	var sums, tops []vec
	for i := range vectors {
		sums = append(sums, a.load(floor))
		if i < 4 {
			tops = append(tops, a.load(floor))
		}
	}
	eachDiagonalStep(j, GP64(), []int{longStride, 1}, func(scores reg.Register) {
		for i, sum := range sums {
			VPADDSB(a.nth(scores, i), sum, sum)
			VPMAXSB(sum, tops[i%len(tops)], tops[i%len(tops)])
		}
	})
	for _, top := range tops[1:] {
		VPMAXSB(top, tops[0], tops[0])
	}
	returnLow(a.across(VPMAXSB, tops[0], 1), 0)
	end()
}

// climb follows all diagonals, held in memory, until one passes a limit.
func (a isa) climb() {
	j := a.begin("climb", "diagonalJob", "(int, int32)")
	top, limit, done := a.fill(lowestBytes), a.register(), GP64()
	VPBROADCASTB(j.at("limit"), limit)
	eachDiagonalStep(j, done, []int{1}, func(scores reg.Register) {
		sums := j.base("sums")
		repeat("vector", j.at("vectors"), func() {
			sum := a.apply(VPADDSB, a.load(a.nth(sums, 0)), a.nth(scores, 0))
			VMOVUPS(sum, a.nth(sums, 0))
			VPMAXSB(sum, top, top)
			a.advance(sums, 1)
			a.advance(scores, 1)
		})
		a.compareAny(VPCMPGTB, top, limit)
		JNZ(LabelRef("done"))
	})
	Store(done, ReturnIndex(0))
	returnLow(a.across(VPMAXSB, top, 1), 1)
	end()
}
