package seg

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// longestEntry is the most characters in a word of the user's.
const longestEntry = 100

const (
	// corpusSize is that behind jieba's frequencies, which users' dictionaries follow.
	corpusSize       = 60e6
	defaultFrequency = 1000
	// lead is how much cheaper than any other cut of it a user's word is, at the least.
	lead = 3 * lattice.PerNat
)

// Entry is a word of the user's.
type Entry struct {
	Word string // may have spaces and symbols inside
	// Frequency is the word's count in 60 million words, as in jieba's dictionary, or 0 for 1000. It
	// settles conflicts with overlapping words. However low it is, the word beats any cut into parts
	// that are known by then.
	Frequency float64
	Tag       string // optional
}

// Add makes a word known. It replaces whatever was said about the word before.
func (s *Segmenter) Add(e Entry) error {
	err := e.tidy()
	if err == nil {
		s.add(e)
	}
	return err
}

// tidy checks the entry, and trims its word.
func (e *Entry) tidy() (err error) {
	if e.Word, err = checkWord(e.Word); err == nil && (!(e.Frequency >= 0) || math.IsInf(e.Frequency, 0)) {
		return fmt.Errorf("%q has the frequency %v; it must be a number from 0 up", e.Word, e.Frequency)
	}
	return err
}

func (s *Segmenter) add(e Entry) {
	word := e.Word
	c := newCutter()
	defer c.release()
	s.lexicon.Alphabet.Scan(&c.window, word, 0)
	s.lexicon.Fill(&c.known, &c.window)
	c.matches = slices.DeleteFunc(s.user.find(c.matches[:0], word, &c.window), func(m match) bool { return m.end-m.start == c.window.Len })
	offerMatches(&c.known, c.matches)
	c.known.Decode()
	if e.Frequency == 0 {
		e.Frequency = defaultFrequency
	}
	cost := int(lattice.CostOf(e.Frequency / corpusSize))
	if c.window.Len > 1 {
		cost = min(cost, max(c.known.Total()-lead, 0))
	}
	s.user.set(word, &rule{kind: added, cost: lattice.Cost(cost), tag: e.Tag})
}

// Remove makes sure that a word, the model's or the user's, is no longer cut out whole. It has no
// effect on what is never cut inside, such as one character or a number.
func (s *Segmenter) Remove(word string) error {
	word, err := checkWord(word)
	if err == nil {
		s.user.set(word, &rule{kind: removed})
	}
	return err
}

// Split forces words apart: after Split("中", "将"), 中将 is no longer a word, and is cut just so
// wherever it is not part of a longer one.
func (s *Segmenter) Split(parts ...string) error {
	word := strings.Join(parts, "")
	if len(parts) < 2 || slices.Contains(parts, "") || strings.ContainsFunc(word, unicode.IsSpace) {
		return fmt.Errorf("%q is not two or more parts without spaces", parts)
	}
	if _, err := checkWord(word); err != nil {
		return err
	}
	var w unit.Window
	s.lexicon.Alphabet.Scan(&w, word, 0)
	r, at := &rule{kind: split}, 0
	for _, part := range parts {
		at += len(part)
		end, found := slices.BinarySearch(w.Starts[:w.Len+1], at)
		if !found {
			return fmt.Errorf("%q cannot be cut after %q: numbers, Latin words and accented letters stay whole", word, part)
		}
		r.ends = append(r.ends, end)
	}
	s.user.set(word, r)
	return nil
}

func checkWord(word string) (string, error) {
	switch word = strings.TrimSpace(word); {
	case word == "":
		return "", errors.New("the word is empty")
	case strings.ContainsRune(word, utf8.RuneError):
		return "", fmt.Errorf("%q: %w", word, ErrNotUTF8)
	case strings.ContainsAny(word, "\r\n"):
		return "", fmt.Errorf("%q has a line break", word)
	case utf8.RuneCountInString(word) > longestEntry:
		return "", fmt.Errorf("%.20q... is longer than %d characters", word, longestEntry)
	}
	return word, nil
}
