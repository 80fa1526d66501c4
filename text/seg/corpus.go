package seg

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gohmm/hmm/internal/textfile"
)

// ReadCorpus reads segmented UTF-8 text: a sentence or a paragraph on each line, with white space
// between words. If nearly all words carry a tag, as in 迈向/v, the tags are dropped.
func ReadCorpus(r io.Reader) ([][]string, error) {
	lines, err := ReadLines(r)
	if err != nil {
		return nil, err
	}
	var sentences [][]string
	var words, characters, tagged, tabbed int
	for _, line := range lines {
		sentence := strings.Fields(line)
		if len(sentence) == 0 {
			continue
		}
		sentences, words = append(sentences, sentence), words+len(sentence)
		if looksLikeRow(line, sentence) {
			tabbed++
		}
		for _, word := range sentence {
			bare := untag(word)
			if characters += utf8.RuneCountInString(bare); len(bare) < len(word) {
				tagged++
			}
		}
	}
	const longestMean = 8 // characters in a word; Chinese has under 2
	switch {
	case words == 0:
		return nil, errors.New("there are no words")
	case 2*tabbed > len(sentences):
		return nil, errors.New("this is a table of words and tags; give a sentence on each line, with spaces between its words")
	case characters > longestMean*words:
		return nil, fmt.Errorf("%w: a word has %d characters on average", ErrUnsegmented, characters/words)
	case 10*tagged >= 9*words:
		for _, sentence := range sentences {
			dropTags(sentence)
		}
	}
	return sentences, nil
}

// ErrUnsegmented is the error of [ReadCorpus] for raw text.
var ErrUnsegmented = errors.New("the text has no spaces between its words")

// ErrNotUTF8 is the cause of errors about the bytes of a corpus or a dictionary.
var ErrNotUTF8 = errors.New("the text is not UTF-8")

// ReadLines takes in a whole UTF-8 file, with any kind of line end, and without byte order marks.
func ReadLines(r io.Reader) (lines []string, err error) {
	err = textfile.EachLine(r, func(line []byte) error {
		switch {
		case !utf8.Valid(line):
			return ErrNotUTF8
		case bytes.IndexByte(line, 0) >= 0:
			return fmt.Errorf("it has a NUL byte, so %w", ErrNotUTF8)
		}
		lines = append(lines, strings.TrimPrefix(string(line), "\ufeff"))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return lines, nil
}

// looksLikeRow is true of a token with tags in columns, as in CoNLL files and dictionaries.
func looksLikeRow(line string, fields []string) bool {
	if len(fields) == 3 && hasFrequency(fields[0]+" "+fields[1]) && isTag(fields[2]) {
		return true
	}
	return len(fields) > 1 && (len(fields) == 2 || strings.Contains(line, "\t")) && !strings.ContainsFunc(fields[len(fields)-1], isWide)
}

func isWide(r rune) bool { return r >= utf8.RuneSelf }

// untag drops an ending such as /v, or /n]nt where the People's Daily corpus closes a compound.
func untag(word string) string {
	slash := strings.LastIndexByte(word, '/')
	if slash < 1 || !isTag(strings.Replace(word[slash+1:], "]", "", 1)) {
		return word
	}
	return word[:slash]
}

func dropTags(sentence []string) {
	for i, word := range sentence {
		if sentence[i] = untag(word); len(sentence[i]) > 1 {
			sentence[i] = strings.TrimPrefix(sentence[i], "[")
		}
	}
}

// isTag is true of an ASCII letter followed by letters, digits, hyphens and underscores.
func isTag(text string) bool {
	for i, r := range text {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z'
		if !letter && (i == 0 || (r < '0' || r > '9') && r != '-' && r != '_') {
			return false
		}
	}
	return text != ""
}
