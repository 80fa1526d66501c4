package tag

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gohmm/hmm/internal/perceptron"
)

// look is the broad kind of a word's characters.
type look uint8

const (
	lowerCase look = iota
	capitalised
	upperCase
	numeric
	uncased // as in Chinese
	symbolic
	looks
)

// affixes is how many prefixes and suffixes of a word are looked at.
const affixes = 4

// spelling is what can be told of a word from its characters, mostly as hashes.
type spelling struct {
	exact, lower, title uint64 // the word as it is, in lower case, and with a capital
	shape               uint64 // as "Xx-9" for Covid-19
	prefix, suffix      [affixes]uint64
	length              uint8 // in characters, up to a few
	look                look
}

// composed makes é the same whether it is written as one character or as two.
func composed(text string) string { return norm.NFC.String(text) }

// spell takes a composed word.
func spell(word string) (s spelling) {
	lower := strings.ToLower(word)
	s.exact, s.lower = perceptron.Hash(word), perceptron.Hash(lower)
	capital, size := utf8.DecodeRuneInString(lower)
	s.title = perceptron.Hash(string(unicode.ToTitle(capital)) + lower[size:])
	var head, tail uint64
	front, back := lower, lower
	for i := range affixes {
		r, size := utf8.DecodeRuneInString(front)
		head, front = perceptron.Mix(head, uint64(plain(r))), front[size:]
		r, size = utf8.DecodeLastRuneInString(back)
		tail, back = perceptron.Mix(tail+1, uint64(plain(r))), back[:len(back)-size]
		s.prefix[i], s.suffix[i] = head, tail
	}

	var count [looks]int
	var previous, initial rune
	for i, r := range word {
		mark, kind := classify(plain(r))
		if count[kind]++; i == 0 {
			initial = mark
		}
		if mark != previous {
			s.shape, previous = perceptron.Mix(s.shape, uint64(mark)), mark
		}
		s.length = min(s.length+1, 8)
	}
	switch {
	case count[upperCase] > 1 && count[lowerCase] == 0:
		s.look = upperCase
	case initial == 'X':
		s.look = capitalised
	case count[numeric] > 0:
		s.look = numeric
	case count[lowerCase] > 0:
		s.look = lowerCase
	case count[uncased] > 0:
		s.look = uncased
	default:
		s.look = symbolic
	}
	return s
}

// plain gives the ASCII for a full-width character.
func plain(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// classify gives a character's mark in a shape, and its kind.
func classify(r rune) (rune, look) {
	switch {
	case '一' <= r && r <= '鿿':
		if strings.ContainsRune("零一二三四五六七八九十百千万亿两", r) {
			return '十', uncased
		}
		return '字', uncased
	case unicode.IsLower(r):
		return 'x', lowerCase
	case unicode.IsUpper(r):
		return 'X', upperCase
	case unicode.IsNumber(r):
		return '9', numeric
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return '字', uncased
	}
	return r, symbolic
}

// features is a list of hashes. A feature's place in the list is part of it.
type features []uint64

func (f features) add(values ...uint64) features {
	first := len(f)
	f = append(f, values...)
	for i := first; i < len(f); i++ {
		f[i] = perceptron.Mix(f[i], uint64(i)*0x9e3779b97f4a7c15)
	}
	return f
}

// addLetters adds, for a script whose characters are words of a kind, each character wherever it is.
func (f features) addLetters(word string, l look) features {
	if l != uncased {
		return f
	}
	const most = 6
	end := len(f) + most
	for _, r := range word {
		if f = append(f, perceptron.Mix(uint64(r), 1)); len(f) == end {
			break
		}
	}
	return f
}

func both(a, b uint64) uint64 { return perceptron.Mix(a, b) }
