package tag

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/gohmm/hmm/internal/perceptron"
)

// turn is an utterance, as hashes.
type turn struct {
	words       []uint64
	whole       uint64
	speaker     uint64
	changed     bool // the utterance before was another speaker's
	responder   bool // another speaker opened the dialogue
	first, last bool // in its dialogue
}

// turns is the evidence for dialogue acts.
type turns []turn

func newTurns(c *Corpus, speakers bool) turns {
	all := make(turns, len(c.Tokens))
	for dialogue := range c.Ends {
		from, to := c.Bounds(dialogue)
		for i := from; i < to; i++ {
			t := &all[i]
			t.first, t.last = i == from, i == to-1
			eachWord(c.Tokens[i], func(word string) {
				t.words = append(t.words, perceptron.Hash(word))
				t.whole = both(t.whole, t.words[len(t.words)-1])
			})
			if speakers && c.Speakers != nil {
				t.speaker, t.changed = perceptron.Hash(c.Speakers[i]), i > from && c.Speakers[i] != c.Speakers[i-1]
				t.responder = c.Speakers[i] != c.Speakers[from]
			}
		}
	}
	return all
}

// eachWord splits an utterance, in lower case. A mark of punctuation is a word, and so is each
// character of a script that is written without spaces.
func eachWord(text string, visit func(word string)) {
	text = strings.ReplaceAll(strings.ToLower(composed(text)), "’", "'")
	start := -1
	for i, r := range text + " " {
		if !unspaced(r) && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == '\'') {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			visit(text[start:i])
		}
		if start = -1; !unicode.IsSpace(r) {
			visit(string(r))
		}
	}
}

// unspaced tells whether a character's script is written without spaces.
func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func (t turns) situation(i int) int { return int(bit(t[i].changed)) }

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// word is 0 beyond the utterance. A negative i counts from its end.
func (t *turn) word(i int) uint64 {
	if i < 0 {
		i += len(t.words)
	}
	if i < 0 || i >= len(t.words) {
		return 0
	}
	return t.words[i]
}

func (t *turn) size() uint64 { return uint64(bits.Len64(uint64(len(t.words)) * uint64(len(t.words)))) }

// echo tells roughly how much of an utterance repeats the one before.
func (t *turn) echo(before *turn) uint64 {
	const most = 64
	words, earlier, repeated := t.words[:min(len(t.words), most)], before.words[max(len(before.words)-most, 0):], 0
	for _, word := range words {
		repeated += int(bit(slices.Contains(earlier, word)))
	}
	return uint64(4*repeated/max(len(words), 1)<<8 | min(len(words), 3))
}

// around gives the two utterances to each side of one, nearest first. Those beyond the dialogue are blank.
func (t turns) around(i int) (before, after [2]turn) {
	for k := 0; k < 2 && !t[i-k].first; k++ {
		before[k] = t[i-k-1]
	}
	for k := 0; k < 2 && !t[i+k].last; k++ {
		after[k] = t[i+k+1]
	}
	return before, after
}

func (t turns) features(f features, i int) features {
	earlier, later := t.around(i)
	u, b, b2, a, a2 := &t[i], &earlier[0], &earlier[1], &later[0], &later[1]
	// What a neighbour's words mean depends on who said them.
	byB, byA := bit(u.changed), bit(a.changed)
	byB2, byA2 := 2*byB+bit(b2.speaker == u.speaker), 2*byA+bit(a2.speaker == u.speaker)
	who, opening := both(u.speaker, byB), both(u.word(0), u.word(1))
	f = f[:0].add(
		byB, who, both(who, byA), u.size(), both(u.size(), u.speaker),
		u.whole, both(u.whole, who), both(u.whole, both(who, byA)), both(u.whole, byB2),
		u.word(0), both(u.word(0), u.speaker), u.word(1), opening, both(opening, u.word(2)),
		u.word(-1), both(u.word(-1), u.word(-2)),

		both(byB, b.word(0)), both(byB, both(b.word(0), b.word(1))), both(byB, b.word(-1)), both(byB, b.size()), both(byB, b.whole),
		both(u.whole, both(byB, b.size())), both(u.whole, both(byB, b.word(-1))), both(u.word(0), both(byB, b.word(0))),
		both(who, u.echo(b)), both(byB2, b2.word(0)), both(byB2, b2.size()),

		both(byA, a.word(0)), both(byA, a.size()), both(byA, a.whole), both(both(byA, a.word(0)), u.size()),
		both(byA, a.echo(u)), both(byA2, a2.word(0)), both(byA2, a2.size()),
	)
	previous := uint64(0)
	for _, word := range u.words {
		f, previous = append(f, word, both(previous, word), both(word, u.speaker+1)), word
	}
	if len(u.words) <= 3 { // "yes" means little but for what it answers
		for _, word := range b.words {
			f = append(f, both(word, 2+byB))
		}
	}
	return f
}
