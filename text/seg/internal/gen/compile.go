package main

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/lexicon"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// These were chosen on the training parts of the PKU and GSDSimp corpora.
const (
	// leastFrequency keeps out more than half of jieba's list: mostly phrases, such as 依法严惩, that
	// were given a token frequency of 2 or 3.
	leastFrequency = 4
	// Words up to this frequency stand for unknown ones.
	rareFrequency = 300
	unknownShare  = 0.04
	// sharpness is a power that favours common words, whose counts are the most reliable.
	sharpness = 1.15
	// singleShare is what a character keeps of its frequency as a word, which the list overstates.
	singleShare = 0.5
)

// typicality is how far a rare word is like the unknown words of running text. The list has more
// idioms and more names of people than those do.
func typicality(e entry, units int) float64 {
	weight := 1.0
	if units > 3 {
		weight *= 0.3
	}
	if e.tag == "nr" {
		weight *= 0.2
	}
	return weight
}

// marks are what the list lacks: punctuation that fills two places, and the zeros of 二〇〇八.
var marks = []entry{{"——", 5000, "x"}, {"……", 5000, "x"}, {"———", 500, "x"}, {"○", 100, "m"}, {"〇", 100, "m"}}

func compile(entries []entry, simplified map[rune]rune) (*lexicon.Lexicon, error) {
	entries = slices.Concat(entries, marks)
	a := alphabetOf(entries, simplified)
	c := lexicon.Counts{Alphabet: a, Spelling: make(lexicon.Spelling, a.Size()), Tags: []string{""}}
	isForeign := func(c unit.Code) bool { return a.Class(c) != unit.Han && a.Class(c) != unit.Numeral }
	w := new(unit.Window)
	for _, e := range entries {
		codes := a.Encode(w, e.word)
		// A Latin word has no code of its own, so 卡拉OK would match 卡拉 before any other.
		if slices.Contains(codes, unit.Word) || len(codes) > 1 && e.frequency < leastFrequency {
			continue
		}
		if e.frequency >= leastFrequency && e.frequency <= rareFrequency && !slices.ContainsFunc(codes, isForeign) {
			c.Spelling.Add(codes, typicality(e, len(codes)))
		}
		if !slices.Contains(c.Tags, e.tag) {
			c.Tags = append(c.Tags, e.tag)
		}
		count := math.Pow(e.frequency, sharpness)
		if len(codes) == 1 {
			count *= singleShare
		}
		c.Words = append(c.Words, lexicon.Word{Codes: codes, Count: count, Tag: uint8(slices.Index(c.Tags, e.tag))})
		c.Unknown += count * unknownShare
	}
	c.Words = lexicon.Merge(c.Words)
	return lexicon.Build(c)
}

// alphabetOf gives each traditional character the code of its simplified form.
func alphabetOf(entries []entry, simplified map[rune]rune) *unit.Alphabet {
	counts := map[rune]float64{}
	for _, e := range entries {
		for _, r := range e.word {
			if s, ok := simplified[r]; ok {
				r = s
			}
			counts[r] += e.frequency
		}
	}
	for r := range simplified {
		delete(counts, r)
	}
	return unit.NewAlphabet(counts, simplified)
}
