package onnx

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPieces splits words as BERT's tokeniser does (Devlin and others, 2019).
type wordPieces struct {
	ids                  map[string]int
	uncased              bool
	unknown, open, close int
}

// newWordPieces takes a vocabulary for uncased if only its special entries have capitals from A to Z.
func newWordPieces(vocabulary []string) (*wordPieces, error) {
	w := &wordPieces{ids: make(map[string]int, len(vocabulary)), uncased: true}
	for id, piece := range vocabulary {
		if w.ids[piece] = id; !strings.HasPrefix(piece, "[") && !strings.HasPrefix(piece, "<") && strings.ContainsFunc(piece, func(r rune) bool { return r >= 'A' && r <= 'Z' }) {
			w.uncased = false
		}
	}
	for _, special := range []string{"[UNK]", "[CLS]", "[SEP]"} {
		if _, ok := w.ids[special]; !ok {
			return nil, fmt.Errorf("the vocabulary has no line %s; it must be a WordPiece vocab.txt", special)
		}
	}
	w.unknown, w.open, w.close = w.ids["[UNK]"], w.ids["[CLS]"], w.ids["[SEP]"]
	return w, nil
}

// split gives at least one piece.
func (w *wordPieces) split(word string) (ids []int) {
	if w.uncased {
		word = norm.NFD.String(strings.ToLower(word))
	}
	var spaced strings.Builder
	for _, r := range word {
		switch {
		case unicode.IsSpace(r):
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf) || w.uncased && unicode.Is(unicode.Mn, r):
		case standsAlone(r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	for part := range strings.FieldsSeq(spaced.String()) {
		ids = append(ids, w.match(part)...)
	}
	if ids == nil {
		return []int{w.unknown}
	}
	return ids
}

func standsAlone(r rune) bool {
	const firstIdeograph = 0x3400 // below it, Han is radicals and marks
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || r >= firstIdeograph && unicode.Is(unicode.Han, r)
}

// match takes the longest piece again and again. If that fails anywhere, the whole part is unknown.
func (w *wordPieces) match(part string) (ids []int) {
	const longest = 100
	if utf8.RuneCountInString(part) > longest {
		return []int{w.unknown}
	}
	for prefix := ""; part != ""; prefix = "##" {
		end := len(part)
		for ; end > 0; end-- {
			if id, ok := w.ids[prefix+part[:end]]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return []int{w.unknown}
		}
		part = part[end:]
	}
	return ids
}
