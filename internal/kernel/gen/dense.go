package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Products of a frame and a dense matrix. In the Lanes layout the frame gives a vector per
// source state and the matrix a number per output; in the Row layout it is the other way round.

// source is the frame to multiply. Its vectors may still be in registers.
type source struct {
	frame  reg.Register
	values []vec
}

// weight is one weight as the layout stores it, in memory unless it is held.
type weight struct {
	Mem
	held vec
}

func (s sweep) weightSize() int {
	if s.layout == row {
		return vector
	}
	return number
}

// operand readies a weight to be an operation's last input.
func (s sweep) operand(w weight) vec {
	switch {
	case w.held != nil:
		return w.held
	case s.layout == row:
		return s.mem(w.Mem)
	}
	return s.splat(w.Mem)
}

// embeds tells whether an operation can broadcast the weight itself.
func (s sweep) embeds(w weight) bool { return s.layout == lanes && w.held == nil }

func (s sweep) plusWeight(x vec, w weight) vec {
	if s.embeds(w) {
		return s.plusScalar(x, w.Mem)
	}
	return s.add(x, s.operand(w))
}

func (s sweep) weights() reg.Register {
	return word(address(s.args.Field("Matrix").Field("weights").Base()))
}

// holdWeights loads a small matrix once, where there are registers enough.
func (s sweep) holdWeights() (held []vec) {
	if s.isa != avx512 || s.layout != lanes || s.states == 0 {
		return nil
	}
	weights := s.weights()
	for i := range s.states * s.states {
		held = append(held, s.splat(at(weights).Offset(i*number)))
	}
	return held
}

// eachSource walks one panel of the matrix. It emits first for source state 0 and rest for
// the others, each with the source and its weight for every output.
func (s sweep) eachSource(from source, weights reg.Register, width int, first, rest func(x vec, ws []weight)) {
	p := word(from.frame)
	visit := func(state int, body func(vec, []weight)) {
		ws := make([]weight, width)
		for k := range ws {
			if ws[k].Mem = at(weights).Offset(k * s.weightSize()); s.held != nil {
				ws[k].held = s.held[state*width+k]
			}
		}
		switch {
		case s.held != nil && from.values != nil:
			body(from.values[state], ws)
			return
		case s.layout == row:
			body(s.splat(at(p).Offset(spare)), ws)
			advance(number, p)
		default:
			body(s.load(at(p).Offset(spare)), ws)
			advance(vector, p)
		}
		advance(width*s.weightSize(), weights)
	}
	visit(0, first)
	for state := 1; state < s.states; state++ {
		visit(state, rest)
	}
	if s.states == 0 {
		repeatRest(word(s.matrix("states")), func() { visit(1, rest) })
	}
}

// eachPanel covers the output vectors with panels of at most the given width.
func (s sweep) eachPanel(width int, body func(width int)) {
	for left := s.unrolledVectors(); left > 0; left -= width {
		body(min(left, width))
	}
	if s.states == 0 {
		panels(word(s.matrix("vectors")), width, body)
	}
}

// denseSum hands finish the output vectors, a panel at a time.
func (s sweep) denseSum(from source, finish func(sums []vec)) {
	weights := s.weights()
	s.eachPanel(s.sumTile, func(width int) {
		sums := make([]vec, width)
		s.eachSource(from, weights, width, func(x vec, ws []weight) {
			for k, w := range ws {
				sums[k] = s.mul(x, s.operand(w))
			}
		}, func(x vec, ws []weight) {
			for k, w := range ws {
				if s.embeds(w) {
					s.addScalarProduct(sums[k], x, w.Mem)
				} else {
					addProduct(sums[k], x, s.operand(w))
				}
			}
		})
		finish(sums)
	})
}

// denseMax stores each output's best score and the source that gives it; the lowest on a tie.
func (s sweep) denseMax(from source, out, pointers reg.Register) {
	weights := s.weights()
	s.eachPanel(s.maxTile, func(width int) {
		best, origin, state := make([]vec, width), make([]vec, width), s.num(0)
		s.eachSource(from, weights, width, func(x vec, ws []weight) {
			for k, w := range ws {
				best[k], origin[k] = s.plusWeight(x, w), s.zeros()
			}
		}, func(x vec, ws []weight) {
			accumulate(state[:1], s.num(1)) // its parts share one register
			for k, w := range ws {
				s.keepBetter(best[k], origin[k], s.plusWeight(x, w), state)
			}
		})
		for k := range best {
			s.store(at(out).Offset(k*vector), best[k])
			s.storeInt32(at(pointers).Offset(k*vector/2), origin[k])
		}
		advance(width*vector, out)
		advance(width*vector/2, pointers)
	})
}
