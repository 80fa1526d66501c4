package tag

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
)

// frequentFrom is a number of occurrences. A rarer word teaches the guesser, and has no states of its own.
const frequentFrom = 25

// material is a tagged corpus in numbers.
type material struct {
	tuning
	vocabulary []string
	spellings  []spelling
	tagCount   int
	outside    int32 // the tag of what is in no entity, or -1

	words, tags []int32
	ends        []int
}

func (model *Model) newMaterial(c *Corpus, tags []int32) *material {
	vocabulary, words := numbered(c.Tokens)
	m := &material{tuning: model.tuning(), vocabulary: vocabulary.names, tagCount: len(model.tags), outside: none, words: words, tags: tags, ends: c.Ends}
	if model.Entities() {
		m.outside = int32(slices.Index(model.tags, "O"))
	}
	m.spellings = make([]spelling, len(m.vocabulary))
	for w, word := range m.vocabulary {
		m.spellings[w] = spell(word)
	}
	return m
}

type tagCount struct {
	tag   int32
	count float32
}

func totalOf(counts []tagCount) (total float32) {
	for _, c := range counts {
		total += c.count
	}
	return total
}

// lexicon is the part of training that concerns words.
type lexicon struct {
	*material
	model   *trigram
	counts  [][]tagCount // of each word
	classes []int32      // of each word
	states  []candidate  // classes × tags: the state, or 0 for none, and the cost of 1 / P(tag | class)
}

// trainTrigram counts.
func trainTrigram(m *material) *trigram {
	l := &lexicon{material: m, model: &trigram{tags: m.tagCount, beam: m.beam, stateTags: []uint16{uint16(m.tagCount)}}}
	l.countWords()
	l.makeStates(l.classify())
	l.trainGuesser()
	l.listCandidates()
	path := make([]int32, len(m.words))
	for i, w := range m.words {
		path[i] = int32(l.statesOf(l.classes[w])[m.tags[i]].state)
	}
	l.model.countMoves(path, m.ends)
	return l.model
}

func (l *lexicon) statesOf(class int32) []candidate {
	return l.states[int(class)*l.tagCount:][:l.tagCount]
}

func (l *lexicon) countWords() {
	l.counts = make([][]tagCount, len(l.vocabulary))
	for i, w := range l.words {
		if k := slices.IndexFunc(l.counts[w], func(c tagCount) bool { return c.tag == l.tags[i] }); k >= 0 {
			l.counts[w][k].count++
		} else {
			l.counts[w] = append(l.counts[w], tagCount{l.tags[i], 1})
		}
	}
	l.model.words = make(dictionary, 1<<bits.Len(uint(len(l.counts)*3/2)))
	for w, counts := range l.counts {
		if hash := l.spellings[w].exact; len(counts) > 0 {
			*l.model.words.find(hash) = summarise(hash, counts)
		}
	}
}

// summarise gives an entry whose candidates are still to be listed.
func summarise(hash uint64, counts []tagCount) entry {
	usual, total := slices.MaxFunc(counts, func(a, b tagCount) int { return cmp.Compare(a.count, b.count) }).tag, totalOf(counts)
	habits := both(uint64(usual), 1+bit(total < 3))
	for _, c := range counts {
		if c.count >= total/10 {
			habits += both(uint64(c.tag), 0)
		}
	}
	return entry{hash: hash, habits: uint16(habits), count: 1, usual: uint8(usual%math.MaxUint8) + 1}
}

// classify gives the commonest words a class each, while there is room for their states. It
// returns the number of classes.
func (l *lexicon) classify() int32 {
	l.classes = make([]int32, len(l.counts))
	var frequent []int
	for w, counts := range l.counts {
		if l.classes[w] = int32(l.spellings[w].look); totalOf(counts) >= frequentFrom {
			frequent = append(frequent, w)
		}
	}
	slices.SortStableFunc(frequent, func(a, b int) int { return cmp.Compare(totalOf(l.counts[b]), totalOf(l.counts[a])) })
	classes, room := int32(looks), min(max(len(l.words)/400, l.wordStates), 2*l.wordStates) // moves take the square of this
	for _, w := range frequent {
		if room -= len(l.counts[w]); room < 0 {
			break
		}
		l.classes[w] = classes
		classes++
	}
	return classes
}

func (l *lexicon) makeStates(classes int32) {
	l.states = make([]candidate, int(classes)*l.tagCount)
	byClass, byTag := make([]float32, len(l.states)), make([]float32, l.tagCount)
	for w, counts := range l.counts {
		for _, c := range counts {
			byClass[int(l.classes[w])*l.tagCount+int(c.tag)] += c.count
			byTag[c.tag] += c.count
		}
	}
	for class := range classes {
		counts := byClass[int(class)*l.tagCount:][:l.tagCount]
		if nums.Sum(counts) == 0 { // no word had this look, so one that does may have any tag
			counts = byTag
		}
		for tag, count := range counts {
			if count > 0 {
				l.statesOf(class)[tag] = candidate{uint16(len(l.model.stateTags)), costOf(nums.Sum(counts)/count) + int16(bit(int32(tag) == l.outside))*l.outsideCost}
				l.model.stateTags = append(l.model.stateTags, uint16(tag))
			}
		}
	}
	l.model.unseen = l.states[:int(looks)*l.tagCount]
}

func (l *lexicon) describe(f features, w int) features {
	return guessFeatures(f, l.vocabulary[w], &l.spellings[w], l.model.words.cousins(&l.spellings[w]))
}

func (l *lexicon) trainGuesser() {
	var g guessTrainer
	var f features
	for w, counts := range l.counts {
		if len(counts) > 0 && totalOf(counts) < frequentFrom {
			f = l.describe(f, w)
			g.add(f, counts)
		}
	}
	l.model.guesser = g.train(l.tagCount)
}

// listCandidates adds a guess to each word's counts, so that a rare word can take a new tag.
func (l *lexicon) listCandidates() {
	var f features
	p := make([]float64, l.tagCount)
	for w, counts := range l.counts {
		total := float64(totalOf(counts))
		if total == 0 {
			continue
		}
		if clear(p); l.classes[w] < int32(looks) && total*l.leastShare < l.guessWorth {
			f = l.describe(f, w)
			l.model.guesser.Sum(p, f)
			softmax(p)
		}
		for _, c := range counts {
			p[c.tag] += float64(c.count) / l.guessWorth
		}
		total = total/l.guessWorth + 1
		first := len(l.model.candidates)
		for tag, c := range l.statesOf(l.classes[w]) {
			if c.state != 0 && p[tag] >= min(total*l.leastShare, 1) {
				l.model.candidates = append(l.model.candidates, candidate{c.state, c.cost + costOf(float32(p[tag]/total))})
			}
		}
		listed := l.model.candidates[first:]
		slices.SortStableFunc(listed, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
		e := l.model.words.find(l.spellings[w].exact)
		e.first, e.count = uint32(first), uint8(min(len(listed), math.MaxUint8))
	}
}
