package seg

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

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
