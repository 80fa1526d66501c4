// Package simd holds the dynamic programming of a profile search. Each inner loop exists for
// AVX-512 and AVX2, generated from one description, and as a plain Go twin, which is its specification.
//
// The assembly trusts its arguments: every residue code must have a row of scores.
// The integer filters round as HMMER's do, so that the same sequences pass them.
package simd

import (
	"math"
	"unsafe"
)

//go:generate go -C ../../../../internal/kernel/gen/profile run .

// path is one implementation of every kernel.
type path struct {
	name  string
	width int // bytes in a vector; 0 for none

	band     [bandVectors]func(*diagonalJob) int32 // by the number of vectors, less one
	climb    func(*diagonalJob) (int, int32)
	viterbi  func(*wordJob) (int, int32)
	forward  func(*floatJob) int
	backward func(*floatJob) int
	accuracy func(*floatJob)
	scale    func(*floatJob)
}

var plainGo = path{
	name:  "go",
	band:  [...]func(*diagonalJob) int32{bandGo, bandGo, bandGo, bandGo, bandGo, bandGo, bandGo, bandGo},
	climb: climbGo, viterbi: viterbiGo, forward: forwardGo, backward: backwardGo, accuracy: accuracyGo, scale: scaleGo,
}

// active is the best path that this processor runs.
var active = supported()[0]

// cellsPerCall bounds the time in assembly, which cannot be preempted.
const cellsPerCall = 1 << 19

// Node holds the probabilities of entering a position's match state from the begin state,
// and of the transitions out of the position. Those of the last position must be zero.
type Node struct{ Entry, MM, MI, MD, IM, II, DM, DD float64 }

// Scores holds, for each residue code, its log odds in nats at each position from 1.
type Scores [][]float32

// Target is a sequence, of at least one residue, to be filtered with many profiles.
type Target struct {
	Codes []byte
	// The cost of leaving a flank, in the units of each filter.
	moveCost, moveScore int
}

// NewTarget keeps codes.
func NewTarget(codes []byte) Target {
	move := math.Log(3 / float64(len(codes)+3))
	return Target{codes, byteCost(move), int(word(move))}
}

// flankCost is what the integer filters take off, in nats, for all the residues outside the
// matches: each alone costs too little to round.
const flankCost = 3

// Scratch is the memory that the filters work in. Its zero value is ready.
type Scratch struct {
	diagonals diagonalJob
	words     wordJob
}

type number interface{ int8 | int16 | float32 }

// aligned returns n numbers that start on a cache line, in old if they fit. They may hold anything.
func aligned[T number](old []T, n int) []T {
	if n <= cap(old) {
		return old[:n]
	}
	const line = 64
	s := make([]T, max(n, cap(old)*3/2)+line)
	skip := int(-uintptr(unsafe.Pointer(&s[0])) % line / unsafe.Sizeof(s[0]))
	return s[skip : skip+n]
}

func fill[T number](s []T, value T) {
	s[0] = value
	for n := 1; n < len(s); n *= 2 {
		copy(s[n:], s[:n])
	}
}

// round gives the nearest whole number within limits. It is several times faster than math.Round.
func round(x float64, least, most int) int {
	switch {
	case x >= float64(most):
		return most
	case x > float64(least):
		return least + int(x-float64(least)+0.5)
	}
	return least
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
