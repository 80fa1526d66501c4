package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// layout is kernel.Layout.
type layout string

const (
	lanes layout = "Lanes"
	row   layout = "Row"
)

// sweep is the state of a recursion at one step of one group.
type sweep struct {
	isa
	layout layout
	args   gotypes.Component
	// If not 0, the loops are unrolled for so many states, or so many terms per vector.
	states, band int
	short        bool  // a frame is at most two vectors
	held         []vec // the weights, if they are few enough to stay in registers
	// Where the group is, in bytes: in Total, in Carry, in the frames, in Scores, and in Pointers.
	lane, carry, frame, cell, pointers Op
	emitted                            Op  // the same as frame, unless there are keys
	resting                            Mem // not 0 once a Tame sweep has made its first step
	// Sizes in bytes.
	groupSize, frameStride, vectorStride Mem
}

// recursion is one kind of sweep.
type recursion struct {
	name            string
	step            func(sweep)
	reversed, dense bool
}

// mostUnrolled is the number of states, or terms, up to which loops cost more than their arithmetic.
const mostUnrolled = 4

func (a isa) sweeps(l layout) {
	for _, r := range []recursion{
		{name: "forward", step: sweep.forward, dense: true},
		{name: "backward", step: sweep.backward, dense: true, reversed: true},
		{name: "viterbi", step: func(s sweep) { s.viterbi(s.denseMax) }, dense: true},
		{name: "forwardWide", step: sweep.forwardWide},
		{name: "backwardWide", step: sweep.backwardWide, reversed: true},
		{name: "viterbiSparse", step: func(s sweep) { s.viterbi(s.sparseMax) }},
	} {
		function(r.name+string(l)+a.name, "func(s *Sweep)", func() {
			flushing(func() { sweep{isa: a, layout: l, args: Dereference(Param("s"))}.bySize(r) })
		})
	}
}

func (s sweep) bySize(r recursion) {
	s.groupSize = local(scaled(s.matrix("vectors"), 6))
	s.frameStride, s.vectorStride = local(bytes(s.field("FrameStride"))), local(bytes(s.field("VectorStride")))
	done := newLabel("done")
	if !r.dense && s.layout == row && s.isa == avx512 {
		short, longer := s, newLabel("longer")
		short.short = true
		CMPQ(s.matrix("vectors"), U8(2))
		JGT(LabelRef(longer))
		short.unrolled(r, done)
		JMP(LabelRef(done))
		Label(longer)
	}
	s.unrolled(r, done)
	Label(done)
}

// unrolled emits a version for each small size, which ends at done, and then one for any size.
func (s sweep) unrolled(r recursion, done string) {
	for size := 2; size <= mostUnrolled; size++ {
		unrolled, larger := s, newLabel("larger")
		if r.dense {
			unrolled.states = size
			CMPQ(s.matrix("states"), U8(size))
		} else {
			unrolled.band = size
			CMPQ(s.matrix("band"), U8(size))
		}
		JNE(LabelRef(larger))
		unrolled.held = unrolled.holdWeights()
		unrolled.run(r)
		JMP(LabelRef(done))
		Label(larger)
	}
	s.run(r)
}

