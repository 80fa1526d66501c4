package seg

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// NewWord is a word of a text that no dictionary has.
type NewWord struct {
	Text       string
	Count      int
	Confidence float64 // the mean over its occurrences
}

// NewWords lists the Chinese words that the segmenter cuts out of a text but does not know, from
// the highest count times confidence down. It uses the given number of cores, or all for 0.
func (s *Segmenter) NewWords(from io.Reader, workers int) ([]NewWord, error) {
	found := map[string]NewWord{}
	err := eachBlock(s, from, workers, s.findNew, func(occurrences []NewWord) error {
		for _, o := range occurrences {
			w, seen := found[o.Text]
			if !seen {
				w.Text = strings.Clone(o.Text) // so as not to keep its block
			}
			w.Count++
			w.Confidence += (o.Confidence - w.Confidence) / float64(w.Count)
			found[w.Text] = w
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(found), func(a, b NewWord) int {
		return cmp.Or(cmp.Compare(float64(b.Count)*b.Confidence, float64(a.Count)*a.Confidence), cmp.Compare(a.Text, b.Text))
	}), nil
}

func (s *Segmenter) findNew(b block) (occurrences []NewWord) {
	isHan := func(code unit.Code) bool { return s.lexicon.Alphabet.Class(code) == unit.Han }
	isNumber := func(code unit.Code) bool { return s.lexicon.Alphabet.Class(code) == unit.Digits }
	for line := range strings.Lines(b.text) {
		line = strings.TrimSuffix(line, "\n")
		for c := range s.windows(line) {
			for _, word := range c.words {
				codes := c.window.Codes[word.start:word.end]
				if len(codes) > 1 && c.known.Edge(word.start, word.end) == lattice.Never &&
					slices.ContainsFunc(codes, isHan) && !slices.ContainsFunc(codes, isNumber) {
					occurrences = append(occurrences, NewWord{c.slice(line, word), 1, c.confidence(word)})
				}
			}
		}
	}
	return occurrences
}
