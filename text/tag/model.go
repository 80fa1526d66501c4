// Package tag gives each token of a sentence a tag, such as its part of speech or its place in a
// name, and each utterance of a dialogue its act.
//
// Put tagged sentences in a [Corpus], or read them with a [Reader], and call [Train]. The default
// model is a trigram HMM. [Options.Accurate] adds scores that are trained to correct it. [Discover]
// finds acts in dialogues that have no tags.
package tag

import (
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
)

// Kind is how a model works.
type Kind uint32

// The kinds.
const (
	Trigram  Kind = iota // the default for words
	Accurate             // for words
	Acts                 // for utterances, learnt from tags
	Intents              // for utterances, discovered
)

func (k Kind) String() string { return [...]string{"trigram", "accurate", "acts", "intents"}[k] }

// Model is a tagger. It never changes, and goroutines may share it.
type Model struct {
	kind     Kind
	tags     []string // entities are in IOBES
	scheme   scheme
	speakers bool

	trigram *trigram // for words
	linear  *linear  // for all but Trigram

	taggers sync.Pool
}

// Kind says how the model works.
func (m *Model) Kind() Kind { return m.kind }

// Dialogue tells whether the model's tokens are whole utterances.
func (m *Model) Dialogue() bool { return m.kind == Acts || m.kind == Intents }

// Speakers tells whether the model needs to know who said each utterance.
func (m *Model) Speakers() bool { return m.speakers }

// Entities tells whether the model's tags mark entities, which [Spans] can find.
func (m *Model) Entities() bool { return m.scheme != nil }

// Tags lists the tags that the model can give, in order.
func (m *Model) Tags() []string {
	tags := slices.Clone(m.tags)
	if m.Entities() {
		tags = []string{"O"}
		for _, tag := range m.tags {
			if p, kind := parseTag(tag); p != outside {
				some := []string{"B-" + kind, "I-" + kind, "I-" + kind, "B-" + kind}
				m.scheme.rewrite(some)
				tags = append(tags, some...)
			}
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// Tag tags one sentence of any length, on the caller's goroutine. Entity tags are well formed, in
// the scheme of the training data. For a dialogue with speakers, use TagAll.
func (m *Model) Tag(tokens []string) []string {
	tags := make([]string, len(tokens))
	if len(tokens) > 0 {
		m.tagPart(&Corpus{Tokens: tokens, Ends: []int{len(tokens)}}, tags)
	}
	return tags
}

// TagAll gives a tag for each token of a corpus, whose own tags it ignores. It uses up to so many
// goroutines, with the same result for any number.
func (m *Model) TagAll(c *Corpus, workers int) ([]string, error) {
	if err := c.check(false); err != nil {
		return nil, err
	}
	if m.speakers && c.Speakers == nil && len(c.Tokens) > 0 {
		return nil, errNoSpeakers
	}
	const tokensPerPart = 4096
	cuts := []int{0}
	for i, end := range c.Ends {
		if end-c.start(cuts[len(cuts)-1]) >= tokensPerPart || i == len(c.Ends)-1 {
			cuts = append(cuts, i+1)
		}
	}
	tags := make([]string, len(c.Tokens))
	parallel.For(len(cuts)-1, workers, func(_, i int) {
		m.tagPart(c.part(cuts[i], cuts[i+1]), tags[c.start(cuts[i]):c.start(cuts[i+1])])
	})
	return tags, nil
}

// tagger is the memory that tagging reuses.
type tagger struct {
	search    *search
	states    []int32
	clues     clues
	spellings []spelling
}

func (m *Model) tagPart(c *Corpus, tags []string) {
	t, _ := m.taggers.Get().(*tagger)
	if t == nil {
		if t = new(tagger); m.trigram != nil {
			t.search = m.trigram.newSearch()
		}
	}
	defer m.taggers.Put(t)

	t.states = nums.Resize(t.states, len(tags))
	switch m.kind {
	case Trigram:
		t.search.decode(c, t.states)
	case Accurate:
		t.gatherClues(c)
		m.linear.decode(m.linear.newScorer(wordEvidence{t.clues, m.Entities()}), c.Ends, t.states)
	case Acts:
		m.linear.decode(m.linear.newScorer(newTurns(c, m.speakers)), c.Ends, t.states)
	case Intents:
		m.linear.decode(m.linear.newScorer(newBags(c, m.speakers)), c.Ends, t.states)
	}
	for i, state := range t.states {
		for int(state) >= len(m.tags) { // in a later situation
			state -= int32(len(m.tags))
		}
		tags[i] = m.tags[state]
	}
	for i := 0; m.Entities() && i < len(c.Ends); i++ {
		m.scheme.rewrite(tags[c.start(i):c.Ends[i]])
	}
}

func (t *tagger) gatherClues(c *Corpus) {
	n := len(c.Tokens)
	t.clues, t.spellings = nums.Resize(t.clues, n), nums.Resize(t.spellings, n)
	for i, word := range c.Tokens {
		word = composed(word)
		t.spellings[i] = spell(word)
		t.clues[i].spelling, t.clues[i].word = &t.spellings[i], word
	}
	t.clues.gather(t.search, c, t.states)
}