// run emits the loops over steps and groups. The groups are the inner loop, so that the
// processor overlaps their chains of dependent operations.
func (s sweep) run(r recursion) {
	counter := func() Op {
		if r.dense { // the sparse loops need all registers
			return zero()
		}
		return local(zero())
	}
	s.lane, s.carry, s.frame, s.cell, s.pointers = counter(), counter(), counter(), counter(), local(zero())
	cellStride := local(bytes(s.field("CellStride")))
	rowSize := word(cellStride)
	IMULQ(s.field("Groups"), rowSize)

	stepFrame, stepCell := AllocLocal(8), AllocLocal(8)
	frameMove, cellMove := local(s.frameStride), local(rowSize)
	for _, walk := range [][2]Mem{{stepFrame, frameMove}, {stepCell, cellMove}} {
		first := zero()
		if r.reversed {
			LEAQ(at(word(s.field("Steps"))).Offset(-1), first)
			IMULQ(walk[1], first)
			NEGQ(walk[1])
		}
		MOVQ(first, walk[0])
	}

	followKeys := s.keys(r)
	s.resting = local(zero())
	lanesEnd := local(scaled(s.field("Groups"), 6))
	repeat(local(s.field("Steps")), func() {
		MOVQ(word(stepFrame), s.frame)
		MOVQ(word(stepCell), s.cell)
		followKeys()
		MOVQ(I32(0), s.lane)
		MOVQ(I32(0), s.carry)
		group := newLabel("group")
		Label(group)
		r.step(s)
		size := word(s.groupSize)
		ADDQ(size, s.carry)
		ADDQ(size, s.frame)
		ADDQ(word(cellStride), s.cell)
		advance(vector, s.lane)
		CMPQ(s.lane, word(lanesEnd))
		JLT(LabelRef(group))
		ADDQ(word(frameMove), stepFrame)
		ADDQ(word(cellMove), stepCell)
		tame := GP64()
		MOVBQZX(s.field("Tame"), tame)
		MOVQ(tame, s.resting)
	})
}

// keys returns what emits the start of a step: if there are keys, it finds the step's record.
func (s *sweep) keys(r recursion) func() {
	if s.emitted = s.frame; s.layout != row || r.reversed && r.dense {
		return func() {}
	}
	next, record, move := word(address(s.args.Field("Keys").Base())), s.cell, integer
	if r.reversed {
		s.emitted = AllocLocal(8)
		record, move = s.emitted, -integer
		LEAQ(Mem{Base: next, Index: word(s.field("Steps")), Scale: integer, Disp: -integer}, next)
	}
	key, stride := local(next), local(bytes(s.field("KeyStride")))
	return func() {
		if r.reversed {
			MOVQ(word(s.frame), s.emitted)
		}
		s.branchOnKeys(func() {
			offset := GP64()
			MOVLQSX(at(word(key)), offset)
			INCQ(offset)
			IMULQ(stride, offset)
			MOVQ(offset, record)
			advance(move, key)
		}, func() {})
	}
}

func (s sweep) branchOnKeys(with, without func()) {
	if s.layout != row {
		without()
		return
	}
	none, done := newLabel("unkeyed"), newLabel("done")
	CMPQ(address(s.args.Field("Keys").Len()), U8(0))
	JEQ(LabelRef(none))
	with()
	JMP(LabelRef(done))
	Label(none)
	without()
	Label(done)
}

// unrolledVectors is the number of vectors in a group, or 0 if it is not known until run time.
func (s sweep) unrolledVectors() int {
	if s.layout == row {
		return min(s.states, 1)
	}
	return s.states
}

func (s sweep) field(name string) Mem  { return address(s.args.Field(name)) }
func (s sweep) matrix(name string) Mem { return address(s.args.Field("Matrix").Field(name)) }

// slice points into a slice argument.
func (s sweep) slice(name string, offsets ...Op) reg.Register {
	return word(address(s.args.Field(name).Base()), offsets...)
}

// mant and exp point into the halves of a Wide argument.
func (s sweep) mant(name string, offsets ...Op) reg.Register {
	return word(address(s.args.Field(name).Field("Mant").Base()), offsets...)
}

func (s sweep) exp(name string, offsets ...Op) reg.Register {
	return word(address(s.args.Field(name).Field("Exp").Base()), offsets...)
}

// spare is the vector that Alpha and Onward begin with.
const spare = vector

// place locates one vector in a frame, given where its group begins.
type place struct {
	offset reg.Register // nil when unrolled
	fixed  int
}

func (p place) in(group reg.Register) Mem {
	if p.offset == nil {
		return at(group).Offset(p.fixed)
	}
	return indexed(group, p.offset)
}

