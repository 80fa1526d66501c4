package words

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// wordCost is what each word costs a path in a loop of words, in nats. Overlapping frames count the
// same evidence several times, so without it a breath or a long vowel would pass for a word.
const wordCost = 40

// silenceCost is what saying nothing costs where something is expected, so that a faint word is still heard.
const silenceCost = 40

// A Grammar says what may be said. Its zero value allows one word of the vocabulary, or one of the
// phrases that the model was trained on. Every grammar allows pauses, and saying nothing.
type Grammar struct {
	Connected bool     // allow any sequence of words of the vocabulary
	Phrases   []string // allow just one of these, whatever Connected says
}

// builder makes a graph whose links are labelled with entries of the dictionary.
type builder struct {
	*Model
	acoustic.Graph
}

func (m *Model) newBuilder(mayBeSilent bool) *builder {
	b := &builder{Model: m}
	b.Junction(mayBeSilent)
	return b
}

// word joins two junctions by each pronunciation of a word.
func (b *builder) word(from, to int32, word string, cost float64) error {
	first, end, err := b.entries(word)
	for entry := first; entry < end; entry++ {
		b.Links = append(b.Links, acoustic.Link{From: from, To: to, States: b.statesOf(entry), Label: int32(entry), Cost: cost})
	}
	return err
}

// tree adds phrases from junction 0, sharing their beginnings.
func (b *builder) tree(phrases []string) error {
	type branch struct {
		from int32
		word string
	}
	junctions := map[branch]int32{}
	for _, phrase := range phrases {
		at := int32(0)
		for _, word := range split(phrase) {
			key := branch{at, fold(word)}
			if junctions[key] == 0 {
				junctions[key] = b.Junction(false)
				if err := b.word(at, junctions[key], word, 0); err != nil {
					return err
				}
			}
			at = junctions[key]
		}
		b.Final[at] = b.Final[at] || at != 0 // a blank line is no phrase
	}
	return nil
}

// transcriptGraph allows the words of a text, in order.
func (m *Model) transcriptGraph(text string) (*acoustic.Graph, error) {
	b := m.newBuilder(split(text) == nil)
	return &b.Graph, b.tree([]string{text})
}

func (m *Model) grammarGraph(g Grammar) (*acoustic.Graph, error) {
	b := m.newBuilder(g.Connected && g.Phrases == nil)
	if !b.Final[0] {
		nothing := b.Junction(true)
		b.Links = append(b.Links, acoustic.Link{To: nothing, States: []int32{acoustic.Silence}, Label: acoustic.Pause, Cost: silenceCost})
	}
	if g.Phrases != nil {
		if err := b.tree(g.Phrases); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(b.Links, func(l acoustic.Link) bool { return l.Label != acoustic.Pause }) {
			return nil, errors.New("there is no phrase")
		}
		return &b.Graph, nil
	}
	to, cost := int32(0), float64(wordCost)
	if !g.Connected {
		to, cost = b.Junction(true), 0
		if err := b.tree(m.phrases); err != nil {
			return nil, err
		}
	}
	for _, word := range m.vocabulary {
		if err := b.word(0, to, word, cost); err != nil {
			return nil, fmt.Errorf("the vocabulary: %w", err)
		}
	}
	return &b.Graph, nil
}

// rivalsGraph allows one word of another graph, and gives each word a junction of its own to end at.
func (m *Model) rivalsGraph(g *acoustic.Graph) (rivals *acoustic.Graph, ends map[string]int32) {
	b, seen := m.newBuilder(false), map[int32]bool{acoustic.Pause: true}
	ends = map[string]int32{}
	for _, link := range g.Links {
		if seen[link.Label] {
			continue
		}
		word := m.spellings[link.Label]
		if seen[link.Label] = true; ends[word] == 0 {
			ends[word] = b.Junction(true)
		}
		b.Links = append(b.Links, acoustic.Link{To: ends[word], States: link.States, Label: link.Label})
	}
	return &b.Graph, ends
}
