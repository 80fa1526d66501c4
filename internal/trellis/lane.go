package trellis

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// lane is a sequence, or a piece of one, as a tile runs it.
type lane struct {
	sequence int
	origin   int // the sequence's first row
	row      int // the row of step 0
	// It runs steps [0, end) and is responsible for [from, to). The rest are its margins.
	from, to, end int
	before, after *seam // nil where the sequence begins or ends

	logProb float64 // the result: what steps [from, to) add to the sequence's score
}

// seam is where two pieces of a sequence meet, at the first row of the later one.
// Each piece needs something from the other, and either guesses it or has been told.
type seam struct {
	// The prediction for that row, normalised: as the earlier piece computed it, and as the
	// later one took it to be.
	sent, assumed kernel.Wide
	// The posterior at that row, or for Viterbi just the state: as the later piece computed it,
	// and as the earlier one took it to be.
	returned, expected []float64

	toldForward, toldBackward bool
}

func newSeams(count, states int, a arithmetic) []seam {
	seams, numbers := make([]seam, count), make([]float64, 6*count*states)
	take := func(n int) []float64 {
		part := numbers[:n:n]
		numbers = numbers[n:]
		return part
	}
	posterior := states
	if a == maxPlus {
		posterior = 1
	}
	for i := range seams {
		seams[i] = seam{
			sent:     kernel.Wide{Mant: take(states), Exp: take(states)},
			assumed:  kernel.Wide{Mant: take(states), Exp: take(states)},
			returned: take(posterior), expected: take(posterior),
		}
	}
	return seams
}

// seamTolerance is how far a guess may be off. A step never widens the ratio between two
// predictions, nor a backward step the distance between two posteriors, so it also bounds the
// error that a seam leaves in any posterior, and in the log-likelihood.
const seamTolerance = 5e-11

// agreesForward compares state by state: one that is negligible now may matter later.
func (s *seam) agreesForward(a arithmetic) bool {
	for i, exp := range s.sent.Exp {
		other := s.assumed.Exp[i]
		gap := exp - other
		switch {
		case math.IsInf(exp, -1) && math.IsInf(other, -1):
			continue
		case a != maxPlus && math.Abs(gap) <= 1:
			gap = s.sent.Mant[i]/s.assumed.Mant[i]*kernel.Pow2(gap) - 1
		}
		if math.Abs(gap) > seamTolerance {
			return false
		}
	}
	return true
}

func (s *seam) agreesBackward() bool {
	distance := 0.0
	for i, p := range s.returned {
		distance += math.Abs(p - s.expected[i])
	}
	return distance <= seamTolerance
}

func (s *seam) tellForward() { s.tell(s.sent) }

func (s *seam) tell(prediction kernel.Wide) {
	copy(s.assumed.Mant, prediction.Mant)
	copy(s.assumed.Exp, prediction.Exp)
	s.toldForward = true
}

func (s *seam) tellBackward() {
	copy(s.expected, s.returned)
	s.toldBackward = true
}
