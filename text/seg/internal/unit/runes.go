package unit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const numerals = "〇○零一二三四五六七八九十百千万萬亿億两兩廿卅"

// Narrow turns a full-width form into its ASCII twin.
func Narrow(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '\u3000':
		return ' '
	}
	return r
}

// fold drops what no model tells apart: width, and the case of ASCII letters.
func fold(r rune) rune {
	if r = Narrow(r); r >= 'a' && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

func isCommonHan(r rune) bool { return r >= 0x3400 && r <= 0x9fff && (r < 0x4dc0 || r > 0x4dff) }

func isDigit(r rune) bool {
	if r = Narrow(r); r < utf8.RuneSelf {
		return r >= '0' && r <= '9'
	}
	return !isCommonHan(r) && unicode.IsDigit(r)
}

// isLetter is true of the letters of scripts that put spaces between words.
func isLetter(r rune) bool {
	if r = fold(r); r < utf8.RuneSelf {
		return r >= 'A' && r <= 'Z'
	}
	return !isCommonHan(r) && unicode.IsLetter(r) && !isSyllable(r) && !unicode.Is(unicode.Han, r)
}

func isSyllable(r rune) bool {
	const thai, kanaMarks = 0xe00, "ーｰ〆ﾞﾟ"
	return r >= thai && unicode.IsLetter(r) && (strings.ContainsRune(kanaMarks, r) ||
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// rareCode is the code of a character that an alphabet lacks.
func rareCode(r rune) Code {
	switch {
	case strings.ContainsRune(numerals, r):
		return rareNumeral
	case isCommonHan(r) || unicode.Is(unicode.Han, r):
		return rareHan
	case isLetter(r):
		return rareLetter
	case isSyllable(r):
		return rareSyllable
	}
	return rareSymbol
}

// isPlain is true of a character that starts no longer unit and clings to neither neighbour, so that
// in a row of such characters each is a unit.
func isPlain(r rune) bool {
	if isCommonHan(r) {
		return true
	}
	if !unicode.In(r, unicode.P, unicode.S, unicode.N, unicode.Han) && !isSyllable(r) || isDigit(r) {
		return false
	}
	const neighbour = "中"
	text := neighbour + string(r) + neighbour
	return characterEnd(text, 0) == len(neighbour) && characterEnd(text, len(neighbour)) == len(text)-len(neighbour)
}

// characterEnd is the end of the grapheme cluster that begins at text[at]. A byte that is not
// UTF-8 stands alone.
func characterEnd(text string, at int) int {
	r, size := utf8.DecodeRuneInString(text[at:])
	end := at + size
	if end == len(text) || r == utf8.RuneError && size == 1 {
		return end
	}
	if next, _ := utf8.DecodeRuneInString(text[end:]); standsApart(r) && standsApart(next) {
		return end
	}
	cluster := graphemes.FromString(text[at:]).First()
	for size < len(cluster) {
		r, n := utf8.DecodeRuneInString(cluster[size:])
		if r == utf8.RuneError && n == 1 {
			break
		}
		size += n
	}
	return at + size
}

// standsApart is true of the commonest characters that never share a cluster with one another.
func standsApart(r rune) bool {
	return r < 0x300 && r != '\r' || isCommonHan(r) || r >= 0x3000 && r < 0x302a || r >= '！' && r <= '～'
}
