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
	lexicon := Lexicon{}
	if err := textfile.EachLine(text, lexicon.addLine); err != nil {
		return nil, err
	}
	if len(lexicon) == 0 {
		return nil, errors.New("there is no word in it")
	}
	return lexicon, nil
}

func (l Lexicon) addLine(line []byte) error {
	fields := strings.Fields(string(line))
	if comment := slices.Index(fields, "#"); comment >= 0 {
		fields = fields[:comment]
	}
	if len(fields) == 0 || strings.HasPrefix(fields[0], ";;;") {
		return nil
	}
	if len(fields) == 1 {
		return fmt.Errorf("%.40q has no phonemes; they follow the word, split by spaces", fields[0])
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
	if len(l[word]) == mostPronunciations {
		return fmt.Errorf("%q has more than %d pronunciations", word, mostPronunciations)
	}
	if !slices.ContainsFunc(l[word], func(other []string) bool { return slices.Equal(other, phonemes) }) {
		l[word] = append(l[word], phonemes)
	}
	return nil
}

const mostPronunciations = 100
