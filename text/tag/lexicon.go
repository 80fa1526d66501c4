package tag

import (
	"cmp"
	"math"
	"slices"
)

const (
	frequentFrom = 30    // occurrences; a rarer word teaches the guesser, and has no states of its own
	wordStates   = 1000  // the most states for frequent words
	guessWorth   = 0.4   // how many occurrences of a word a guess counts for
	leastShare   = 0.002 // of a word's occurrences, for a tag that it was not seen with to be tried
)

// material is a tagged corpus in numbers.
type material struct {
	vocabulary []string
	spellings  []spelling
	lowers     []string
	tagCount   int

	words, tags []int32
	ends        []int
}

func newMaterial(c *Corpus, tags []int32, tagCount int) *material {
	vocabulary, words := numbered(c.Tokens)
	m := &material{vocabulary: vocabulary.names, tagCount: tagCount, words: words, tags: tags, ends: c.Ends}
	m.spellings, m.lowers = make([]spelling, len(m.vocabulary)), make([]string, len(m.vocabulary))
	for w, word := range m.vocabulary {
		m.spellings[w], m.lowers[w] = spell(word)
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
	states  []candidate  // classes × tags: the state, or 0 for none, and -log P(tag | class)
}

// trainTrigram counts.
func trainTrigram(m *material) *trigram {
	l := &lexicon{material: m, model: &trigram{tags: m.tagCount, stateTags: []int32{int32(m.tagCount)}}}
	l.countWords()
	l.makeStates(l.classify())
	l.trainGuesser()
	l.listCandidates()
	path := make([]int32, len(m.words))
	for i, w := range m.words {
		path[i] = l.statesOf(l.classes[w])[m.tags[i]].state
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
	l.model.words, l.model.entries = make(map[string]int32, len(l.counts)), make([]entry, len(l.counts)+1)
	for w, counts := range l.counts {
		if len(counts) > 0 {
			l.model.words[l.vocabulary[w]] = int32(w)
			l.model.entries[w] = summarise(counts)
		}
	}
}

func summarise(counts []tagCount) entry {
	usual, total := slices.MaxFunc(counts, func(a, b tagCount) int { return cmp.Compare(a.count, b.count) }).tag, totalOf(counts)
	habits := both(uint64(usual), 1+bit(total < 3))
	for _, c := range counts {
		if c.count >= total/10 {
			habits += both(uint64(c.tag), 0)
		}
	}
	return entry{usual: usual, habits: uint32(habits)}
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
	classes, room := int32(looks), wordStates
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
	totals, byTag := make([]float32, classes), make([]float32, l.tagCount)
	for w, counts := range l.counts {
		for _, c := range counts {
			l.statesOf(l.classes[w])[c.tag].score += c.count
			totals[l.classes[w]] += c.count
			byTag[c.tag] += c.count
		}
	}
	for class, total := range totals {
		states := l.statesOf(int32(class))
		if total == 0 { // no word had this look, so one that does may have any tag
			for tag, count := range byTag {
				states[tag].score = count
			}
			total = float32(len(l.words))
		}
		for tag, c := range states {
			if c.score > 0 {
				states[tag] = candidate{int32(len(l.model.stateTags)), log(total / c.score)}
				l.model.stateTags = append(l.model.stateTags, int32(tag))
			}
		}
	}
	l.model.unseen = l.states[:int(looks)*l.tagCount]
}

func (l *lexicon) describe(f features, w int) features {
	return guessFeatures(f, l.vocabulary[w], &l.spellings[w], l.model.cousins(l.vocabulary[w], l.lowers[w], l.spellings[w].look))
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
		if clear(p); total > 0 && l.classes[w] < int32(looks) && total*leastShare < guessWorth {
			f = l.describe(f, w)
			l.model.guesser.Sum(p, f)
			softmax(p)
		}
		for _, c := range counts {
			p[c.tag] += float64(c.count) / guessWorth
		}
		total = total/guessWorth + 1
		for tag, c := range l.statesOf(l.classes[w]) {
			if c.state != 0 && p[tag] >= min(total*leastShare, 1) {
				l.model.candidates = append(l.model.candidates, candidate{c.state, c.score + log(float32(p[tag]/total))})
			}
		}
		l.model.entries[w+1].first = int32(len(l.model.candidates))
	}
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
