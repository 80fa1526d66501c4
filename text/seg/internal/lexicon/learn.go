package lexicon

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// These were chosen on the training parts of the PKU and GSDSimp corpora.
const (
	priorWords = 3e5 // how many words of text a model that is adapted counts for
	// A word of up to longestNew units joins the dictionary if its expected count is leastNew.
	longestNew = 4
	leastNew   = 2
	// lengthPenalty is in nats for each unit after the first. Likelihood alone would make a word
	// of any phrase that recurs.
	lengthPenalty = 2
	negligible    = 0.02
)

// Learn runs Baum-Welch on raw lines of text. Each round weighs all ways to cut them, and adds the
// expected counts to the prior's. Words that were spelled often enough join the dictionary.
func Learn(ctx context.Context, lines []string, prior Counts, rounds int) (*Lexicon, error) {
	x, err := Build(prior)
	for ; rounds > 0 && err == nil; rounds-- {
		e := &expectation{lexicon: x, counts: prior, words: map[string]*expected{}}
		e.counts.Spelling = slices.Clone(prior.Spelling)
		for _, line := range lines {
			for at := 0; at < len(line); at = e.window.End() {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				x.Alphabet.Scan(&e.window, line, at)
				e.addWindow()
			}
		}
		x, err = Build(e.total())
	}
	return x, err
}

// expectation gathers the expected counts of one round.
type expectation struct {
	lexicon *Lexicon
	counts  Counts
	words   map[string]*expected // by the bytes of their codes
	order   []*expected
	key     []byte
	window  unit.Window
	lattice lattice.Lattice
	sums    lattice.Sums
}

// expected is how often a word was taken from the dictionary, and how often spelled.
type expected struct {
	codes          []unit.Code
	known, spelled float64
}

func (e *expectation) addWindow() {
	e.lexicon.Fill(&e.lattice, &e.window)
	e.sums.Run(&e.lattice)
	codes := e.window.Codes[:e.window.Len]
	for start, code := range codes {
		if code == unit.Space {
			continue
		}
		states := e.sums.States(start)
		e.word(codes[start : start+1]).known += states[lattice.Single]
		for end, cost := range e.lattice.From(start) {
			if p := e.sums.Path(start, end, int(cost)); p > negligible {
				e.word(codes[start:end]).known += p
			}
		}
		if states[lattice.First]+states[lattice.Begin] < negligible {
			continue
		}
		for end := start + 2; end <= min(start+longestNew, len(codes)); end++ {
			if p := e.sums.Spelled(start, end); p > negligible {
				e.word(codes[start:end]).spelled += p
			}
		}
	}
}

func (e *expectation) word(codes []unit.Code) *expected {
	e.key = e.key[:0]
	for _, code := range codes {
		e.key = binary.LittleEndian.AppendUint16(e.key, code)
	}
	w := e.words[string(e.key)]
	if w == nil {
		w = &expected{codes: slices.Clone(codes)}
		e.words[string(e.key)], e.order = w, append(e.order, w)
	}
	return w
}

// total adds the words to the prior. Those too rare for the dictionary teach the spelling instead.
func (e *expectation) total() Counts {
	c := e.counts
	c.Words = slices.Clone(c.Words)
	for _, w := range e.order {
		count := w.known + w.spelled
		if count < leastNew && len(w.codes) > 1 {
			c.Spelling.Add(w.codes, w.spelled)
			c.Unknown += w.spelled
			count = w.known
		}
		if count > negligible {
			c.Words = append(c.Words, Word{Codes: w.codes, Count: count * math.Exp(-lengthPenalty*float64(len(w.codes)-1))})
		}
	}
	c.Words = Merge(c.Words)
	return c
}

// AsPrior gives counts that build nearly the same lexicon again, without its tags.
func (x *Lexicon) AsPrior() Counts {
	c := Counts{Alphabet: x.Alphabet, Spelling: make(Spelling, len(x.rows))}
	for _, e := range x.words.Entries(len(x.rows), LongestWord) {
		c.Words = append(c.Words, Word{Codes: e.Key, Count: priorWords * lattice.Probability(e.Value)})
	}
	// The rows hold each state's share of its codes times the chance of entering it; see transitions.
	var entry [lattice.States]float64
	for code, row := range x.rows {
		for state, cost := range row {
			if state != int(lattice.Single) || code != int(unit.Space) && !x.Has([]unit.Code{unit.Code(code)}) {
				c.Spelling[code][state] = lattice.Probability(cost)
				entry[state] += c.Spelling[code][state]
			}
		}
	}
	goOn := min(entry[lattice.Middle], mostGoOn)
	long := entry[lattice.Begin] * goOn
	totals := [...]float64{entry[lattice.Single], entry[lattice.First], entry[lattice.First], long, long / (1 - goOn), long}
	for code := range c.Spelling {
		for state, total := range totals {
			c.Spelling[code][state] *= priorWords * total / max(entry[state], math.SmallestNonzeroFloat32)
		}
	}
	c.Unknown = priorWords * (entry[lattice.Single] + entry[lattice.First] + long)
	return c
}

// Ignorance is a faint prior for learning from nothing: any letter may be anywhere in a word, and
// words are about as long as in Chinese.
func Ignorance(lines []string, like *unit.Alphabet) Counts {
	const (
		faint          = 0.001
		one, two, more = 0.5, 0.42, 0.08 // shares of words by length
	)
	characters := map[rune]float64{}
	for _, line := range lines {
		for _, r := range line {
			characters[r]++
		}
	}
	a := unit.NewAlphabet(characters, like.Variants(characters))
	c, w := Counts{Alphabet: a, Spelling: make(Spelling, a.Size())}, new(unit.Window)
	for _, line := range lines {
		for _, code := range a.Encode(w, line) {
			shares := [lattice.States]float64{lattice.Single: 1}
			if class := a.Class(code); class == unit.Han || class == unit.Numeral || class == unit.Syllable {
				shares = [...]float64{one, two, two, more, more * 1.3, more}
			}
			for state, share := range shares {
				c.Spelling[code][state] += faint * share
			}
			c.Unknown += faint
		}
	}
	return c
}
