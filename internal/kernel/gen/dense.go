package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Products of a frame and a dense matrix. In the Lanes layout the frame gives a vector per
// source state and the matrix a number per output; in the Row layout it is the other way round.

// weightSize is the size of one weight as the layout stores it.
func (s sweep) weightSize() int {
	if s.layout == row {
		return vector
	}
	return number
}

func (s sweep) weight(m Mem) vec {
	if s.layout == row {
		return s.mem(m)
	}
	return s.splat(m)
}

func (s sweep) weights() reg.Register {
	return word(address(s.args.Field("Matrix").Field("weights").Base()))
}

// eachSource walks one panel of the matrix. It emits first for source state 0 and rest for
// the others, each with the source and the place of the weight for output k.
func (s sweep) eachSource(frame, weights reg.Register, width int, first, rest func(x vec, weight func(k int) Mem)) {
	p := word(frame)
	visit := func(body func(vec, func(int) Mem)) {
		weight := func(k int) Mem { return at(weights).Offset(k * s.weightSize()) }
		if s.layout == row {
			body(s.splat(at(p).Offset(spare)), weight)
			advance(number, p)
		} else {
			body(s.load(at(p).Offset(spare)), weight)
			advance(vector, p)
		}
		advance(width*s.weightSize(), weights)
	}
	visit(first)
	repeatRest(word(s.matrix("states")), func() { visit(rest) })
}

// denseSum hands finish the output vectors, a panel at a time.
func (s sweep) denseSum(frame reg.Register, finish func(sums []vec)) {
	weights := s.weights()
	panels(word(s.matrix("vectors")), s.sumTile, func(width int) {
		sums := make([]vec, width)
		s.eachSource(frame, weights, width, func(x vec, weight func(int) Mem) {
			for k := range sums {
				sums[k] = s.mul(x, s.weight(weight(k)))
			}
		}, func(x vec, weight func(int) Mem) {
			for k, sum := range sums {
				if s.layout == row {
					addProduct(sum, x, s.mem(weight(k)))
				} else {
					s.addScalarProduct(sum, x, weight(k))
				}
			}
		})
		finish(sums)
	})
}

// denseMax stores each output's best score and the source that gives it; the lowest on a tie.
func (s sweep) denseMax(frame, out, pointers reg.Register) {
	weights := s.weights()
	panels(word(s.matrix("vectors")), s.maxTile, func(width int) {
		best, from, state := make([]vec, width), make([]vec, width), s.num(0)
		s.eachSource(frame, weights, width, func(x vec, weight func(int) Mem) {
			for k := range best {
				best[k], from[k] = s.add(x, s.weight(weight(k))), s.zeros()
			}
		}, func(x vec, weight func(int) Mem) {
			accumulate(state[:1], s.num(1)) // its parts share one register
			for k := range best {
				score := s.add(x, s.weight(weight(k)))
				s.replaceWhereGreater(from[k], state, score, best[k])
				raise(best[k], score)
			}
		})
		for k := range best {
			s.store(at(out).Offset(k*vector), best[k])
			s.storeInt32(at(pointers).Offset(k*vector/2), from[k])
		}
		advance(width*vector, out)
		advance(width*vector/2, pointers)
	})
}
