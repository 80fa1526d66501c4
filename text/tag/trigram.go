package tag

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/gohmm/hmm/internal/perceptron"
)

// trigram is a second-order HMM. Its states are pairs of a tag and a class of words. Each frequent
// word is a class of its own; the others are classed by their look. A move is scored as
//
//	P(tag | two states before) × P(class | tag, state before)
//
// State 0 is the edge of a sentence, whose tag is one more than the last.
type trigram struct {
	tags      int
	stateTags []int32   // the tag of each state
	moves     []move    // states × states
	contexts  []float32 // rows of tags+1 log-probabilities

	words      map[string]int32
	entries    []entry     // of each word, and one more
	candidates []candidate // of each word in turn

	guesser *perceptron.Weights
	unseen  []candidate // looks × tags: the state, or 0 for none, and -log P(tag | look)
}

// move is what follows from two states in a row.
type move struct {
	context int32   // where their row begins in contexts
	class   float32 // log P(class of the second | its tag, the first)
}

// candidate is a state that a word can be in. The score is log P(word | state), but for a constant.
type candidate struct {
	state int32
	score float32
}

type entry struct {
	first  int32  // in candidates
	usual  int32  // the word's commonest tag
	habits uint32 // a hash of that, of the tags that it often has, and of whether it is rare
}

// cousins gives the usual tags, plus one, of a word in lower case and with a capital. They are 0
// for a form that is not known, or is the word itself.
func (m *trigram) cousins(word, lower string, l look) (tags [2]uint16) {
	if l > upperCase {
		return tags
	}
	if w, ok := m.words[lower]; ok && lower != word {
		tags[0] = uint16(m.entries[w].usual) + 1
	}
	initial, size := utf8.DecodeRuneInString(lower)
	title := append(utf8.AppendRune(make([]byte, 0, 32), unicode.ToTitle(initial)), lower[size:]...)
	if w, ok := m.words[string(title)]; ok && string(title) != word {
		tags[1] = uint16(m.entries[w].usual) + 1
	}
	return tags
}

func (m *trigram) candidatesOf(word int32) []candidate {
	return m.candidates[m.entries[word].first:m.entries[word+1].first]
}

// How far behind the best, in logarithms, a path and a guessed tag are still tried.
const beam, guessBeam = 6, 6

// hypothesis is the best path that ends in a certain two states.
type hypothesis struct {
	score   float32
	context int32
	state   int32
	before  int32 // the hypothesis that it extends
}

// search is the memory for tagging on one goroutine.
type search struct {
	*trigram
	beam       float32
	hypotheses []hypothesis
	guessed    []candidate
	scores     []float64
	features   features
}

func (m *trigram) newSearch() *search {
	return &search{trigram: m, beam: beam, scores: make([]float64, m.tags)}
}

// lookUp gives at least one candidate for any word. They are valid until the next call.
func (s *search) lookUp(word string) []candidate {
	if w, ok := s.words[word]; ok {
		return s.candidatesOf(w)
	}
	spelt, lower := spell(word)
	s.features = guessFeatures(s.features, word, &spelt, s.cousins(word, lower, spelt.look))
	s.guesser.Sum(s.scores, s.features)
	states, top := s.unseen[int(spelt.look)*s.tags:][:s.tags], math.Inf(-1)
	for tag, c := range states {
		if c.state != 0 && s.scores[tag] > top {
			top = s.scores[tag]
		}
	}
	s.guessed = s.guessed[:0]
	for tag, c := range states {
		if behind := s.scores[tag] - top; c.state != 0 && behind > -guessBeam {
			s.guessed = append(s.guessed, candidate{c.state, c.score + float32(behind)})
		}
	}
	return s.guessed
}

// decode is Viterbi's search over the candidates of each word, within a beam.
func (s *search) decode(words []string, tags []int32) {
	s.hypotheses = append(s.hypotheses[:0], hypothesis{context: s.moves[0].context})
	from, top := 0, float32(0)
	for _, word := range words {
		next := len(s.hypotheses)
		top = s.extend(from, top, s.lookUp(word))
		from = next
	}
	best, top := from, float32(math.Inf(-1))
	for i := from; i < len(s.hypotheses); i++ {
		h := &s.hypotheses[i]
		if score := h.score + s.contexts[int(h.context)+s.tags]; score > top {
			best, top = i, score
		}
	}
	for i := range slices.Backward(words) {
		h := &s.hypotheses[best]
		tags[i], best = s.stateTags[h.state], int(h.before)
	}
}

// extend adds the hypotheses for a word, and gives their best score. Those for the word before
// begin at from, are in order of state, and have a best score of top, which is taken out so that
// a long sentence costs no digits.
func (s *search) extend(from int, top float32, candidates []candidate) float32 {
	all, end, states := s.hypotheses, len(s.hypotheses), len(s.stateTags)
	nextTop := float32(-math.MaxFloat32)
	for _, c := range candidates {
		given := s.contexts[s.stateTags[c.state]:]
		for i := from; i < end; {
			state, best, before := all[i].state, all[i].score+given[all[i].context], i
			for i++; i < end && all[i].state == state; i++ {
				if score := all[i].score + given[all[i].context]; score > best {
					best, before = score, i
				}
			}
			m := s.moves[int(state)*states+int(c.state)]
			if best += m.class + c.score - top; best >= nextTop-s.beam {
				all = append(all, hypothesis{best, m.context, c.state, int32(before)})
				if best > nextTop {
					nextTop = best
				}
			}
		}
	}
	if len(all) > end+1 {
		kept := end
		for _, h := range all[end:] {
			if h.score >= nextTop-s.beam {
				all[kept] = h
				kept++
			}
		}
		all = all[:kept]
	}
	s.hypotheses = all
	return nextTop
}