// eachVector loops over the group's vectors, and moves the strided pointers along.
func (s sweep) eachVector(body func(v place), strided ...reg.Register) {
	visit := func(v place) {
		body(v)
		for _, p := range strided {
			ADDQ(s.vectorStride, p)
		}
	}
	for v := range s.unrolledVectors() {
		visit(place{fixed: v * vector})
	}
	if s.states == 0 {
		offset, top := zero(), newLabel("vector")
		Label(top)
		visit(place{offset: offset})
		advance(vector, offset)
		CMPQ(offset, s.groupSize)
		JLT(LabelRef(top))
	}
}

// overStates makes a maximum taken vector by vector the maximum over all states.
func (s sweep) overStates(top vec) vec {
	if s.layout == row {
		return s.across(VMAXPD, top)
	}
	return top
}

func (s sweep) addToTotal(x vec) {
	total := at(s.slice("Total", s.lane))
	s.store(total, s.add(x, s.mem(total)))
}

// forward scales each step by the peak of the one before, which keeps finding the peak off
// the path from one prediction to the next.
func (s sweep) forward() {
	const lowestPeak = 0x1p-500
	peakAt := at(s.slice("Peak", s.lane))
	last := s.load(peakAt)
	scale := s.inversePower(last)
	s.addToTotal(s.exponent(last))

	peak := s.own(constant(lowestPeak))
	carry, scores := s.mant("Carry", s.carry), s.mant("Scores", s.cell)
	alpha, emitted := s.mant("Alpha", s.frame), s.mant("Emitted", s.frame)
	from := source{frame: alpha}
	s.eachVector(func(v place) {
		e := s.mul(scale, s.mem(at(scores)))
		s.store(v.in(emitted), e)
		a := s.mul(e, s.mem(v.in(carry)))
		s.store(v.in(alpha).Offset(spare), a)
		raise(peak, a)
		from.values = append(from.values, a)
	}, scores)
	s.store(peakAt, s.overStates(peak))

	lowAt := at(s.slice("Low", s.lane))
	s.denseSum(from, func(sums []vec) {
		low := s.load(lowAt)
		for k, sum := range sums {
			s.store(at(carry).Offset(k*vector), sum)
			into(low, VMINPD, low, sum)
		}
		s.store(lowAt, low)
		advance(len(sums)*vector, carry)
	})
}

func (s sweep) backward() {
	alpha, emitted, onward := s.mant("Alpha", s.frame), s.mant("Emitted", s.frame), s.mant("Onward", s.frame)
	posterior := s.slice("Posterior", s.cell)
	s.denseSum(source{frame: word(onward, s.frameStride)}, func(betas []vec) {
		one := s.num(1)
		for k, beta := range betas {
			s.store(at(onward).Offset(spare+k*vector), s.mul(beta, s.mem(at(emitted).Offset(k*vector))))
			s.store(at(posterior), s.min(s.mul(beta, s.mem(at(alpha).Offset(spare+k*vector))), one))
			ADDQ(s.vectorStride, posterior)
		}
		advance(len(betas)*vector, alpha, emitted, onward)
	})
}

// rescale takes the largest exponent of Carry × Scores out of the step, and returns it.
func (s sweep) rescale() vec {
	result, skip := s.zeros(), newLabel("tame")
	CMPQ(s.resting, U8(0))
	JNE(LabelRef(skip))
	top := s.own(constant(math.Inf(-1)))
	carry, scores := s.exp("Carry", s.carry), s.exp("Scores", s.cell)
	s.eachVector(func(v place) {
		raise(top, s.add(s.load(at(scores)), s.mem(v.in(carry))))
	}, scores)
	top = s.overStates(top)
	s.addToTotal(top)
	s.move(result, s.finite(top))
	Label(skip)
	return result
}

// wide is eight wide numbers.
type wide struct{ mant, exp vec }

// widePointer points at the same place in both halves of a Wide argument.
type widePointer struct{ mant, exp reg.Register }

func (s sweep) wide(name string, offsets ...Op) widePointer {
	return widePointer{s.mant(name, offsets...), s.exp(name, offsets...)}
}

func (s sweep) wideAt(p widePointer, offset reg.Register, more int) wide {
	return wide{s.mem(indexed(p.mant, offset).Offset(more)), s.mem(indexed(p.exp, offset).Offset(more))}
}

