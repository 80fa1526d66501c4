package tag

import (
	"slices"

	"github.com/gohmm/hmm/metrics"
)

// Report compares a model's tags with the right ones. A word is unseen if training did not have it.
type Report struct {
	Tokens, UnseenTokens metrics.Tally
	// An entity is right if its type and both its ends are. It is unseen if any of its words is.
	Entities, UnseenEntities metrics.Matches
	// Classes has each type of entity or, if the tags are not entities, each tag.
	Classes map[string]metrics.Matches
}

// Evaluate tags a corpus and compares the result with its own tags. Each discovered intent stands
// for the right tag that it most often meets.
func (m *Model) Evaluate(c *Corpus, workers int) (*Report, error) {
	if err := c.check(true); err != nil {
		return nil, err
	}
	found, err := m.TagAll(c, workers)
	if err != nil {
		return nil, err
	}
	right := make([]string, len(c.Tags))
	for i, tag := range c.Tags {
		right[i] = composed(tag)
	}
	if m.kind == Intents {
		nameIntents(found, right)
	}
	r := &Report{Classes: map[string]metrics.Matches{}}
	for sentence := range c.Ends {
		from, to := c.Bounds(sentence)
		words, got, want := c.Tokens[from:to], found[from:to], right[from:to]
		if m.Entities() {
			m.scheme.rewrite(want) // it may be in another
			r.countEntities(Spans(got), Spans(want), func(s Span) bool { return slices.ContainsFunc(words[s.Start:s.End], m.unseen) })
		}
		for i, word := range words {
			same := got[i] == want[i]
			if r.Tokens.Count(same); m.unseen(word) {
				r.UnseenTokens.Count(same)
			}
			if !m.Entities() {
				r.addTo(got[i], metrics.Matches{Correct: int(bit(same)), Predicted: 1})
				r.addTo(want[i], metrics.Matches{Reference: 1})
			}
		}
	}
	return r, nil
}

func (m *Model) unseen(word string) bool {
	return m.trigram != nil && !m.trigram.words.lookUp(word).known()
}

func (r *Report) addTo(class string, more metrics.Matches) {
	more.Add(r.Classes[class])
	r.Classes[class] = more
}

func (r *Report) countEntities(got, want []Span, unseen func(Span) bool) {
	count := func(s Span, one metrics.Matches) {
		r.addTo(s.Type, one)
		if r.Entities.Add(one); unseen(s) {
			r.UnseenEntities.Add(one)
		}
	}
	for _, s := range want {
		count(s, metrics.Matches{Reference: 1})
	}
	for _, s := range got {
		for len(want) > 0 && want[0].Start < s.Start {
			want = want[1:]
		}
		count(s, metrics.Matches{Correct: int(bit(len(want) > 0 && want[0] == s)), Predicted: 1})
	}
}

func nameIntents(found, right []string) {
	met, names := map[[2]string]int{}, map[string]string{}
	for i, intent := range found {
		pair := [2]string{intent, right[i]}
		if met[pair]++; met[pair] > met[[2]string{intent, names[intent]}] {
			names[intent] = right[i]
		}
	}
	for i, intent := range found {
		found[i] = names[intent]
	}
}
