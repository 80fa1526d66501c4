//go:build unix && amd64 && !purego

package kernel

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
)

// sweep makes a sweep of a few steps over r.size states, with every slice as short as allowed.
func (r *trial) sweep(layout Layout, ring Semiring, sparse bool) *Sweep {
	var edges []Edge
	band := []int32{2, 3, 4, 70, 70}[r.IntN(5)]
	for from := range int32(r.size) {
		for to := range int32(r.size) {
			if from == to || r.IntN(3) == 0 && (to-from)%band == to-from && (to > from || band > 4) {
				edges = append(edges, Edge{from, to, float64(1+r.IntN(4)) / 8}) // few values, for ties
			}
		}
	}
	pack := Dense
	if sparse {
		pack = Sparse
	}
	m := pack(layout, ring, r.size, edges, false)
	m.weights, m.offsets, m.ends = guarded(r, m.weights), guarded(r, m.offsets), guarded(r, m.ends)

	s := &Sweep{Matrix: m, Steps: 3, Groups: 1, Tame: r.IntN(2) == 0, CellStride: m.vectors * Width, VectorStride: Width}
	if layout == Lanes {
		s.Groups = 1 + r.IntN(3)
		s.CellStride, s.VectorStride = Width, s.Steps*s.Groups*Width+1
	}
	s.FrameStride = s.frame()
	strided, frames := s.extents()
	mantissa := func() float64 { return 1 + r.Float64() }
	exponent := r.sometimes(math.Inf(-1), func() float64 { return float64(-r.IntN(4) - 2000*r.IntN(2)) })
	wide := func(n int) Wide { return Wide{r.numbers(n, mantissa), r.numbers(n, exponent)} }
	s.Scores, s.Posterior, s.Carry = wide(strided), r.numbers(strided, mantissa), wide(s.frame())
	s.Alpha, s.Emitted, s.Onward = wide(frames+2*Width), wide(frames), wide(frames+s.frame()+2*Width)
	s.Total, s.Peak, s.Low = r.numbers(s.Groups*Width, r.Float64), r.numbers(s.Groups*Width, r.Float64), r.numbers(s.Groups*Width, mantissa)
	s.Pointers = r.integers(frames, r.Int32)
	if layout == Row && r.IntN(2) == 0 { // the three steps' scores serve as three records
		s.Keys, s.KeyStride = r.integers(s.Steps, func() int32 { return r.Int32N(3) - 1 }), s.frame()
	}
	return s
}

// settle drops what a wide number does not define: the mantissa of zero, and how a value
// on the edge of a power of two is split.
func settle(numbers ...Wide) {
	for _, w := range numbers {
		for i, exp := range w.Exp {
			w.Mant[i], w.Exp[i] = math.Log2(w.Mant[i])+exp, 0
		}
	}
}

func TestSweepsAgreeWithTwins(t *testing.T) {
	for _, layout := range []Layout{Lanes, Row} {
		for name, call := range map[string]func(r *trial){
			"forward":        func(r *trial) { Forward(r.sweep(layout, Sum, false)) },
			"viterbi":        func(r *trial) { Viterbi(r.sweep(layout, Max, false)) },
			"sparse viterbi": func(r *trial) { Viterbi(r.sweep(layout, Max, true)) },
			"backward": func(r *trial) {
				s := r.sweep(layout, Sum, false)
				for i := range s.Alpha.Mant {
					s.Alpha.Mant[i] /= float64(r.size * r.size) // keeps most posteriors under their limit of 1
				}
				Backward(s)
			},
			"wide forward": func(r *trial) {
				s := r.sweep(layout, Sum, true)
				ForwardWide(s)
				settle(s.Carry, s.Alpha, s.Emitted)
			},
			"wide backward": func(r *trial) {
				s := r.sweep(layout, Sum, true)
				s.Counts = r.numbers(r.size%2*s.Matrix.Terms()*Width, r.Float64)
				BackwardWide(s)
				settle(s.Onward)
			},
		} {
			t.Run(fmt.Sprint(name, " ", layout), func(t *testing.T) { againstTwin(t, call) })
		}
	}
}

