package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scorer is the state of a density kernel within one tile of observations and one set of parameters.
type scorer struct {
	isa
	scores []vec
	params reg.Register // moves through the set
	// eachRow loops over the rows of x, giving the place of the tile in each.
	eachRow func(body func(row Mem))
}

// tile is the number of vectors that gives four independent chains of arithmetic.
func (a isa) tile() int { return 4 / a.parts }

func (a isa) densities() {
	a.density("affine", "", scorer.affine)
	a.density("gaussian", "", scorer.gaussian)
	a.density("fullGaussian", ", scratch", scorer.fullGaussian)
}

// density applies all sets of parameters to one tile before the next, while it is in the cache.
func (a isa) density(name, moreParams string, score func(scorer)) {
	function(name+a.name, "func(dst, x Matrix, params"+moreParams+" []float64)", func() {
		dst, x := matrixParam("dst"), matrixParam("x")
		column, xStride, dstStride := zero(), bytes(x.stride), local(bytes(dst.stride))
		tiled(local(vectors(x.cols)), a.tile(), func(width int) {
			s := scorer{isa: a, params: word(sliceParam("params")), eachRow: func(body func(Mem)) {
				p := word(x.values, column)
				repeat(word(x.rows), func() {
					body(at(p))
					ADDQ(xStride, p)
				})
			}}
			out := word(dst.values, column)
			repeat(word(dst.rows), func() {
				for range width {
					s.scores = append(s.scores, a.own(at(s.params)))
				}
				advance(number, s.params)
				score(s)
				for k, v := range s.scores {
					a.store(at(out).Offset(k*vector), v)
				}
				ADDQ(dstStride, out)
			})
			advance(width*vector, column)
		})
	})
}

func (s scorer) affine() {
	s.eachRow(func(row Mem) {
		weight := s.splat(at(s.params))
		for k, score := range s.scores {
			addProduct(score, weight, s.mem(row.Offset(k*vector)))
		}
		advance(number, s.params)
	})
}

// gaussian subtracts before it squares, so that a large mean costs no digits.
func (s scorer) gaussian() {
	s.eachRow(func(row Mem) {
		mean, factor := s.splat(at(s.params)), s.splat(at(s.params).Offset(number))
		for k, score := range s.scores {
			diff := s.sub(mean, s.mem(row.Offset(k*vector)))
			addProduct(score, s.mul(diff, factor), diff)
		}
		advance(2*number, s.params)
	})
}

func (s scorer) fullGaussian() {
	size := len(s.scores) * vector
	p := word(sliceParam("scratch"))
	s.eachRow(func(row Mem) {
		mean := s.splat(at(s.params))
		for k := range s.scores {
			s.store(at(p).Offset(k*vector), s.sub(mean, s.mem(row.Offset(k*vector))))
		}
		advance(number, s.params)
		advance(size, p)
	})
	length := zero()
	repeat(word(matrixParam("x").rows), func() {
		INCQ(length)
		MOVQ(sliceParam("scratch"), p)
		whitened := make([]vec, len(s.scores))
		for k := range whitened {
			whitened[k] = s.zeros()
		}
		repeat(word(length), func() {
			weight := s.splat(at(s.params))
			for k, z := range whitened {
				addProduct(z, weight, s.mem(at(p).Offset(k*vector)))
			}
			advance(number, s.params)
			advance(size, p)
		})
		for k, z := range whitened {
			takeProduct(s.scores[k], z, z)
		}
	})
}
