package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lowestBytes = 0x80808080

// eachDiagonalStep emits the loop over residues, and gives step the scores of the first diagonal on.
// It counts the residues taken in done, and ends at the label "done".
func eachDiagonalStep(j job, done reg.Register, step func(scores reg.Register)) {
	first, rowBytes := j.base("scores"), j.number("rowBytes")
	column, last := copyOf(first), copyOf(first)
	ADDQ(j.at("column"), column)
	ADDQ(j.at("period"), last)
	residues, count := j.base("residues"), j.length("residues")
	XORQ(done, done)
	Label("residue")
	scores := rowOf(Mem{Base: residues, Index: done, Scale: 1}, column, rowBytes)
	INCQ(done)
	INCQ(column)
	CMPQ(column, last)
	CMOVQEQ(first, column)
	step(scores)
	CMPQ(done, count)
	JNE(LabelRef("residue"))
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
	eachDiagonalStep(j, GP64(), func(scores reg.Register) {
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
	eachDiagonalStep(j, done, func(scores reg.Register) {
		sums := j.base("sums")
		repeat("vector", j.at("vectors"), func() {
			sum := a.apply(VPADDSB, a.load(a.nth(sums, 0)), a.nth(scores, 0))
			VMOVUPS(sum, a.nth(sums, 0))
			VPMAXSB(sum, top, top)
			a.advance(sums, 1)
			a.advance(scores, 1)
		})
		a.jumpIfAnyGreater(VPCMPGTB, top, limit, "done")
	})
	Store(done, ReturnIndex(0))
	returnLow(a.across(VPMAXSB, top, 1), 1)
	end()
}
