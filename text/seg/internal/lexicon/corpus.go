package lexicon

import (
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Corpus is segmented text, with each word as its place in a vocabulary.
type Corpus struct {
	Alphabet   *unit.Alphabet
	vocabulary []Word // merged
	sentences  [][]int32
}

// NewCorpus counts words, which have no spaces. A character that they lack is read as one that they
// have, if the two share a code in the alphabet like.
func NewCorpus(sentences [][]string, like *unit.Alphabet) *Corpus {
	c := &Corpus{sentences: make([][]int32, len(sentences))}
	numbers := map[string]int32{}
	var texts []string
	var words []Word
	for i, sentence := range sentences {
		c.sentences[i] = make([]int32, len(sentence))
		for j, text := range sentence {
			number, seen := numbers[text]
			if !seen {
				number = int32(len(texts))
				numbers[text], texts, words = number, append(texts, text), append(words, Word{})
			}
			words[number].Count++
			c.sentences[i][j] = number
		}
	}
	characters := map[rune]float64{}
	for i, text := range texts {
		for _, r := range text {
			characters[r] += words[i].Count
		}
	}
	c.Alphabet = unit.NewAlphabet(characters, like.Variants(characters))
	window := new(unit.Window)
	for i, text := range texts {
		words[i].Codes = c.Alphabet.Encode(window, text)
	}
	c.vocabulary = Merge(slices.Clone(words))
	places := make([]int32, len(words))
	for i, w := range words {
		place, _ := slices.BinarySearchFunc(c.vocabulary, w, compareWords)
		places[i] = int32(place)
	}
	for _, sentence := range c.sentences {
		for j, number := range sentence {
			sentence[j] = places[number]
		}
	}
	return c
}

// discount is taken from each count, which overstates a rare word.
const discount = 0.5

// Without builds the lexicon of all sentences but those in [from, to).
//
// By Good and Turing's argument, unknown words are as common as words seen once, and look like them.
func (c *Corpus) Without(from, to int) (*Lexicon, error) {
	words := slices.Clone(c.vocabulary)
	for _, sentence := range c.sentences[from:to] {
		for _, place := range sentence {
			words[place].Count--
		}
	}
	words = slices.DeleteFunc(words, func(w Word) bool { return w.Count == 0 })
	counts := Counts{Alphabet: c.Alphabet, Words: words, Unknown: 1, Spelling: make(Spelling, c.Alphabet.Size())}
	for i, w := range words {
		if w.Count == 1 {
			counts.Unknown++
		}
		counts.Spelling.Add(w.Codes, 1/(w.Count*w.Count))
		words[i].Count -= discount
	}
	return Build(counts)
}
