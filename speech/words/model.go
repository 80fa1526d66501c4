// Package words recognises spoken words, and aligns transcripts with sound.
//
// [Train] learns a [Model] from recordings and their transcripts: a chain of states for each word
// or, given a [Lexicon], three states for each phoneme. A [Recogniser] then finds what was said,
// and [Model.Align] finds when.
//
// Three things stay apart: the features, which package audio makes; the graph of states, which
// comes from the grammar or the transcript; and the scores of the states, which come from Gaussian
// mixtures or from any other [Scorer].
package words

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// A Scorer says how well each state of a model fits each frame. Goroutines share it.
type Scorer interface {
	// Score fills dst with a row of Model.States log-likelihoods for each frame from first on, as
	// many as fit. They must be finite, and may all be off by a constant within a row. features
	// holds the whole recording, as audio.Sound.Features gives it.
	Score(dst, features []float64, first int)
}

// A Model knows how some words sound. It never changes, so goroutines can share it.
type Model struct {
	mixtures *acoustic.Model
	scorer   Scorer

	// A unit is a word or a phoneme. Unit i has the states from bounds[i] up to bounds[i+1].
	units    []string
	bounds   []int32
	phonemes bool

	// The dictionary has an entry for each pronunciation, sorted by folded spelling.
	// The units of entry i are from offsets[i] up to offsets[i+1] in pronunciations.
	spellings               []string
	offsets, pronunciations []int32

	vocabulary []string // the words that are listened for, unless a grammar names others
	phrases    []string // the transcripts of several words that training saw, if there were few
}

// States is the number of states. State 0 is silence.
func (m *Model) States() int { return m.mixtures.States() }

// Vocabulary lists the words that are recognised when no phrases are given.
func (m *Model) Vocabulary() []string { return slices.Clone(m.vocabulary) }

// Phonemes lists the phonemes that were learnt. It is nil for a model of whole words.
func (m *Model) Phonemes() []string {
	if !m.phonemes {
		return nil
	}
	return slices.Clone(m.units)
}

// Scorer returns what scores the states.
func (m *Model) Scorer() Scorer { return m.scorer }

// WithScorer returns the same model with other scores for its states, such as those of a network
// that was trained on [Transcript.States]. [Model.Save] does not save the scorer.
func (m *Model) WithScorer(s Scorer) *Model {
	other := *m
	other.scorer = s
	return &other
}

// entries gives the range of the dictionary that has a word.
func (m *Model) entries(word string) (from, to int, err error) {
	key := fold(word)
	from, _ = slices.BinarySearchFunc(m.spellings, key, func(spelling, key string) int { return strings.Compare(fold(spelling), key) })
	for to = from; to < len(m.spellings) && fold(m.spellings[to]) == key; {
		to++
	}
	switch {
	case from < to:
	case m.phonemes:
		err = fmt.Errorf("the model cannot pronounce %q: its lexicon lacks the word, or its recordings lacked one of the phonemes", word)
	default:
		err = fmt.Errorf("the model has not learnt the word %q", word)
	}
	return from, to, err
}

func (m *Model) unitsOf(entry int) []int32 {
	return m.pronunciations[m.offsets[entry]:m.offsets[entry+1]]
}

func (m *Model) statesOf(entry int) (states []int32) {
	for _, unit := range m.unitsOf(entry) {
		for state := m.bounds[unit]; state < m.bounds[unit+1]; state++ {
			states = append(states, state)
		}
	}
	return states
}

var format = pack.Format{Kind: "speech", Version: 1}

// Save writes the model, with a version and a checksum.
func (m *Model) Save(to io.Writer) error {
	w := format.NewWriter()
	m.mixtures.Put(w)
	if m.phonemes {
		w.PutStrings("phonemes", m.units)
	} else {
		w.PutStrings("words", m.units)
	}
	pack.Put(w, "bounds", m.bounds)
	w.PutStrings("spellings", m.spellings)
	pack.Put(w, "offsets", m.offsets)
	pack.Put(w, "pronunciations", m.pronunciations)
	w.PutStrings("vocabulary", m.vocabulary)
	w.PutStrings("phrases", m.phrases)
	_, err := w.WriteTo(to)
	return err
}

// Load reads what [Model.Save] wrote.
func Load(r io.Reader) (*Model, error) {
	f, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	m := &Model{
		phonemes: f.Has("phonemes"), bounds: pack.Get[int32](f, "bounds"),
		spellings: f.Strings("spellings"), offsets: pack.Get[int32](f, "offsets"), pronunciations: pack.Get[int32](f, "pronunciations"),
		vocabulary: f.Strings("vocabulary"), phrases: f.Strings("phrases"),
	}
	if m.phonemes {
		m.units = f.Strings("phonemes")
	} else {
		m.units = f.Strings("words")
	}
	if m.mixtures, err = acoustic.Get(f); err != nil {
		return nil, err
	}
	stray := func(unit int32) bool { return unit < 0 || int(unit) >= len(m.units) }
	if !divides(m.bounds, len(m.units), 1, m.States()) || !divides(m.offsets, len(m.spellings), 0, len(m.pronunciations)) ||
		slices.ContainsFunc(m.pronunciations, stray) {
		return nil, pack.Damaged("its dictionary does not fit its states")
	}
	return m.WithScorer(m.mixtures), nil
}

// divides tells whether bounds cut a range into so many parts, none of them empty.
func divides(bounds []int32, parts, from, to int) bool {
	if len(bounds) != parts+1 || int(bounds[0]) != from || int(bounds[parts]) != to {
		return false
	}
	for i := range parts {
		if bounds[i] >= bounds[i+1] {
			return false
		}
	}
	return true
}