func (s sweep) moveWide(dst, src wide) {
	s.move(dst.mant, src.mant)
	s.move(dst.exp, src.exp)
}

func (s sweep) wideProduct(x, y wide) wide {
	product := s.mul(x.mant, y.mant)
	return wide{s.mantissa(product), s.add(s.add(x.exp, y.exp), s.exponent(product))}
}

func (s sweep) forwardWide() {
	carry, alpha := s.wide("Carry", s.carry), s.wide("Alpha", s.frame)
	weigh := func(emit func(v place, score wide) wide) {
		scores := s.wide("Scores", s.cell)
		s.eachVector(func(v place) {
			e := emit(v, wide{s.load(at(scores.mant)), s.load(at(scores.exp))})
			s.moveWide(s.wideAt(alpha, v.offset, spare), s.wideProduct(e, s.wideAt(carry, v.offset, 0)))
		}, scores.mant, scores.exp)
	}
	s.branchOnKeys(func() {
		weigh(func(_ place, score wide) wide { return score })
	}, func() {
		top, emitted := s.rescale(), s.wide("Emitted", s.frame)
		weigh(func(v place, score wide) wide {
			e := wide{score.mant, s.sub(score.exp, top)}
			s.moveWide(s.wideAt(emitted, v.offset, 0), e)
			return e
		})
	})

	t := s.terms()
	s.eachVector(func(v place) {
		t.next(v.offset)
		exp := t.largestExponent(alpha.exp)
		s.moveWide(s.wideAt(carry, v.offset, 0), wide{t.sum(alpha, exp, nil), exp})
	})
}

func (s sweep) backwardWide() {
	counting, done := newLabel("counting"), newLabel("done")
	CMPQ(address(s.args.Field("Counts").Len()), U8(0))
	JNE(LabelRef(counting))
	s.backwardWideStep(false)
	JMP(LabelRef(done))
	Label(counting)
	s.backwardWideStep(true)
	Label(done)
}

func (s sweep) backwardWideStep(counting bool) {
	later, posterior := s.wide("Onward", s.frame, s.frameStride), s.slice("Posterior", s.cell)
	t := s.terms()
	s.eachVector(func(v place) {
		// Registers run short, so the other frames are located as they are needed.
		frames := func(name string, more int) wide {
			return s.wideAt(s.wide(name), word(v.offset, s.frame), more)
		}
		t.next(v.offset)
		exp := t.largestExponent(later.exp)
		alpha := frames("Alpha", spare)
		share := s.timesPower(s.move(s.fresh(), alpha.mant), s.add(exp, alpha.exp))
		var count func(term vec)
		if counting {
			counts := word(address(s.args.Field("Counts").Base()), t.firstCount())
			count = func(term vec) {
				into(term, VFMADD213PD, share, s.mem(at(counts)))
				s.store(at(counts), term)
				advance(vector, counts)
			}
		}
		beta := wide{t.sum(later, exp, count), exp}
		s.store(at(posterior), s.min(s.mul(share, beta.mant), s.num(1)))
		onward := s.wideProduct(beta, s.wideAt(s.wide("Emitted"), word(v.offset, s.emitted), 0))
		s.moveWide(frames("Onward", spare), onward)
	}, posterior)
}

// viterbi takes the step's top out of the scores before it adds them, so that an outlier
// that is huge under every state does not round the predictions away.
func (s sweep) viterbi(product func(from source, best, pointers reg.Register)) {
	top := s.rescale()
	carry, scores, from := s.exp("Carry", s.carry), s.exp("Scores", s.cell), source{frame: s.exp("Alpha", s.frame)}
	s.eachVector(func(v place) {
		a := s.add(s.sub(s.load(at(scores)), top), s.mem(v.in(carry)))
		s.store(v.in(from.frame).Offset(spare), a)
		from.values = append(from.values, a)
	}, scores)
	product(from, carry, s.slice("Pointers", s.pointers))
	ADDQ(scaled(s.matrix("vectors"), 5), s.pointers)
}
