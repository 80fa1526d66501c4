package seg

import (
	"strings"

	"github.com/gohmm/hmm/metrics"
)

// Quality says how well text was cut. A word is correct if both of its ends are.
type Quality struct {
	metrics.Matches
	Unknown metrics.Tally // of the reference words that the vocabulary lacks
}

// Evaluate joins the words of each sentence, cuts it again, and compares. A word is unknown if known
// says that it is not; nil stands for [Segmenter.Knows].
func (s *Segmenter) Evaluate(sentences [][]string, known func(word string) bool) Quality {
	if known == nil {
		known = s.Knows
	}
	var q Quality
	ends := map[int]int{}
	for _, sentence := range sentences {
		clear(ends)
		for c := range s.windows(strings.Join(sentence, "")) {
			for _, word := range c.words {
				start, end := c.bytes(word)
				ends[start] = end
			}
		}
		q.Predicted += len(ends)
		q.Reference += len(sentence)
		at := 0
		for _, word := range sentence {
			correct := ends[at] == at+len(word)
			if at += len(word); correct {
				q.Correct++
			}
			if !known(word) {
				q.Unknown.Count(correct)
			}
		}
	}
	return q
}