func TestBlockKernelsAgreeWithTwins(t *testing.T) {
	// Each size serves as a count of rows, and sets a count of vectors from 1 to 11.
	cols := func(r *trial) int { return (1 + r.size%11) * Width }
	density := func(r *trial, size int) (dst, x Matrix, params []float64) {
		return r.matrix(3, cols(r), r.Float64), r.matrix(r.size, cols(r), r.NormFloat64), r.numbers(3*size, r.Float64)
	}
	move := func(r *trial, lowest int32) (table []float64, stride int, index []int32, m Matrix) {
		stride = r.size + r.IntN(2)
		index = r.integers(cols(r), func() int32 { return lowest + r.Int32N(9-lowest) })
		return r.numbers(8*stride+r.size, r.Float64), stride, index, r.matrix(r.size, cols(r), r.Float64)
	}
	for name, call := range map[string]func(r *trial){
		"exp": func(r *trial) {
			draw := r.sometimes(math.Inf(-1), func() float64 { return 9 * r.NormFloat64() })
			ExpColumns(r.matrix(r.size, cols(r), draw), r.numbers(cols(r), r.Float64))
		},
		"split exp": func(r *trial) {
			draw := r.sometimes(math.Inf(-1), func() float64 { return 900 * r.NormFloat64() })
			x := Wide{r.numbers(r.size*Width, r.Float64), r.numbers(r.size*Width, draw)}
			ExpSplit(x)
			settle(x)
		},
		"log":      func(r *trial) { Log(r.numbers(r.size*Width, r.sometimes(0, r.ExpFloat64))) },
		"affine":   func(r *trial) { Affine(density(r, 1+r.size)) },
		"gaussian": func(r *trial) { Gaussian(density(r, 1+2*r.size)) },
		"full gaussian": func(r *trial) {
			dst, x, params := density(r, fullGaussianSize(r.size))
			FullGaussian(dst, x, params, guarded(r, make([]float64, r.size*FullGaussianScratch)))
		},
		"add rows": func(r *trial) { AddRows(r.numbers(r.size, r.Float64), r.matrix(1+r.size%4, r.size, r.Float64)) },
		"moments": func(r *trial) {
			Moments(r.numbers(1+2*r.size, r.Float64), r.matrix(r.size, cols(r), r.NormFloat64), r.numbers(r.size, r.Float64), r.numbers(cols(r), r.Float64))
		},
		"centre": func(r *trial) {
			m := func() Matrix { return r.matrix(r.size, cols(r), r.NormFloat64) }
			Centre(m(), m(), m(), r.numbers(r.size, r.Float64), r.numbers(cols(r), r.Float64))
		},
		"dots": func(r *trial) {
			a, b := r.matrix(r.size, cols(r), r.NormFloat64), r.matrix(1+r.size%6, cols(r), r.NormFloat64)
			new(Dotter).Add(r.numbers(a.Rows*b.Rows, r.Float64), a.Strided(), b.Strided(), cols(r)/Width, false)
		},
		"gather": func(r *trial) {
			table, stride, index, m := move(r, 0)
			Gather(m, table, stride, index)
		},
		"scatter": func(r *trial) {
			table, stride, index, m := move(r, -1)
			for j, record := range index { // the order of two writes to one record is not defined
				for i := range m.Rows {
					m.Row(i)[j] = float64(record) + float64(i)/100
				}
			}
			Scatter(table, stride, index, m)
		},
		"ramp": func(r *trial) {
			lane := func() []int32 { return r.integers(cols(r), func() int32 { return r.Int32N(90) - 10 }) }
			Ramp(r.integers(r.size*cols(r), r.Int32), lane(), lane(), lane(), -1)
		},
		"interleave": func(r *trial) {
			steps, starts := Pad(r.size), r.integers(cols(r), func() int32 { return r.Int32N(3) })
			Interleave(r.integers(steps*cols(r), r.Int32), r.integers(steps+2, r.Int32), starts)
			for l, place := range r.Perm(len(starts)) {
				starts[l] = int32(place * steps)
			}
			Deinterleave(r.integers(steps*cols(r), r.Int32), r.integers(steps*cols(r), r.Int32), starts)
			Prefetch(r.numbers(1, r.Float64), r.size, starts, -r.size, r.size)
		},
		"trace": func(r *trial) {
			steps, state := 1+r.size%5, func() int32 { return r.Int32N(int32(r.size)) }
			Trace(r.integers((steps+1)*cols(r), state), r.integers(steps*cols(r)*r.size, state), cols(r), r.size)
		},
		"scatter add": func(r *trial) { ScatterAdd(move(r, -1)) },
	} {
		t.Run(name, func(t *testing.T) { againstTwin(t, call) })
	}
}

// avo hands out registers 16 to 31 when it runs short, and those need AVX-512. A machine
// that has it would run such code without complaint.
func TestAVX2KernelsNeedNoAVX512(t *testing.T) {
	source, err := os.ReadFile("kernels_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	newer := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b|BCST`)
	checked := 0
	for _, function := range strings.Split(string(source), "// func ")[1:] {
		name, _, _ := strings.Cut(function, "(")
		if strings.HasSuffix(name, "AVX2") {
			checked++
			if found := newer.FindString(function); found != "" {
				t.Errorf("%s uses %s", name, found)
			}
		}
	}
	if checked == 0 {
		t.Error("found no AVX2 kernel")
	}
}
