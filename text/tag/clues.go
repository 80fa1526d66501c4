package tag

import (
	"slices"

	"github.com/gohmm/hmm/internal/perceptron"
)

// clue is what is known of a word before the accurate model tags it.
type clue struct {
	*spelling
	word    string
	exact   uint64 // the word's hash, or 0 if the trigram model does not know it
	habits  uint64 // its habits in that model, or else its look
	cousins [2]uint16
	guess   uint16 // the trigram model's tag, plus one
	left    uint8  // how many words come before it in its sentence, up to reach
	right   uint8
}

// reach is how far to each side a word's features look.
const reach = 2

// clues is the evidence for words.
type clues []clue

// gather fills in the clues of a sentence, whose spellings are there already, and their lower case.
func (c clues) gather(s *search, words []string, lower func(i int) string, guesses []int32) {
	s.decode(words, guesses)
	for i, word := range words {
		k := &c[i]
		k.word, k.guess, k.cousins = word, uint16(guesses[i]+1), s.cousins(word, lower(i), k.look)
		k.left, k.right = uint8(min(i, reach)), uint8(min(len(words)-1-i, reach))
		k.exact, k.habits = 0, uint64(k.look)
		if w, ok := s.words[word]; ok {
			k.exact, k.habits = perceptron.Hash(word), uint64(s.entries[w].habits)
		}
	}
}

func (c clues) situation(int) int { return 0 }

func (c clues) features(f features, i int) features {
	edge := clue{spelling: &spelling{}}
	w, l1, l2, r1, r2 := &c[i], &edge, &edge, &edge, &edge
	if w.left > 0 {
		l1 = &c[i-1]
	}
	if w.left > 1 {
		l2 = &c[i-2]
	}
	if w.right > 0 {
		r1 = &c[i+1]
	}
	if w.right > 1 {
		r2 = &c[i+2]
	}
	guess, lookAt := uint64(w.guess), uint64(w.look)
	f = f[:0].add(
		w.exact, w.lower, w.shape, w.prefix[0], w.prefix[1], w.prefix[2],
		w.suffix[0], w.suffix[1], w.suffix[2], w.suffix[3],
		l1.lower, r1.lower, l2.lower, r2.lower, both(l1.lower, w.lower), both(w.lower, r1.lower),
		l1.suffix[tail(l1)], r1.suffix[tail(r1)],
		both(l1.shape, w.shape), both(w.shape, r1.shape),
		w.habits, r1.habits, l1.habits, both(lookAt, uint64(w.cousins[0])<<16|uint64(w.cousins[1])),
		both(lookAt, uint64(w.length)),
		both(guess, min(w.exact, 1)), both(uint64(r1.guess), uint64(r2.guess)), both(uint64(l1.guess), uint64(l2.guess)),
		both(w.lower, uint64(r1.guess)), both(w.lower, uint64(l1.guess)),
		both(both(l1.lower, l2.lower), lookAt), both(both(r1.lower, r2.lower), lookAt),
		both(w.habits, uint64(l1.guess)<<16|uint64(r1.guess)),
	)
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
		c[i].spelling = &m.spellings[w]
	}
	folds, corpus := min(3, len(m.ends)), &Corpus{Ends: m.ends}
	share(folds, workers, func(fold int) {
		first, end := fold*len(m.ends)/folds, (fold+1)*len(m.ends)/folds
		rest := m
		if folds > 1 {
			rest = m.without(first, end)
		}
		s := trainTrigram(rest).newSearch()
		for sentence := first; sentence < end; sentence++ {
			from, to := corpus.Bounds(sentence)
			c[from:to].gather(s, tokens[from:to], func(i int) string { return m.lowers[m.words[from+i]] }, guesses[from:to])
		}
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
