package unit

import (
	"unicode"
	"unicode/utf8"
)

// WindowSize is the most units that are read at a time.
const WindowSize = 1024

// Window is a stretch of text as units.
type Window struct {
	Len    int
	Codes  [WindowSize + 1]Code // None follows the last
	Starts [WindowSize + 1]int  // in bytes; the end of the last unit follows it
}

// End is the offset at which the window ends.
func (w *Window) End() int { return w.Starts[w.Len] }

// Scan fills the window from text[at:].
func (a *Alphabet) Scan(w *Window, text string, at int) {
	n := 0
	for at < len(text) {
		first := n
		n, at = a.scanPlain(w, n, text, at)
		if n > first && at < len(text) && text[at] >= utf8.RuneSelf {
			at = characterEnd(text, w.Starts[n-1]) // an accent or a variation selector may follow
		}
		if at == len(text) || n == WindowSize {
			break
		}
		w.Starts[n] = at
		w.Codes[n], at = a.scanOne(text, at)
		n++
	}
	w.Len, w.Codes[n], w.Starts[n] = n, None, at
}

// scanPlain is the loop that most Chinese text stays in: plain characters of three bytes.
func (a *Alphabet) scanPlain(w *Window, n int, text string, at int) (int, int) {
	const shortest = 0x800
	quick := a.quick
	for ; uint(n) < WindowSize && at+3 <= len(text); n, at = n+1, at+3 {
		b := text[at : at+3]
		x, y, z := uint32(b[0])^0xe0, uint32(b[1])^0x80, uint32(b[2])^0x80
		r := uint16(x<<12 | y<<6 | z)
		code := quick[r]
		if x<<2|y|z >= 0x40 || r < shortest || code == None {
			break
		}
		w.Codes[n], w.Starts[n] = code, at
	}
	return n, at
}

// scanOne reads any unit.
func (a *Alphabet) scanOne(text string, at int) (code Code, end int) {
	if text[at] == ' ' && at+1 < len(text) && text[at+1] < utf8.RuneSelf {
		return Space, at + 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	if !isLetter(r) && !isDigit(r) {
		end = characterEnd(text, at)
		if unicode.IsSpace(r) && (end == at+size || r == '\r') {
			return Space, end
		}
		if unicode.IsSpace(r) {
			return rareSymbol, end // it carries an accent
		}
		return a.code(r), end
	}
	n := readRun(text, at)
	if end = addressEnd(text, at, n.end); end > n.end {
		return Address, characterEnd(text, end-1)
	}
	if n.letters == 1 && n.digits == 0 {
		return a.code(r), end
	}
	return n.code(), end
}

// Encode gives the codes of a whole text. It uses the window as scratch.
func (a *Alphabet) Encode(w *Window, text string) (codes []Code) {
	for at := 0; at < len(text); at = w.End() {
		a.Scan(w, text, at)
		codes = append(codes, w.Codes[:w.Len]...)
	}
	return codes
}
