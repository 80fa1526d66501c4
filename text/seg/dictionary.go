package seg

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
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

// LoadDictionary reads the user's words in jieba's format: on each line a word, then perhaps its
// frequency, then perhaps a tag in lower case. The frequency 0 removes the word.
//
// A word may have spaces. If its last part could pass for a frequency or a tag, as in "iPhone 15",
// give a frequency as well, or put a tab after it. If a line is wrong, no word is added.
func (s *Segmenter) LoadDictionary(r io.Reader) error {
	lines, err := ReadLines(r)
	if err != nil {
		return err
	}
	type change struct {
		Entry
		removes bool
	}
	var changes []change
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		e, stated, err := parseEntry(line)
		if err == nil {
			err = e.tidy()
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
		changes = append(changes, change{e, stated && e.Frequency == 0})
	}
	// A word is priced against its parts, so they go first.
	slices.SortStableFunc(changes, func(a, b change) int { return utf8.RuneCountInString(a.Word) - utf8.RuneCountInString(b.Word) })
	for _, c := range changes {
		if c.removes {
			s.user.set(c.Word, &rule{kind: removed})
		} else {
			s.add(c.Entry)
		}
	}
	return nil
}

// parseEntry also tells whether the line states a frequency.
func parseEntry(line string) (e Entry, stated bool, err error) {
	word, rest, tabbed := strings.Cut(strings.TrimLeftFunc(line, unicode.IsSpace), "\t")
	if !tabbed || strings.TrimSpace(rest) == "" && hasFrequency(word) && strings.ContainsFunc(word, isHan) {
		word, rest = splitEntry(strings.TrimSpace(word))
	}
	e.Word = word
	for field := range strings.FieldsSeq(rest) {
		frequency, isNumber := parseFrequency(field)
		switch {
		case isNumber && !stated:
			e.Frequency, stated = frequency, true
		case isTag(field) && e.Tag == "":
			e.Tag = field
		default:
			return e, false, fmt.Errorf("%q is neither a frequency nor a tag", field)
		}
	}
	if before, after, found := strings.Cut(word, ","); found && !tabbed && rest == "" && strings.ContainsFunc(before, isHan) {
		if _, isNumber := parseFrequency(strings.TrimSpace(strings.Split(after, ",")[0])); isNumber && !unicode.IsDigit(lastRune(before)) {
			return e, false, errors.New("put spaces or tabs, not commas, between the word, its frequency and its tag")
		}
	}
	return e, stated, nil
}

// splitEntry parts a line without tabs into the word and what is said about it. A last part in
// lower case is a tag after a frequency, after Chinese, or if it is one of jieba's: in "C++ nz", but
// not in "machine learning".
func splitEntry(line string) (word, rest string) {
	word = line
	before, last := cutLast(word)
	if isTag(last) && (hasFrequency(before) || isWide(lastRune(before)) && last == strings.ToLower(last) || last == latinTag || Default().lexicon.HasTag(last)) {
		word = before
	}
	if hasFrequency(word) {
		word, _ = cutLast(word)
		// HanLP and others put the tag first.
		if before, tag := cutLast(word); isHan(lastRune(before)) && hasFrequency(line) && Default().lexicon.HasTag(tag) {
			word = before
		}
	}
	return word, line[len(word):]
}

func hasFrequency(text string) bool {
	_, last := cutLast(text)
	_, isNumber := parseFrequency(last)
	return isNumber
}

// cutLast parts a text at its last white space. Without any, last is empty.
func cutLast(text string) (before, last string) {
	space := strings.LastIndexFunc(text, unicode.IsSpace)
	if space < 0 {
		return text, ""
	}
	return strings.TrimSpace(text[:space]), strings.TrimSpace(text[space:])
}

func parseFrequency(field string) (float64, bool) {
	field = strings.Map(unit.Narrow, field)
	if !unicode.IsDigit(lastRune(field)) {
		return 0, false // not "inf" or "nan"
	}
	frequency, err := strconv.ParseFloat(field, 64)
	return frequency, err == nil
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }
