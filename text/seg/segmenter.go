// Package seg cuts Chinese text into words.
//
// [Cut] works at once, with a model that is part of the package. A [Segmenter] adds the user's own
// words, offsets, parts of speech, confidences and a search mode. [Train], [TrainAccurate],
// [Learn] and [Model.Adapt] make models of other text.
//
// Any bytes are valid input. White space separates words and is dropped; everything else is in
// exactly one word, unchanged. Numbers, Latin words, web and e-mail addresses, and whatever a reader
// sees as one character are never cut inside.
package seg

import (
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/crf"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Options are the settings of a [Segmenter].
type Options struct {
	// KnownOnly turns the hidden Markov model off: a word that no dictionary has falls apart into
	// characters. An accurate model then uses its dictionary alone.
	KnownOnly bool
	// IgnoreCase and IgnoreWidth let the user's word "Go语言" match "GO语言" and "Ｇｏ语言".
	// The model itself always ignores both.
	IgnoreCase, IgnoreWidth bool
	// Search adds, before each word, the shorter dictionary words inside it.
	Search bool
	// Tags and Confidence fill in those fields of a [Token].
	Tags, Confidence bool
}

// Segmenter cuts text with a model and the user's own words. All its methods are safe for
// concurrent use.
type Segmenter struct {
	lexicon  *lexicon.Lexicon
	accurate *crf.Model
	options  Options
	user     userWords
}

// New returns a Segmenter with no words of the user's.
func New(m *Model, o Options) *Segmenter {
	s := &Segmenter{lexicon: m.lexicon, accurate: m.accurate, options: o}
	if o.KnownOnly {
		s.lexicon, s.accurate = m.lexicon.Closed(), nil
	}
	s.user.ignoreCase, s.user.ignoreWidth = o.IgnoreCase, o.IgnoreWidth
	return s
}

// Cut gives the words of a text by the [Default] model.
func Cut(text string) []string {
	s := Segmenter{lexicon: Default().lexicon}
	return s.Cut(text)
}

// Cut gives the words of a text. They share its memory.
func (s *Segmenter) Cut(text string) []string { return s.AppendWords(nil, text) }

// AppendWords is Cut into a slice that can be used again. Given room, it allocates nothing.
func (s *Segmenter) AppendWords(words []string, text string) []string {
	if s.options.Search {
		for _, t := range s.Tokens(text) {
			words = append(words, t.Text)
		}
		return words
	}
	for c := range s.windows(text) {
		n := len(words)
		words = slices.Grow(words, len(c.words))[:n+len(c.words)]
		for i, word := range c.words {
			words[n+i] = c.slice(text, word)
		}
	}
	return words
}

// Knows tells whether a word is in the model's dictionary or the user's. A number, a Latin word
// or a punctuation mark needs no dictionary, and counts as known.
func (s *Segmenter) Knows(word string) bool {
	if rule := s.user.get(word); rule != nil {
		return rule.kind == added
	}
	c := newCutter()
	defer c.release()
	s.lexicon.Alphabet.Scan(&c.window, word, 0)
	codes := c.window.Codes[:c.window.Len]
	return len(codes) == 1 && s.lexicon.Alphabet.Class(codes[0]) != unit.Han || s.lexicon.Has(codes)
}
