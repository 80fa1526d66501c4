// Package kernel holds the vector loops. Each exists three times: for AVX-512 and AVX2,
// generated from one description in ./gen, and as a plain Go twin, which is its specification.
//
// The assembly trusts its arguments, so the exported functions check slice lengths first.
// It also flushes subnormal numbers to zero, which the twins do not: callers must not depend
// on anything below 2^-1022.
package kernel

//go:generate go -C gen run .

// Width is the number of float64 values in a vector, on every path.
const Width = 8

// vector is the unit that the twins work in.
type vector = [Width]float64

// Pad rounds n up to whole vectors.
func Pad(n int) int { return (n + Width - 1) &^ (Width - 1) }

// path is one implementation of every kernel. The arrays are indexed by Layout.
type path struct {
	name string
	// How many output vectors one pass over a dense matrix yields, which decides its packing.
	sumTile, maxTile int

	forward, backward, viterbi               [2]func(*Sweep)
	forwardWide, backwardWide, viterbiSparse [2]func(*Sweep)

	expColumns func(m Matrix, shift []float64)
	expSplit   func(mant, exp []float64)
	log        func(x []float64)

	affine       func(dst, x Matrix, params []float64)
	gaussian     func(dst, x Matrix, params []float64)
	fullGaussian func(dst, x Matrix, params, scratch []float64)

	addRows func(dst []float64, m Matrix)
	moments func(sums []float64, x Matrix, centre, weights []float64)
	centre  func(plain, weighted, x Matrix, centre, weights []float64)
	dots    func(*dotTile)

	gather     func(dst Matrix, src []float64, stride int, index []int32)
	scatter    func(dst []float64, stride int, index []int32, src Matrix)
	scatterAdd func(dst []float64, stride int, index []int32, src Matrix)

	ramp                     func(cells, starts, from, to []int32, idle int32)
	interleave, deinterleave func(cells, runs, starts []int32)
	trace                    func(cells, pointers []int32, lanes, states int)
	prefetch                 func(records []float64, stride int, starts []int32, ahead, count int)
}

var plainGo = path{
	name: "go", sumTile: 1, maxTile: 1,

	forward:       [2]func(*Sweep){forwardGo, forwardGo},
	backward:      [2]func(*Sweep){backwardGo, backwardGo},
	viterbi:       [2]func(*Sweep){viterbiGo, viterbiGo},
	forwardWide:   [2]func(*Sweep){forwardWideGo, forwardWideGo},
	backwardWide:  [2]func(*Sweep){backwardWideGo, backwardWideGo},
	viterbiSparse: [2]func(*Sweep){viterbiGo, viterbiGo},

	expColumns: expColumnsGo, expSplit: expSplitGo, log: logGo,
	affine: affineGo, gaussian: gaussianGo, fullGaussian: fullGaussianGo,
	addRows: addRowsGo, moments: momentsGo, centre: centreGo, dots: dotsGo,
	gather: gatherGo, scatter: scatterGo, scatterAdd: scatterAddGo,
	ramp: rampGo, interleave: interleaveGo, deinterleave: deinterleaveGo, trace: traceGo, prefetch: prefetchGo,
}

// active is the best path that this processor runs.
var active = *supported()[0]

// Name names the path in use: "avx512", "avx2" or "go".
func Name() string { return active.name }

// need panics unless a slice of length have holds want values.
func need(have, want int) {
	if have < want {
		panic("kernel: slice is too short")
	}
}
