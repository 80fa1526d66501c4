package trellis

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// Snapshot gives all that the stream knows: its log-likelihood in two parts, and then the mantissas
// and the exponents of its prediction.
func (s *Stream) Snapshot() []float64 {
	s.widen()
	return slices.Concat([]float64{s.logProb, s.factor}, s.seam.assumed.Mant, s.seam.assumed.Exp)
}

// Restore goes back to a snapshot of a stream on the same chain. It reports false, and changes
// nothing, if the numbers cannot be one.
func (s *Stream) Restore(snapshot []float64) bool {
	n := s.chain.states
	if len(snapshot) != 2+2*n || slices.ContainsFunc(snapshot, func(x float64) bool { return !(x < math.Inf(1)) }) {
		return false
	}
	s.logProb, s.factor = snapshot[0], snapshot[1]
	s.accept(kernel.Wide{Mant: snapshot[2:][:n], Exp: snapshot[2+n:]})
	return true
}
