package tag

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/perceptron"
)

// hypothesis is the best path that ends in a certain two states.
type hypothesis struct {
	cost    int32
	state   int32
	context int // where the row of its two states begins
	before  int // the hypothesis that it extends
}

// search is the memory for tagging with a trigram model on one goroutine.
type search struct {
	*trigram
	crowd      int // so many hypotheses call for settling
	hashes     []uint64
	entries    []entry // of the words last decoded
	hypotheses []hypothesis
	guessed    []candidate
	scores     []float64
	features   features
}

func (m *trigram) newSearch() *search {
	return &search{trigram: m, crowd: 1 << 14, scores: make([]float64, m.tags)}
}

// decode gives the tags of some sentences.
func (s *search) decode(c *Corpus, tags []int32) {
	s.lookUp(c.Tokens)
	for i := range c.Ends {
		from, to := c.Bounds(i)
		s.viterbi(c.Tokens[from:to], s.entries[from:to], tags[from:to])
	}
}

// lookUp works in stages, so that the waits for memory overlap.
func (s *search) lookUp(words []string) {
	s.hashes, s.entries = nums.Resize(s.hashes, len(words)), nums.Resize(s.entries, len(words))
	for i, word := range words {
		s.hashes[i] = perceptron.Hash(word)
	}
	for i, hash := range s.hashes {
		s.entries[i] = s.words[s.words.home(hash)]
	}
	for i, hash := range s.hashes {
		if s.entries[i].hash != hash {
			s.entries[i] = *s.words.lookUp(words[i])
		}
	}
}

// candidatesOf gives at least one for any word. They are valid until the next call.
func (s *search) candidatesOf(word string, e *entry) []candidate {
	if e.known() {
		return s.candidates[e.first:][:e.count]
	}
	return s.guess(word)
}

func (s *search) guess(word string) []candidate {
	word = composed(word)
	spelt := spell(word)
	s.features = guessFeatures(s.features, word, &spelt, s.words.cousins(&spelt))
	s.guesser.Sum(s.scores, s.features)
	states, top := s.unseen[int(spelt.look)*s.tags:][:s.tags], math.Inf(-1)
	for tag, c := range states {
		if c.state != 0 && s.scores[tag] > top {
			top = s.scores[tag]
		}
	}
	s.guessed = s.guessed[:0]
	for tag, c := range states {
		if behind := (top - s.scores[tag]) * costUnit; behind < float64(s.beam) && c.state != 0 {
			s.guessed = append(s.guessed, candidate{c.state, c.cost + int16(behind+0.5)})
		}
	}
	return s.guessed
}

// viterbi searches the candidates of each word of a sentence, within a beam.
func (s *search) viterbi(words []string, entries []entry, tags []int32) {
	s.hypotheses = append(s.hypotheses[:0], hypothesis{context: s.moves[0].row() * (s.tags + 1)})
	from, least, crowd := 0, int32(0), s.crowd
	for i, word := range words {
		if len(s.hypotheses) > crowd {
			from -= s.settle(from, tags[:i])
			crowd = max(s.crowd, 2*len(s.hypotheses))
		}
		next := len(s.hypotheses)
		least = s.extend(from, least, s.candidatesOf(word, &entries[i]))
		from = next
	}
	best, least := from, math.MaxInt32
	for i := from; i < len(s.hypotheses); i++ {
		h := &s.hypotheses[i]
		if cost := h.cost + int32(s.contexts[h.context+s.tags]); cost < least {
			best, least = i, cost
		}
	}
	s.trace(best, tags)
}

// trace follows a hypothesis for the last of some tags back to the first hypothesis.
func (s *search) trace(last int, tags []int32) {
	for i := len(tags) - 1; last > 0; i-- {
		h := &s.hypotheses[last]
		tags[i], last = int32(s.stateTags[h.state]), h.before
	}
}

// settle keeps the memory for a long sentence small. It writes the tags that the latest hypotheses,
// which begin at from, all agree on, and drops what lies behind them. It gives how many it dropped.
func (s *search) settle(from int, tags []int32) int {
	var paths []int
	for i := from; i < len(s.hypotheses); i++ {
		paths = append(paths, i)
	}
	for ; len(paths) > 1; tags = tags[:len(tags)-1] {
		for i, path := range paths {
			paths[i] = s.hypotheses[path].before
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
	}
	common := paths[0]
	s.trace(common, tags)
	s.hypotheses = slices.Delete(s.hypotheses, 0, common)
	for i := range s.hypotheses {
		s.hypotheses[i].before -= common
	}
	return common
}

// extend adds the hypotheses for a word, and gives their least cost. Those for the word before
// begin at from, and are in order of state. Their least cost is taken out, so that no sum overflows.
func (s *search) extend(from int, least int32, candidates []candidate) int32 {
	end, states := len(s.hypotheses), len(s.stateTags)
	room := (end - from) * len(candidates)
	all := slices.Grow(s.hypotheses, room)
	old, fresh := all[from:end], all[end:end+room]
	n, nextLeast := 0, int32(math.MaxInt32/2)
	for _, c := range candidates {
		given := s.contexts[s.stateTags[c.state]:]
		for i := 0; i < len(old); {
			state, best, before := old[i].state, old[i].cost+int32(given[old[i].context]), i
			for i++; i < len(old) && old[i].state == state; i++ {
				if cost := old[i].cost + int32(given[old[i].context]); cost < best {
					best, before = cost, i
				}
			}
			best += int32(c.cost) - least
			m := s.moves[int(state)*states+int(c.state)]
			best += int32(m.class())
			fresh[n] = hypothesis{best, int32(c.state), m.row() * (s.tags + 1), from + before}
			nextLeast = min(nextLeast, best)
			n++
		}
	}
	kept := 0
	for _, h := range fresh[:n] {
		fresh[kept] = h
		kept += int(bit(h.cost <= nextLeast+s.beam))
	}
	s.hypotheses = all[:end+kept]
	return nextLeast
}
