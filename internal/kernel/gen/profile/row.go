package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The vectors of a stripe of cells, and of a stripe of links, as in package simd.
const (
	match = iota
	insert
	deletion
	states
)

const (
	entry = iota
	mm
	im
	dm
	ii
	md
	dd
	exit
	sinceLaneStart
	untilLaneEnd
	links
)

// algebra says how paths are extended and joined.
type algebra struct {
	isa
	join, extend instruction
	size         int    // bytes in a number
	nothing      uint32 // the bits of an impossible path
	sums         bool   // probabilities are added, where otherwise the best score is kept
}

func (a isa) probabilities() algebra { return algebra{a, VADDPS, VMULPS, 4, 0, true} }
func (a isa) bestFloats() algebra    { return algebra{a, VMAXPS, VADDPS, 4, 0xff800000, false} }
func (a isa) bestWords() algebra     { return algebra{a, VPMAXSW, VPADDSW, 2, 0x80008000, false} }

func (g algebra) times(x vec, y Op) vec { return g.apply(g.extend, x, y) }

// include joins x times y into total.
func (g algebra) include(total, x vec, y Op) vec {
	if g.sums {
		VFMADD231PS(y, x, total)
	} else {
		g.join(g.times(x, y), total, total)
	}
	return total
}

// carry takes the delete paths that leave each lane, and returns those that enter each lane,
// from however far away. It doubles the distance at each step.
// Given idle, it stops after one lane if no path is above that.
func (g algebra) carry(leaving vec, spans reg.Register, move func(vec, int) vec, idle vec) vec {
	c := move(leaving, g.size)
	if idle != nil {
		g.compareAny(VPCMPGTW, c, idle)
		JZ(LabelRef("carried"))
		defer Label("carried")
	}
	for step := 0; g.size<<step < g.width; step++ {
		g.include(c, move(c, g.size<<step), g.nth(spans, step))
	}
	return c
}

// rowStep describes one row of a forward recursion.
type rowStep struct {
	previous, current reg.Register // may be the same memory
	emissions         reg.Register // nil if the current row holds them, for matches and for inserts
	begin, end        vec          // end is joined with the paths that stop in this row
	nothing, idle     vec          // see carry for idle
}

func (g algebra) row(j job, r rowStep) {
	previous, current, link := copyOf(r.previous), copyOf(r.current), j.base("links")
	intoNext := func(cells, link reg.Register) (m, i, next vec) {
		m, i = g.load(g.nth(cells, match)), g.load(g.nth(cells, insert))
		next = g.include(g.times(m, g.nth(link, mm)), i, g.nth(link, im))
		return m, i, g.include(next, g.load(g.nth(cells, deletion)), g.nth(link, dm))
	}
	lastCells, lastLink := g.lastStripe(j, previous, states), g.lastStripe(j, link, links)
	_, _, wrapped := intoNext(lastCells, lastLink)
	arriving, d := g.up(wrapped, g.size), g.load(r.nothing)

	repeat("stripe", j.at("stripes"), func() {
		emission := g.nth(current, match)
		if r.emissions != nil {
			emission = g.nth(r.emissions, 0)
		}
		m := g.times(g.include(arriving, r.begin, g.nth(link, entry)), emission)
		oldM, oldI, next := intoNext(previous, link)
		i := g.include(oldM, oldI, g.nth(link, ii))
		if r.emissions == nil {
			i = g.times(i, g.nth(current, insert))
		} else {
			g.advance(r.emissions, 1)
		}
		VMOVUPS(m, g.nth(current, match))
		VMOVUPS(i, g.nth(current, insert))
		VMOVUPS(d, g.nth(current, deletion))
		VMOVAPS(g.include(g.times(m, g.nth(link, md)), d, g.nth(link, dd)), d)
		VMOVAPS(next, arriving)
		if g.sums {
			g.include(r.end, m, g.nth(link, exit))
		} else {
			g.join(m, r.end, r.end)
		}
		g.advance(previous, states)
		g.advance(current, states)
		g.advance(link, links)
	})

	entering := g.carry(d, j.base("spansUp"), g.up, r.idle)
	current, link = copyOf(r.current), j.base("links")
	repeat("deletions", j.at("stripes"), func() {
		cell := g.nth(current, deletion)
		VMOVUPS(g.include(g.load(cell), entering, g.nth(link, sinceLaneStart)), cell)
		g.advance(current, states)
		g.advance(link, links)
	})
}

// stripeBytes is the size of a table with so many vectors in each stripe.
func (a isa) stripeBytes(j job, vectors int) reg.Register {
	size := GP64()
	IMUL3Q(U32(vectors*a.width), j.at("stripes"), size)
	return size
}

func (a isa) lastStripe(j job, first reg.Register, vectors int) reg.Register {
	last := a.stripeBytes(j, vectors)
	LEAQ(Mem{Base: first, Index: last, Scale: 1, Disp: -vectors * a.width}, last)
	return last
}

// emissionsOf points to the emissions of the residue at an index.
func (a isa) emissionsOf(j job, index reg.Register) reg.Register {
	return rowOf(Mem{Base: j.base("residues"), Index: index, Scale: 1}, j.base("emissions"), a.stripeBytes(j, 1))
}

// eachRow emits the loop over residues. The body may leave it by jumping to "done".
func eachRow(j job, body func(index reg.Register)) (done reg.Register) {
	done = GP64()
	XORQ(done, done)
	Label("row")
	index := copyOf(done)
	INCQ(done)
	body(index)
	CMPQ(done, address(j.Field("residues").Len()))
	JNE(LabelRef("row"))
	Label("done")
	return done
}
