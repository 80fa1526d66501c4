package wake

import (
	"math"
	"slices"
)

const (
	// The more examples a side has, the nearer they come to anything. So their numbers are fixed, and
	// a recording is distorted again and again if there are few.
	wordExamples, otherExamples = 200, 1800
	// neighbours is how many examples on each side a candidate is judged by.
	neighbours = 8
)

// A verifier gives a second opinion on a candidate. The states judge each frame alone, so they accept
// a sound that begins like one speaker's word and ends like another's. Whole examples do not.
type verifier struct {
	word, others []shape // the best candidate in each of some pieces of sound
}

// opinion is how much more a shape is like the word than like other speech, on the scale of a score.
func (v *verifier) opinion(s *shape) float64 {
	// A word that training never heard is far from both sides, and must gain nothing by that. So the
	// others' nearness is drawn towards that of a good match.
	const scale, goodMatch, caution = 25, 0.65, 0.15
	return scale * (nearness(s, v.word) - (1-caution)*nearness(s, v.others) - caution*goodMatch)
}

// nearness is the mean likeness of a shape to its nearest examples.
func nearness(s *shape, examples []shape) (mean float64) {
	var nearest [neighbours]float64 // in rising order; an opposite shape counts as one that is unrelated
	for i := range examples {
		if likeness := s.likeness(&examples[i]); likeness > nearest[0] {
			nearest[0] = likeness
			slices.Sort(nearest[:])
		}
	}
	for _, likeness := range nearest {
		mean += likeness / neighbours
	}
	return mean
}

// usable tells whether there are enough examples to give an opinion.
func (v *verifier) usable() bool { return min(len(v.word), len(v.others)) >= neighbours }

// valid tells whether every example is finite, and no longer than a shape should be.
func (v *verifier) valid() bool {
	for _, examples := range [][]shape{v.word, v.others} {
		for i := range examples {
			if square := examples[i].likeness(&examples[i]); math.IsNaN(square) || square > 1.001 {
				return false
			}
		}
	}
	return true
}
