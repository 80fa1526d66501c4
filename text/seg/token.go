package seg

import (
	"slices"
	"unicode/utf8"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Token is a word with its place in the text.
type Token struct {
	Text               string
	Start, End         int // in bytes: Text is text[Start:End]
	CharStart, CharEnd int // in code points; a byte that is not UTF-8 counts as one
	// Part is true of a shorter word that [Options.Search] found inside the next token that is not.
	Part bool
	// Tag is the word's usual part of speech, in jieba's tags, whatever its context. Package tag
	// has a tagger that looks at the context.
	Tag string
	// Confidence is the model's probability that this stretch of the text is a word.
	Confidence float64
}

// Tokens is Cut with offsets, and whatever else the [Options] ask for.
func (s *Segmenter) Tokens(text string) []Token { return s.AppendTokens(nil, text) }

// AppendTokens is Tokens into a slice that can be used again.
func (s *Segmenter) AppendTokens(tokens []Token, text string) []Token {
	var at position
	for c := range s.windows(text) {
		tokens = s.appendTokens(tokens, c, text, &at)
	}
	return tokens
}

// position is a place in a text, in both measures.
type position struct{ bytes, characters int }

func (p *position) advance(text string, to int) int {
	p.bytes, p.characters = to, p.characters+utf8.RuneCountInString(text[p.bytes:to])
	return p.characters
}

// appendTokens adds the words of a window, which are not before at, and moves at past them.
func (s *Segmenter) appendTokens(tokens []Token, c *cutter, text string, at *position) []Token {
	tokens = slices.Grow(tokens, len(c.words))
	for _, word := range c.words {
		if s.options.Search && word.end-word.start > 2 {
			at.advance(text, c.window.Starts[word.start])
			tokens = s.appendParts(tokens, c, text, word, *at)
		}
		tokens = append(tokens, Token{})
		s.describe(&tokens[len(tokens)-1], c, text, word, at)
	}
	return tokens
}

func (s *Segmenter) describe(t *Token, c *cutter, text string, word span, at *position) {
	t.Start, t.End = c.bytes(word)
	t.Text, t.CharStart = text[t.Start:t.End], at.characters
	if t.Start > at.bytes {
		t.CharStart = at.advance(text, t.Start)
	}
	t.CharEnd = at.advance(text, t.End)
	if s.options.Tags {
		t.Tag = s.tag(t.Text, c.window.Codes[word.start:word.end])
	}
	if s.options.Confidence {
		t.Confidence = c.confidence(word)
	}
}

// appendParts adds the dictionary words of two or more units inside a word.
func (s *Segmenter) appendParts(tokens []Token, c *cutter, text string, word span, at position) []Token {
	for start := word.start; start < word.end-1; start++ {
		first := len(tokens)
		for end := range c.known.From(start) {
			if part := (span{start, end}); end <= word.end && end-start > 1 && part != word {
				from := at
				tokens = append(tokens, Token{Part: true})
				s.describe(&tokens[len(tokens)-1], c, text, part, &from)
			}
		}
		if c.known.Edges[start].Long != 0 {
			slices.SortFunc(tokens[first:], func(a, b Token) int { return a.End - b.End })
		}
	}
	return tokens
}

const latinTag = "eng"

// tag takes parts of speech from the default model, whichever model cut the text.
func (s *Segmenter) tag(word string, codes []unit.Code) string {
	if rule := s.user.get(word); rule != nil && rule.tag != "" {
		return rule.tag
	}
	tagger := Default().lexicon
	if tagger.Alphabet != s.lexicon.Alphabet {
		c := newCutter()
		defer c.release()
		tagger.Alphabet.Scan(&c.window, word, 0)
		codes = c.window.Codes[:c.window.Len]
	}
	if tag := tagger.Tag(codes); tag != "" {
		return tag
	}
	switch tagger.Alphabet.Class(codes[0]) {
	case unit.Digits, unit.Numeral:
		return "m"
	case unit.Letters:
		return latinTag
	case unit.Han:
		return "n"
	}
	return "x"
}
