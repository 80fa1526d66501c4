package seg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gohmm/hmm/text/seg/internal/crf"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
)

// Train builds a fast model from sentences that are cut into words.
func Train(sentences [][]string) (*Model, error) {
	corpus, err := newCorpus(sentences)
	if err != nil {
		return nil, err
	}
	x, err := corpus.Without(0, 0)
	if err != nil {
		return nil, err
	}
	return &Model{lexicon: x}, nil
}

// TrainAccurate builds a model that is several times slower than that of [Train], and makes about
// 40% fewer errors. It also draws on what the [Default] model knows. The seed decides the order
// in which sentences are learnt.
func TrainAccurate(ctx context.Context, sentences [][]string, seed uint64) (*Model, error) {
	corpus, err := newCorpus(sentences)
	if err != nil {
		return nil, err
	}
	x, err := corpus.Without(0, 0)
	if err != nil {
		return nil, err
	}
	accurate, err := crf.Train(ctx, sentences, corpus, Default().lexicon, seed)
	if err != nil {
		return nil, err
	}
	return &Model{x, accurate}, nil
}

func newCorpus(sentences [][]string) (*lexicon.Corpus, error) {
	words := 0
	for i, sentence := range sentences {
		words += len(sentence)
		for j, word := range sentence {
			if word == "" || strings.ContainsFunc(word, unicode.IsSpace) {
				return nil, fmt.Errorf("sentence %d, word %d: %q is empty or has a space", i+1, j+1, word)
			}
		}
	}
	if words == 0 {
		return nil, errors.New("there are no words")
	}
	return lexicon.NewCorpus(sentences, Default().lexicon.Alphabet), nil
}

// Learn builds a fast model from raw lines of text alone, by Baum-Welch; ten rounds are enough.
// It finds most common words,
// but cuts far worse than a model that has seen a dictionary or a segmented corpus.
func Learn(ctx context.Context, lines []string, rounds int) (*Model, error) {
	return learn(ctx, lines, lexicon.Ignorance(lines, Default().lexicon.Alphabet), rounds)
}

// Adapt returns a fast model that is moved towards raw lines of text by Baum-Welch: it takes on
// their frequencies, and the new words that recur in them. Three rounds are enough. That helps a
// model of a small corpus, but not a large one.
func (m *Model) Adapt(ctx context.Context, lines []string, rounds int) (*Model, error) {
	if m.accurate != nil {
		return nil, errors.New("an accurate model cannot be adapted to raw text")
	}
	return learn(ctx, lines, m.lexicon.AsPrior(), rounds)
}

func learn(ctx context.Context, lines []string, prior lexicon.Counts, rounds int) (*Model, error) {
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }) {
		return nil, errors.New("there is no text")
	}
	x, err := lexicon.Learn(ctx, lines, prior, rounds)
	if err != nil {
		return nil, err
	}
	return &Model{lexicon: x}, nil
}
