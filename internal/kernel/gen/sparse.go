package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// terms walks a sparse matrix, one output vector after another.
type terms struct {
	sweep
	first, end reg.Register // the terms of the present output
	offsets    reg.Register
}

func (s sweep) terms() terms {
	return terms{s, GP64(), zero(), word(address(s.args.Field("Matrix").Field("offsets").Base()))}
}

// next moves on to the output vector at the given offset in its frame.
func (t terms) next(offset reg.Register) {
	MOVQ(t.end, t.first)
	place := word(offset)
	SHRQ(U8(4), place) // 64 bytes of frame for 4 of index
	ADDQ(address(t.args.Field("Matrix").Field("ends").Base()), place)
	MOVLQSX(at(place), t.end)
}

// eachTerm gives body the two halves of each weight, and the source vector within any frame.
func (t terms) eachTerm(body func(first, second Mem, source func(frame reg.Register) Mem)) {
	k, weights, offset := word(t.first), GP64(), GP64()
	IMUL3Q(U32(2*t.weightSize()), k, weights)
	ADDQ(address(t.args.Field("Matrix").Field("weights").Base()), weights)
	top := newLabel("term")
	Label(top)
	MOVLQSX(Mem{Base: t.offsets, Index: k, Scale: 4}, offset)
	body(at(weights), at(weights).Offset(t.weightSize()), func(frame reg.Register) Mem {
		return Mem{Base: frame, Index: offset, Scale: number, Disp: spare}
	})
	advance(2*t.weightSize(), weights)
	INCQ(k)
	CMPQ(k, t.end)
	JLT(LabelRef(top))
}

func (t terms) largestExponent(exps reg.Register) vec {
	top := t.own(constant(math.Inf(-1)))
	t.eachTerm(func(_, exp Mem, source func(reg.Register) Mem) {
		raise(top, t.add(t.load(source(exps)), t.weight(exp)))
	})
	return top
}

// sum adds up the terms, relative to 2^top. It hands each to count, which may overwrite it.
func (t terms) sum(frame widePointer, top vec, count func(term vec)) vec {
	sum, base := t.zeros(), t.finite(top)
	t.eachTerm(func(mant, exp Mem, source func(reg.Register) Mem) {
		shift := t.sub(t.add(t.load(source(frame.exp)), t.weight(exp)), base)
		term := t.timesPower(t.mul(t.load(source(frame.mant)), t.weight(mant)), shift)
		accumulate(sum, term)
		if count != nil {
			count(term)
		}
	})
	return sum
}

func (s sweep) sparseMax(frame, out, pointers reg.Register) {
	t := s.terms()
	s.eachVector(func(offset reg.Register) {
		t.next(offset)
		best, from := s.own(constant(math.Inf(-1))), s.zeros()
		t.eachTerm(func(weight, state Mem, source func(reg.Register) Mem) {
			score := s.add(s.load(source(frame)), s.weight(weight))
			s.replaceWhereGreater(from, s.weight(state), score, best)
			raise(best, score)
		})
		s.store(indexed(out, offset), best)
		s.storeInt32(at(pointers), from)
		advance(vector/2, pointers)
	})
}
