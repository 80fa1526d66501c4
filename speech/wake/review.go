package wake

import (
	"math"
	"slices"
)

const (
	// reviewMargin is how far below the threshold a candidate still gets a review.
	reviewMargin = 4
	// precedents is how many candidates a review remembers.
	precedents = 100
	// A precedent counts once its likeness is above alike, and its weight then grows by pull. A lower
	// bar would let the near misses of a rare word outvote it.
	alike, pull = 0.7, 30
)

// A review scores candidates again. It adds the verifier's opinion, and then averages with the recent
// candidates that sounded alike: one person's takes of a word are far closer to each other than to the
// model, so together they are judged better than one by one.
type review struct {
	verifier *verifier
	recent   []precedent // oldest first
}

// precedent is a candidate that has been reviewed.
type precedent struct {
	candidate
	verified float64 // its score with the verifier's opinion, and no other candidate's
	shape    shape
}

// score reviews a candidate, given its features.
func (r *review) score(c candidate, features []float64) float64 {
	if last := len(r.recent) - 1; last >= 0 && c.start < r.recent[last].mostlyOver() { // the same sound again
		if c.score <= r.recent[last].score {
			return math.Inf(-1)
		}
		r.recent = r.recent[:last]
	}
	r.recent = slices.Delete(r.recent, 0, max(len(r.recent)-precedents, 0))
	r.recent = append(r.recent, precedent{candidate: c})
	earlier, p := r.recent[:len(r.recent)-1], &r.recent[len(r.recent)-1]
	p.shape.measure(features, c.timing)
	p.verified = c.score + r.verifier.opinion(&p.shape)
	sum, weights := p.verified, 1.0
	for i := range earlier {
		weight := pull * max(p.shape.likeness(&earlier[i].shape)-alike, 0)
		sum, weights = sum+weight*earlier[i].verified, weights+weight
	}
	return sum / weights
}
