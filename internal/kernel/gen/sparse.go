package main

import (
	"math"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// terms walks a sparse matrix, one output vector after another.
type terms struct {
	sweep
	first, end reg.Register // the terms of the present output
	offsets    reg.Register
	exponents  []vec // of a band's terms, as largestExponent found them
}

func (s sweep) terms() *terms {
	return &terms{sweep: s, first: GP64(), end: zero(), offsets: word(address(s.args.Field("Matrix").Field("offsets").Base()))}
}

// next moves on to the output vector at the given offset in its frame.
func (t *terms) next(offset reg.Register) {
	MOVQ(t.end, t.first)
	if t.band > 0 {
		advance(t.band, t.end)
		return
	}
	place := word(offset)
	SHRQ(U8(4), place) // 64 bytes of frame for 4 of index
	ADDQ(address(t.args.Field("Matrix").Field("ends").Base()), place)
	MOVLQSX(at(place), t.end)
}

// firstCount is the offset of the present output's vectors in Counts.
func (t *terms) firstCount() reg.Register { return scaled(t.first, 6) }

// term is the two halves of a weight, and where its source vector is within any frame.
type term struct {
	index         int // within a band
	first, second weight
	offset        reg.Register
}

// source reads a term's vector from a frame. In the Row layout it straddles two vectors that have
// just been stored, and such a load waits until they reach the cache. A short frame has no other
// work to do meanwhile, so it is read whole and shuffled.
func (t *terms) source(m term, frame reg.Register) vec {
	if !t.short {
		return t.load(Mem{Base: frame, Index: m.offset, Scale: number, Disp: spare})
	}
	places := t.fresh()
	VPBROADCASTQ(m.offset, places[0])
	VPADDQ(laneNumbers(), places[0], places[0])
	VPERMI2PD(at(frame).Offset(spare+vector), t.load(at(frame).Offset(spare))[0], places[0])
	return places
}

var laneNumbers = sync.OnceValue(func() Mem {
	table := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range vector / number {
		DATA(lane*number, U64(lane))
	}
	return table
})

func (t *terms) eachTerm(body func(term)) {
	k, weights, size := word(t.first), GP64(), t.weightSize()
	IMUL3Q(U32(2*size), k, weights)
	ADDQ(address(t.args.Field("Matrix").Field("weights").Base()), weights)
	visit := func(i int) {
		offset := GP64()
		MOVLQSX(Mem{Base: t.offsets, Index: k, Scale: integer, Disp: i * integer}, offset)
		body(term{i, weight{Mem: at(weights).Offset(2 * i * size)}, weight{Mem: at(weights).Offset((2*i + 1) * size)}, offset})
	}
	for i := range t.band {
		visit(i)
	}
	if t.band == 0 {
		top := newLabel("term")
		Label(top)
		visit(0)
		advance(2*size, weights)
		INCQ(k)
		CMPQ(k, t.end)
		JLT(LabelRef(top))
	}
}

func (t *terms) termExponent(m term, frame reg.Register) vec {
	if m.index < len(t.exponents) {
		return t.exponents[m.index]
	}
	return t.plusWeight(t.source(m, frame), m.second)
}

// accumulator saves a band one operation on its critical path, by starting from its first term.
func (t *terms) accumulator(neutral func() vec, combine func(total, x vec)) (add func(x vec), total func() vec) {
	var sum vec
	if t.band == 0 {
		sum = neutral()
	}
	return func(x vec) {
		if sum == nil {
			sum = t.move(t.fresh(), x)
		} else {
			combine(sum, x)
		}
	}, func() vec { return sum }
}

func (t *terms) largestExponent(frame reg.Register) vec {
	consider, top := t.accumulator(func() vec { return t.own(constant(math.Inf(-1))) }, raise)
	t.eachTerm(func(m term) {
		exp := t.termExponent(m, frame)
		if consider(exp); t.band > 0 && t.isa == avx512 {
			t.exponents = append(t.exponents, exp)
		}
	})
	return top()
}

// sum adds up the terms, relative to 2^top. It hands each to count, which may overwrite it.
func (t *terms) sum(frame widePointer, top vec, count func(product vec)) vec {
	add, sum := t.accumulator(t.zeros, accumulate)
	base := t.finite(top)
	t.eachTerm(func(m term) {
		shift := t.sub(t.termExponent(m, frame.exp), base)
		product := t.timesPower(t.mul(t.source(m, frame.mant), t.operand(m.first)), shift)
		add(product)
		if count != nil {
			count(product)
		}
	})
	return sum()
}

func (s sweep) sparseMax(from source, out, pointers reg.Register) {
	t := s.terms()
	s.eachVector(func(v place) {
		t.next(v.offset)
		best, origin := s.own(constant(math.Inf(-1))), s.zeros()
		t.eachTerm(func(m term) {
			s.keepBetter(best, origin, s.plusWeight(t.source(m, from.frame), m.first), s.operand(m.second))
		})
		s.store(v.in(out), best)
		s.storeInt32(at(pointers), origin)
		advance(vector/2, pointers)
	})
}
