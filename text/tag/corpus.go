package tag

import (
	"errors"
	"fmt"
	"math"
)

// Corpus is sentences, end to end. In a corpus of dialogues, a token is a whole utterance and a
// sentence is a dialogue.
type Corpus struct {
	Tokens   []string
	Tags     []string // one for each token, or nil
	Speakers []string // one for each utterance, or nil
	Ends     []int    // the index after the last token of each sentence
}

// Add appends a sentence. Tags may be nil if they are for every sentence.
func (c *Corpus) Add(tokens, tags []string) {
	c.Tokens, c.Tags = append(c.Tokens, tokens...), append(c.Tags, tags...)
	c.endSentence()
}

func (c *Corpus) endSentence() {
	if len(c.Tokens) > c.start(len(c.Ends)) {
		c.Ends = append(c.Ends, len(c.Tokens))
	}
}

// Bounds gives the tokens of a sentence: from the first, up to but not including the second.
func (c *Corpus) Bounds(sentence int) (from, to int) { return c.start(sentence), c.Ends[sentence] }

func (c *Corpus) start(sentence int) int {
	if sentence == 0 {
		return 0
	}
	return c.Ends[sentence-1]
}

// part is the sentences from first up to end, without their tags.
func (c *Corpus) part(first, end int) *Corpus {
	from, to := c.start(first), c.start(end)
	p := &Corpus{Tokens: c.Tokens[from:to], Ends: make([]int, end-first)}
	if c.Speakers != nil {
		p.Speakers = c.Speakers[from:to]
	}
	for i := range p.Ends {
		p.Ends[i] = c.Ends[first+i] - from
	}
	return p
}

const maxTokens = math.MaxInt32 / 2

var errNoTokens = errors.New("there are no tokens")

func (c *Corpus) check(tagged bool) error {
	switch n := len(c.Tokens); {
	case n > maxTokens:
		return fmt.Errorf("%d tokens are too many for one call", n)
	case tagged && n == 0:
		return errNoTokens
	case tagged && len(c.Tags) != n:
		return fmt.Errorf("there are %d tokens but %d tags", n, len(c.Tags))
	case c.Speakers != nil && len(c.Speakers) != n:
		return fmt.Errorf("there are %d utterances but %d speakers", n, len(c.Speakers))
	case c.start(len(c.Ends)) != n:
		return fmt.Errorf("there are %d tokens, but the last sentence ends at %d", n, c.start(len(c.Ends)))
	}
	for i := range c.Ends {
		if from, to := c.Bounds(i); from >= to {
			return fmt.Errorf("sentence %d has no tokens", i+1)
		}
	}
	return nil
}

// numbering gives strings numbers, in the order they are first seen.
type numbering struct {
	names   []string
	numbers map[string]int32
}

func (n *numbering) number(name string) int32 {
	number, ok := n.numbers[name]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[string]int32{}
		}
		number = int32(len(n.names))
		n.numbers[name], n.names = number, append(n.names, name)
	}
	return number
}

// numbered gives the distinct strings, composed, and the number of each of the given ones.
func numbered(all []string) (*numbering, []int32) {
	n, numbers := new(numbering), make([]int32, len(all))
	for i, name := range all {
		var seen bool
		if numbers[i], seen = n.numbers[name]; !seen {
			numbers[i] = n.number(composed(name))
			n.numbers[name] = numbers[i]
		}
	}
	return n, numbers
}
