//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// supported lists the paths that this processor runs, best first.
func supported() []*path {
	switch x := cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []*path{&plainGo}
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL:
		return []*path{&avx2, &plainGo}
	default:
		return []*path{&avx512, &avx2, &plainGo}
	}
}

var avx512 = path{
	name: "avx512", width: 64,
	band: [...]func(*diagonalJob) int32{
		band1AVX512, band2AVX512, band3AVX512, band4AVX512, band5AVX512, band6AVX512, band7AVX512, band8AVX512,
	},
	climb: climbAVX512, viterbi: viterbiAVX512,
	forward: forwardAVX512, backward: backwardAVX512, accuracy: accuracyAVX512, scale: scaleAVX512,
}

var avx2 = path{
	name: "avx2", width: 32,
	band: [...]func(*diagonalJob) int32{
		band1AVX2, band2AVX2, band3AVX2, band4AVX2, band5AVX2, band6AVX2, band7AVX2, band8AVX2,
	},
	climb: climbAVX2, viterbi: viterbiAVX2,
	forward: forwardAVX2, backward: backwardAVX2, accuracy: accuracyAVX2, scale: scaleAVX2,
}
