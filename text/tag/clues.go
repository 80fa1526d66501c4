package tag

import (
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

// clue is what is known of a word before the accurate model tags it.
type clue struct {
	*spelling
	word     string
	known    bool   // to the trigram model
	habits   uint16 // in that model, or else its look
	cousins  [2]uint8
	guess    uint16 // the trigram model's tag, plus one
	left     uint8  // how many words come before it in its sentence, up to reach
	right    uint8
	capitals uint8 // roughly, the share of its sentence's words that have them
}

// reach is how far to each side a word's features look.
const reach = 4

// clues has one for each word.
type clues []clue

// wordEvidence looks further for entities, which few words give away by themselves.
type wordEvidence struct {
	all      clues
	entities bool
}

// gather fills in the clues of some sentences, whose words and spellings are there already.
func (c clues) gather(s *search, text *Corpus, guesses []int32) {
	s.decode(text, guesses)
	for sentence := range text.Ends {
		from, to := text.Bounds(sentence)
		capitals := 0
		for i := from; i < to; i++ {
			capitals += int(bit(c[i].look == capitalised || c[i].look == upperCase))
		}
		for i := from; i < to; i++ {
			c[i].capitals = uint8(min(capitals, 1) + 3*capitals/(to-from+1))
			k, e := &c[i], &s.entries[i]
			k.guess, k.cousins = uint16(guesses[i]+1), s.words.cousins(k.spelling)
			k.left, k.right = uint8(min(i-from, reach)), uint8(min(to-1-i, reach))
			if k.known, k.habits = e.known(), e.habits; !k.known {
				k.habits = uint16(k.look)
			}
		}
	}
}

// edge is what lies beyond a sentence.
var edge = clue{spelling: &spelling{}}

func (wordEvidence) situation(int) int { return 0 }

func (c wordEvidence) features(f features, i int) features {
	w, l1, l2, r1, r2 := &c.all[i], &edge, &edge, &edge, &edge
	if w.left > 0 {
		l1 = &c.all[i-1]
	}
	if w.left > 1 {
		l2 = &c.all[i-2]
	}
	if w.right > 0 {
		r1 = &c.all[i+1]
	}
	if w.right > 1 {
		r2 = &c.all[i+2]
	}
	guess, lookAt := uint64(w.guess), uint64(w.look)
	f = f[:0].add(
		w.exact*bit(w.known), w.lower, w.shape, w.prefix[0], w.prefix[1], w.prefix[2],
		w.suffix[0], w.suffix[1], w.suffix[2], w.suffix[3],
		l1.lower, r1.lower, l2.lower, r2.lower, both(l1.lower, w.lower), both(w.lower, r1.lower),
		l1.suffix[tail(l1)], r1.suffix[tail(r1)],
		both(l1.shape, w.shape), both(w.shape, r1.shape),
		uint64(w.habits), uint64(r1.habits), uint64(l1.habits), both(lookAt, uint64(w.cousins[0])<<16|uint64(w.cousins[1])),
		both(lookAt, uint64(w.length)),
		both(guess, bit(w.known)), both(uint64(r1.guess), uint64(r2.guess)), both(uint64(l1.guess), uint64(l2.guess)),
		both(w.lower, uint64(r1.guess)), both(w.lower, uint64(l1.guess)),
		both(both(l1.lower, l2.lower), lookAt), both(both(r1.lower, r2.lower), lookAt),
		both(uint64(w.habits), uint64(l1.guess)<<16|uint64(r1.guess)),
	)
	if c.entities {
		f = f.add(both(both(l1.shape, w.shape), r1.shape), both(uint64(w.capitals), both(lookAt, guess)))
		for k := 1; k <= int(w.left); k++ {
			f = append(f, both(c.all[i-k].lower, lookAt<<2|2))
		}
		for k := 1; k <= int(w.right); k++ {
			f = append(f, both(c.all[i+k].lower, lookAt<<2|3))
		}
	}
	return f.addLetters(w.word, w.look)
}

// tail is the suffix of a neighbour that tells most.
func tail(c *clue) int {
	if c.look == uncased {
		return 0
	}
	return 2
}

// heldOutClues gives each part of the material the clues from a trigram model of the other parts,
// so that they are as often wrong or missing as they will be in use.
func heldOutClues(m *material, tokens []string, workers int) clues {
	c, guesses := make(clues, len(tokens)), make([]int32, len(tokens))
	for i, w := range m.words {
		c[i].spelling, c[i].word = &m.spellings[w], m.vocabulary[w]
	}
	folds, corpus := min(2, len(m.ends)), &Corpus{Tokens: tokens, Ends: m.ends}
	parallel.For(folds, workers, func(_, fold int) {
		first, end := fold*len(m.ends)/folds, (fold+1)*len(m.ends)/folds
		rest := m
		if folds > 1 {
			rest = m.without(first, end)
		}
		from, to := corpus.start(first), corpus.start(end)
		c[from:to].gather(trainTrigram(rest).newSearch(), corpus.part(first, end), guesses[from:to])
	})
	return c
}

// without leaves out the sentences from first up to end.
func (m *material) without(first, end int) *material {
	corpus := &Corpus{Ends: m.ends}
	rest, from, to := *m, corpus.start(first), corpus.start(end)
	rest.words, rest.tags = slices.Concat(m.words[:from], m.words[to:]), slices.Concat(m.tags[:from], m.tags[to:])
	rest.ends = slices.Clone(m.ends[:first])
	for _, e := range m.ends[end:] {
		rest.ends = append(rest.ends, e-(to-from))
	}
	return &rest
}
