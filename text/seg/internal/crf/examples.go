package crf

import (
	"context"
	"slices"
	"strings"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// folds is how many parts the corpus is cut into. Each part is seen through a lexicon made of the
// others, so that the model meets unknown words as often as it will in use.
const folds = 10

// example is a stretch of text with its true states.
type example struct {
	places []place // with a margin at each end
	states []lattice.State
}

// examiner turns sentences into examples.
type examiner struct {
	observer observer
	window   unit.Window
	lattice  lattice.Lattice
	examples []example
}

func makeExamples(ctx context.Context, m *Model, sentences [][]string, corpus *lexicon.Corpus) ([]example, error) {
	e := new(examiner)
	for fold := range folds {
		from, to := fold*len(sentences)/folds, (fold+1)*len(sentences)/folds
		if from == to {
			continue
		}
		others, err := corpus.Without(from, to)
		if err != nil {
			return nil, err
		}
		for _, sentence := range sentences[from:to] {
			e.add(m, sentence, others)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return e.examples, nil
}

// add makes examples of a sentence: several, if it fills more than a window. A boundary inside a
// unit is ignored, since it could never be found.
func (e *examiner) add(m *Model, words []string, own *lexicon.Lexicon) {
	text, w := strings.Join(words, ""), &e.window
	boundary := 0
	for at := 0; at < len(text); at = w.End() {
		own.Alphabet.Scan(w, text, at)
		own.Fill(&e.lattice, w)
		e.lattice.Decode()
		places := slices.Clone(e.observer.observe(m, text, own.Alphabet, w, &e.lattice))
		states := make([]lattice.State, 0, w.Len)
		for end := 1; end <= w.Len; end++ {
			for boundary < w.Starts[end] {
				boundary, words = boundary+len(words[0]), words[1:]
			}
			if boundary == w.Starts[end] || end == unit.WindowSize {
				for i, length := 0, end-len(states); i < length; i++ {
					states = append(states, lattice.StateAt(i, length))
				}
			}
		}
		e.examples = append(e.examples, example{places, states})
	}
}

// countPairs also gives the number of units.
func countPairs(sentences [][]string, a *unit.Alphabet) (counts map[uint32]int, units int) {
	counts, w := map[uint32]int{}, new(unit.Window)
	for _, words := range sentences {
		codes := a.Encode(w, strings.Join(words, ""))
		for i := 1; i < len(codes); i++ {
			counts[pairKey(codes[i-1], codes[i])]++
		}
		units += len(codes)
	}
	return counts, units
}
