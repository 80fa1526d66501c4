package lexicon

import (
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/trie"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// guess is the commonest tag of the words that begin with a unit, and of those that end with it.
type guess struct{ First, Last vote }

// vote is a tag, and its share of the words in 255ths.
type vote struct{ Tag, Share uint8 }

// TagNumber is the part of speech of a word: that in the dictionary, or else a guess from its first
// or last unit. It is 0 if there is none.
func (x *Lexicon) TagNumber(word []unit.Code) uint8 {
	if cell := x.words.Find(word); cell.Value() != trie.NoValue {
		return cell.Tag()
	}
	first, last := x.guesses[word[0]].First, x.guesses[word[len(word)-1]].Last
	if first.Share > last.Share {
		return first.Tag
	}
	return last.Tag
}

// Tag is the name of TagNumber.
func (x *Lexicon) Tag(word []unit.Code) string {
	if number := int(x.TagNumber(word)); number < len(x.tags) {
		return x.tags[number]
	}
	return ""
}

// HasTag tells whether a name is that of a part of speech.
func (x *Lexicon) HasTag(name string) bool { return slices.Contains(x.tags, name) }

// guessTags learns from the words of two or more units.
func guessTags(words []Word, codes, tags int) []guess {
	guesses := make([]guess, codes)
	if tags == 1 {
		return guesses
	}
	first, last := make([]int, codes*tags), make([]int, codes*tags)
	for _, w := range words {
		if n := len(w.Codes); n > 1 && w.Tag != 0 {
			first[int(w.Codes[0])*tags+int(w.Tag)]++
			last[int(w.Codes[n-1])*tags+int(w.Tag)]++
		}
	}
	for c := range guesses {
		guesses[c] = guess{elect(first[c*tags:][:tags]), elect(last[c*tags:][:tags])}
	}
	return guesses
}

func elect(counts []int) vote {
	winner, total := 0, 2 // so that one word makes no certainty
	for tag, count := range counts {
		if total += count; count > counts[winner] {
			winner = tag
		}
	}
	return vote{uint8(winner), uint8(255 * counts[winner] / total)}
}
