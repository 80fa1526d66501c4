package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of simd.Flanks, and its size.
const (
	stateN = 4 * iota
	stateB
	stateE
	stateJ
	stateC
	_
	flanksSize
)

func (a isa) viterbi() {
	g, j := a.bestWords(), a.begin("viterbi", "wordJob", "(int, int32)")
	cells, nothing, begin, limit := j.base("cells"), a.fill(g.nothing), a.register(), a.register()
	VPBROADCASTW(j.at("begin"), begin)
	VPBROADCASTW(j.at("limit"), limit)
	top, idle := a.load(nothing), g.times(begin, a.nth(j.base("idle"), 0))
	done := eachRow(j, func(index reg.Register) {
		g.row(j, rowStep{cells, cells, a.emissionsOf(j, index), begin, top, nothing, idle})
		a.compareAny(VPCMPGTW, top, limit)
		JNZ(LabelRef("done"))
	})
	Store(done, ReturnIndex(0))
	returnLow(a.across(VPMAXSW, top, 2), 1)
	end()
}

// stopIfLarge leaves the loop over rows when it is time to rescale.
func stopIfLarge(state Mem) {
	CMPL(state, U32(math.Float32bits(1<<32))) // positive floats are ordered as their bits are
	JHI(LabelRef("done"))
}

// step moves cells on to the next row, and returns where it was.
func step(j job, cells reg.Register) (previous reg.Register) {
	previous = copyOf(cells)
	stride := j.number("stride")
	LEAQ(Mem{Base: cells, Index: stride, Scale: 4}, cells)
	return previous
}

func (a isa) forward() {
	g, j := a.probabilities(), a.begin("forward", "floatJob", "int")
	restore := flushSubnormals()
	cells, flanks, zero := j.base("cells"), j.base("flanks"), a.fill(0)
	state := func(offset int) Mem { return Mem{Base: flanks, Disp: offset} }
	begin := a.splat(state(stateB))
	done := eachRow(j, func(index reg.Register) {
		ends := a.load(zero)
		g.row(j, rowStep{step(j, cells), cells, a.emissionsOf(j, index), begin, ends, zero, nil})
		e, loop := a.across(VADDPS, ends, 4), a.splat(j.at("loop"))
		n := g.times(loop, a.splat(state(stateN)))
		between := g.include(g.times(loop, a.splat(state(stateJ))), e, a.splat(j.at("again")))
		c := g.include(g.times(loop, a.splat(state(stateC))), e, a.splat(j.at("finish")))
		VMULPS(a.splat(j.at("move")), a.apply(VADDPS, n, between), begin)
		ADDQ(U8(flanksSize), flanks)
		storeFlanks(flanks, n, begin, e, between, c)
		stopIfLarge(state(stateE))
	})
	restore()
	Store(done, ReturnIndex(0))
	end()
}

func storeFlanks(flanks reg.Register, values ...vec) {
	for i, v := range values {
		VMOVSS(v.AsX(), Mem{Base: flanks, Disp: 4 * i})
	}
}

func (a isa) accuracy() {
	g, j := a.bestFloats(), a.begin("accuracy", "floatJob", "")
	cells, flanks, nothing := j.base("cells"), j.base("flanks"), a.fill(g.nothing)
	eachRow(j, func(reg.Register) {
		ends := a.load(nothing)
		g.row(j, rowStep{step(j, cells), cells, nil, a.splat(Mem{Base: flanks, Disp: stateB}), ends, nothing, nil})
		ADDQ(U8(flanksSize), flanks)
		VMOVSS(a.across(VMAXPS, ends, 4).AsX(), Mem{Base: flanks, Disp: stateE})
	})
	end()
}

func (a isa) scale() {
	j := a.begin("scale", "floatJob", "")
	restore := flushSubnormals()
	cells, factor := j.base("cells"), a.splat(j.at("factor"))
	repeat("stripe", j.at("stripes"), func() {
		for state := range states {
			VMOVUPS(a.apply(VMULPS, factor, a.nth(cells, state)), a.nth(cells, state))
		}
		a.advance(cells, states)
	})
	restore()
	end()
}
