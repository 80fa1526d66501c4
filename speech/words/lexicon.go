package words

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gohmm/hmm/internal/textfile"
)

// A Lexicon gives the pronunciations of words, each a list of phonemes. Its keys are in lower case.
type Lexicon map[string][][]string

// ReadLexicon reads the format of CMUdict: on each line a word and its phonemes, split by spaces.
// A further pronunciation repeats the word, as word or word(2). The stress digits of phonemes in
// capitals are dropped. Comments begin with ;;; or a lone #.
func ReadLexicon(r io.Reader) (Lexicon, error) {
	text, err := textfile.Open(r, "")
	if err != nil {
		return nil, err
	}
	all, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	lexicon, line := Lexicon{}, 0
	for entry := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(all))) {
		line++
		fields := strings.Fields(entry)
		if comment := slices.Index(fields, "#"); comment >= 0 {
			fields = fields[:comment]
		}
		if len(fields) == 0 || strings.HasPrefix(fields[0], ";;;") {
			continue
		}
		if len(fields) == 1 {
			return nil, fmt.Errorf("line %d: %.40q has no phonemes; they follow the word, split by spaces", line, fields[0])
		}
		word, phonemes := fold(fields[0]), fields[1:]
		if open := strings.LastIndexByte(word, '('); open > 0 && strings.TrimLeft(word[open+1:], "0123456789") == ")" {
			word = word[:open]
		}
		for i, p := range phonemes {
			if bare := strings.TrimRight(p, "012"); bare != "" && bare == strings.ToUpper(bare) {
				phonemes[i] = bare
			}
		}
		if len(lexicon[word]) == mostPronunciations {
			return nil, fmt.Errorf("line %d: %q has more than %d pronunciations", line, word, mostPronunciations)
		}
		if !slices.ContainsFunc(lexicon[word], func(other []string) bool { return slices.Equal(other, phonemes) }) {
			lexicon[word] = append(lexicon[word], phonemes)
		}
	}
	if len(lexicon) == 0 {
		return nil, errors.New("there is no word in it")
	}
	return lexicon, nil
}

const mostPronunciations = 100
