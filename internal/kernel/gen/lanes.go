package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes: of an int32, and of one for each lane of a group.
const (
	integer  = 4
	integers = 8 * integer
)

func laneBooks() {
	function("rampAVX2", "func(cells, starts, from, to []int32, idle int32)", ramp)
	function("interleaveAVX2", "func(cells, runs, starts []int32)", func() { interleave(true) })
	function("deinterleaveAVX2", "func(cells, runs, starts []int32)", func() { interleave(false) })
	function("traceAVX2", "func(cells, pointers []int32, lanes, states int)", trace)
	function("prefetchAVX2", "func(records []float64, stride int, starts []int32, ahead, count int)", prefetch)
}

// eachGroup runs body with each group's offset among the lanes, and its first cell.
func eachGroup(lanes Mem, body func(group, cell reg.Register)) {
	group := zero()
	repeat(local(vectors(lanes)), func() {
		body(group, word(sliceParam("cells"), group))
		advance(integers, group)
	})
}

func endOfCells() Mem {
	return local(word(scaled(address(Param("cells").Len()), 2), sliceParam("cells")))
}

func minusOnes() reg.VecVirtual {
	r := YMM()
	VPCMPEQD(r, r, r)
	return r
}

func ramp() {
	lanes := address(Param("starts").Len())
	stepSize, end, minusOne, idle := scaled(lanes, 2), endOfCells(), minusOnes(), YMM()
	VMOVD(Load(Param("idle"), GP32()), idle.AsX())
	VPBROADCASTD(idle.AsX(), idle)
	eachGroup(lanes, func(group, cell reg.Register) {
		lane := func(name string) reg.VecVirtual {
			r := YMM()
			VMOVDQU(at(word(sliceParam(name), group)), r)
			return r
		}
		starts, from, to := lane("starts"), lane("from"), lane("to")
		step, early, active, value, top := YMM(), YMM(), YMM(), YMM(), newLabel("step")
		VPXOR(step, step, step)
		Label(top)
		VPCMPGTD(step, from, early)
		VPCMPGTD(step, to, active)
		VPANDN(active, early, active)
		VPADDD(step, starts, value)
		VPBLENDVB(active, value, idle, value)
		VMOVDQU(value, at(cell))
		VPSUBD(minusOne, step, step)
		ADDQ(stepSize, cell)
		CMPQ(cell, end)
		JCS(LabelRef(top))
	})
}

// transpose turns eight rows of eight integers into their columns.
func transpose(rows [8]reg.VecVirtual) [8]reg.VecVirtual {
	round := func(distance int, low, high func(b, a, dst Op)) {
		var next [8]reg.VecVirtual
		for i := range rows {
			if i&distance == 0 {
				// Interleaving rows i and i+distance gives two neighbouring results.
				to := i/(2*distance)*2*distance + 2*(i%distance)
				next[to], next[to+1] = YMM(), YMM()
				low(rows[i+distance], rows[i], next[to])
				high(rows[i+distance], rows[i], next[to+1])
			}
		}
		rows = next
	}
	of := func(op func(...Op)) func(b, a, dst Op) { return func(b, a, dst Op) { op(b, a, dst) } }
	halves := func(which uint8) func(b, a, dst Op) { return func(b, a, dst Op) { VPERM2I128(U8(which), b, a, dst) } }
	round(1, of(VPUNPCKLDQ), of(VPUNPCKHDQ))
	round(2, of(VPUNPCKLQDQ), of(VPUNPCKHQDQ))
	round(4, halves(0x20), halves(0x31))
	return [8]reg.VecVirtual{rows[0], rows[2], rows[4], rows[6], rows[1], rows[3], rows[5], rows[7]}
}

// interleave moves squares of eight steps by eight lanes into the cells, or out of them.
func interleave(intoCells bool) {
	const lookAhead = 256 // bytes; paths are written from the end
	lanes := address(Param("starts").Len())
	stepSize, end, minusOne := scaled(lanes, 2), endOfCells(), minusOnes()
	eachGroup(lanes, func(group, cell reg.Register) {
		runs, starts := word(sliceParam("runs")), word(sliceParam("starts"), group)
		var places [8]Mem
		for l := range places {
			start := GP64()
			MOVLQSX(at(starts).Offset(l*integer), start)
			places[l] = Mem{Base: runs, Index: start, Scale: integer}
		}
		top := newLabel("square")
		Label(top)
		var square [8]reg.VecVirtual
		for i := range square {
			if square[i] = YMM(); intoCells {
				VMOVDQU(places[i], square[i])
				PREFETCHT0(places[i].Offset(lookAhead))
				VPSUBD(minusOne, square[i], square[i])
			} else {
				VMOVDQU(at(cell), square[i])
				ADDQ(stepSize, cell)
			}
		}
		for i, r := range transpose(square) {
			if intoCells {
				VMOVDQU(r, at(cell))
				ADDQ(stepSize, cell)
			} else {
				VMOVDQU(r, places[i])
				PREFETCHT0(places[i].Offset(-2 * lookAhead))
			}
		}
		advance(integers, runs)
		CMPQ(cell, end)
		JCS(LabelRef(top))
	})
}

// trace keeps a group's states in registers, since each load waits for the one before.
func trace() {
	lanes, states := address(Param("lanes")), address(Param("states"))
	stepSize, frameSize := scaled(lanes, 2), word(states)
	IMULQ(stepSize, frameSize)
	lastStep := scaled(address(Param("cells").Len()), 2)
	SUBQ(stepSize, lastStep)
	lastStepAt := local(lastStep)
	eachGroup(lanes, func(group, cell reg.Register) {
		pointers := word(group, lastStepAt)
		IMULQ(states, pointers)
		ADDQ(sliceParam("pointers"), pointers)
		first := local(cell)
		ADDQ(lastStepAt, cell)
		var now [8]reg.GPVirtual
		for l := range now {
			now[l] = GP64()
			MOVL(at(cell).Offset(l*integer), now[l].As32())
		}
		top := newLabel("step")
		Label(top)
		SUBQ(stepSize, cell)
		SUBQ(frameSize, pointers)
		for l, state := range now {
			SHLQ(U8(5), state)
			MOVL(indexed(pointers, state).Offset(l*integer), state.As32())
			MOVL(state.As32(), at(cell).Offset(l*integer))
		}
		CMPQ(cell, first)
		JHI(LabelRef(top))
	})
}

func prefetch() {
	const cacheLine = 64
	size, starts := bytes(address(Param("stride"))), word(sliceParam("starts"))
	length := word(address(Param("count")))
	IMULQ(size, length)
	repeat(word(address(Param("starts").Len())), func() {
		p, top := GP64(), newLabel("line")
		MOVLQSX(at(starts), p)
		ADDQ(address(Param("ahead")), p)
		IMULQ(size, p)
		ADDQ(sliceParam("records"), p)
		end := word(p, length)
		Label(top)
		PREFETCHT1(at(p))
		advance(cacheLine, p)
		CMPQ(p, end)
		JCS(LabelRef(top))
		advance(integer, starts)
	})
}
