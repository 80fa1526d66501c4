//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supported lists the paths that this processor runs, best first.
func supported() []*path {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []*path{&plainGo}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL:
		return []*path{&avx2, &plainGo}
	default:
		return []*path{&avx512, &avx2, &plainGo}
	}
}

var avx512 = path{
	name: "avx512", sumTile: 8, maxTile: 8,

	forward:       [2]func(*Sweep){forwardLanesAVX512, forwardRowAVX512},
	backward:      [2]func(*Sweep){backwardLanesAVX512, backwardRowAVX512},
	viterbi:       [2]func(*Sweep){viterbiLanesAVX512, viterbiRowAVX512},
	forwardWide:   [2]func(*Sweep){forwardWideLanesAVX512, forwardWideRowAVX512},
	backwardWide:  [2]func(*Sweep){backwardWideLanesAVX512, backwardWideRowAVX512},
	viterbiSparse: [2]func(*Sweep){viterbiSparseLanesAVX512, viterbiSparseRowAVX512},

	expColumns: expColumnsAVX512, expSplit: expSplitAVX512, log: logAVX512,
	affine: affineAVX512, gaussian: gaussianAVX512, fullGaussian: fullGaussianAVX512,
	addRows: addRowsAVX512, moments: momentsAVX512, centre: centreAVX512, dots: dotsAVX512,
	// Loads and stores bound these, so wider vectors gain nothing.
	gather: gatherAVX2, scatter: scatterAVX2, scatterAdd: scatterAddAVX2,
	ramp: rampAVX2, interleave: interleaveAVX2, deinterleave: deinterleaveAVX2, trace: traceAVX2, prefetch: prefetchAVX2,
}

var avx2 = path{
	name: "avx2", sumTile: 4, maxTile: 2,

	forward:       [2]func(*Sweep){forwardLanesAVX2, forwardRowAVX2},
	backward:      [2]func(*Sweep){backwardLanesAVX2, backwardRowAVX2},
	viterbi:       [2]func(*Sweep){viterbiLanesAVX2, viterbiRowAVX2},
	forwardWide:   [2]func(*Sweep){forwardWideLanesAVX2, forwardWideRowAVX2},
	backwardWide:  [2]func(*Sweep){backwardWideLanesAVX2, backwardWideRowAVX2},
	viterbiSparse: [2]func(*Sweep){viterbiSparseLanesAVX2, viterbiSparseRowAVX2},

	expColumns: expColumnsAVX2, expSplit: expSplitAVX2, log: logAVX2,
	affine: affineAVX2, gaussian: gaussianAVX2, fullGaussian: fullGaussianAVX2,
	addRows: addRowsAVX2, moments: momentsAVX2, centre: centreAVX2, dots: dotsAVX2,
	gather: gatherAVX2, scatter: scatterAVX2, scatterAdd: scatterAddAVX2,
	ramp: rampAVX2, interleave: interleaveAVX2, deinterleave: deinterleaveAVX2, trace: traceAVX2, prefetch: prefetchAVX2,
}
