package lexicon

import (
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/trie"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Word is an entry of the dictionary.
type Word struct {
	Codes []unit.Code
	Count float64
	Tag   uint8 // its place in Counts.Tags
}

// Counts is what a lexicon is made from.
type Counts struct {
	Alphabet *unit.Alphabet
	Words    []Word
	Unknown  float64 // how often, on the scale of the words' counts, a word is none of them
	Spelling Spelling
	Tags     []string // optional; the first is empty
}

func compareWords(a, b Word) int { return slices.Compare(a.Codes, b.Codes) }

// Merge sorts words, and joins those with the same codes under the tag of the commonest.
func Merge(words []Word) []Word {
	slices.SortStableFunc(words, compareWords)
	merged := words[:0]
	for _, w := range words {
		if n := len(merged) - 1; n >= 0 && slices.Equal(merged[n].Codes, w.Codes) {
			if w.Count > merged[n].Count {
				merged[n].Tag = w.Tag
			}
			merged[n].Count += w.Count
		} else {
			merged = append(merged, w)
		}
	}
	return merged
}

// Build makes a lexicon of words that are merged, and have no space.
func Build(c Counts) (*Lexicon, error) {
	size, total := c.Alphabet.Size(), c.Unknown
	for _, w := range c.Words {
		total += w.Count
	}
	alone := make([]float64, size)
	entries := make([]trie.Entry, 0, len(c.Words))
	for _, w := range c.Words {
		if len(w.Codes) == 1 {
			alone[w.Codes[0]] = w.Count / total
		}
		if len(w.Codes) <= LongestWord && w.Count > 0 {
			entries = append(entries, trie.Entry{Key: w.Codes, Value: lattice.CostOf(w.Count / total), Tag: w.Tag})
		}
	}
	words, err := trie.Build(entries, size)
	if err != nil {
		return nil, err
	}
	x := &Lexicon{Alphabet: c.Alphabet, words: words, bases: make([]uint32, size), rows: make([]lattice.Row, size), tags: c.Tags}
	if x.tags == nil {
		x.tags = []string{""}
	}
	x.guesses = guessTags(c.Words, size, len(x.tags))
	unknown := c.Unknown / total
	// A unit that was never a word by itself is still, rarely, one.
	leastAlone := unknown * 0.01 / float64(size)
	for code, p := range c.Spelling.probabilities(c.Alphabet) {
		p[lattice.Single] = min(max(unknown*p[lattice.Single]+alone[code], leastAlone, 1e-20), 1)
		p[lattice.First] *= unknown
		p[lattice.Begin] *= unknown
		for state := range p {
			x.rows[code][state] = lattice.CostOf(p[state])
		}
		x.bases[code] = words.Child(words[0].Base(), unit.Code(code)).Base()
	}
	x.rows[unit.Space] = lattice.Only(lattice.Single)
	return x, nil
}
