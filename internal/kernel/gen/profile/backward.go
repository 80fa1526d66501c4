package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a isa) backward() {
	g, j := a.probabilities(), a.begin("backward", "floatJob", "int")
	restore := flushSubnormals()
	flanks := j.length("residues")
	IMUL3Q(U32(flanksSize), flanks, flanks)
	ADDQ(j.base("flanks"), flanks)
	state := func(offset int) Mem { return Mem{Base: flanks, Disp: offset} }
	done := eachRow(j, func(taken reg.Register) {
		index := j.length("residues")
		SUBQ(taken, index)
		DECQ(index)
		begins, leaving := g.backwardWithinLanes(j, a.emissionsOf(j, index))
		entering := g.carry(leaving, j.base("spansDown"), a.down, nil)

		b, loop := a.across(VADDPS, begins, 4), a.splat(j.at("loop"))
		moved := g.times(b, a.splat(j.at("move")))
		n := g.include(a.load(moved), loop, a.splat(state(stateN)))
		between := g.include(moved, loop, a.splat(state(stateJ)))
		c := g.times(loop, a.splat(state(stateC)))
		e := g.include(g.times(c, a.splat(j.at("finish"))), between, a.splat(j.at("again")))
		SUBQ(U8(flanksSize), flanks)
		storeFlanks(flanks, n, b, e, between, c)

		CMPQ(j.at("stride"), U8(0))
		JNE(LabelRef("decode"))
		g.completeMatches(j, "complete", e, entering, func(reg.Register, vec) {})
		JMP(LabelRef("completed"))
		Label("decode")
		g.completeMatches(j, "completeAndDecode", e, entering, g.decoder(j, index))
		Label("completed")
		stopIfLarge(state(stateB))
	})
	restore()
	Store(done, ReturnIndex(0))
	end()
}

// backwardWithinLanes steps back by a row, but for the paths that end in it or delete across lanes.
func (g algebra) backwardWithinLanes(j job, emissions reg.Register) (begins, d vec) {
	cells := j.base("cells")
	next := g.down(g.times(g.load(g.nth(cells, match)), g.nth(emissions, 0)), 4)
	cells, emissions = g.lastStripe(j, cells, states), g.lastStripe(j, emissions, 1)
	link := g.lastStripe(j, j.base("links"), links)
	begins = g.fill(0)
	d = g.load(begins)
	repeat("stripe", j.at("stripes"), func() {
		emitted := g.times(g.load(g.nth(cells, match)), g.nth(emissions, 0))
		i := g.load(g.nth(cells, insert))
		VMOVUPS(g.include(g.times(next, g.nth(link, im)), i, g.nth(link, ii)), g.nth(cells, insert))
		VMOVUPS(g.include(g.include(i, next, g.nth(link, mm)), d, g.nth(link, md)), g.nth(cells, match))
		VMOVAPS(g.include(g.times(next, g.nth(link, dm)), d, g.nth(link, dd)), d)
		g.include(begins, emitted, g.nth(link, entry))
		VMOVAPS(emitted, next)
		g.advance(cells, -states)
		g.advance(emissions, -1)
		g.advance(link, -links)
	})
	return begins, d
}

// completeMatches adds the paths that backwardWithinLanes left out.
func (g algebra) completeMatches(j job, label string, e, entering vec, then func(cells reg.Register, m vec)) {
	cells, link := j.base("cells"), j.base("links")
	repeat(label, j.at("stripes"), func() {
		m := g.include(g.include(g.load(g.nth(cells, match)), e, g.nth(link, exit)), entering, g.nth(link, untilLaneEnd))
		VMOVUPS(m, g.nth(cells, match))
		then(cells, m)
		g.advance(cells, states)
		g.advance(link, links)
	})
}

// decoder returns what turns a stripe of a Forward row into posterior probabilities.
func (g algebra) decoder(j job, index reg.Register) func(cells reg.Register, m vec) {
	forward, usage, factor := copyOf(index), j.base("usage"), g.splat(j.at("factor"))
	IMULQ(j.at("stride"), forward)
	LEAQ(Mem{Base: j.base("forward"), Index: forward, Scale: 4}, forward)
	return func(cells reg.Register, m vec) {
		posterior := g.times(g.times(factor, g.nth(forward, match)), m)
		VMOVUPS(posterior, g.nth(forward, match))
		VMOVUPS(g.apply(VADDPS, posterior, g.nth(usage, 0)), g.nth(usage, 0))
		VMOVUPS(g.times(g.times(factor, g.nth(forward, insert)), g.nth(cells, insert)), g.nth(forward, insert))
		g.advance(forward, states)
		g.advance(usage, 1)
	}
}
