package table

import (
	"bytes"
	"errors"
)

// A delimiter separates the cells of a row.
type delimiter byte

const (
	spaces    delimiter = ' '  // any run of spaces and tabs
	oneColumn delimiter = '\n' // never found within a line
)

var (
	errOpenQuote  = errors.New("a quote is opened and never closed")
	errAfterQuote = errors.New(`text follows a closing quote; write a quote inside quotes as ""`)
)

func (d delimiter) isPadding(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\r' || c == '\t' && d != '\t')
}

// split appends the cells of the row that starts at pos, without padding or quotes, and returns
// where the next row starts and how many lines this one took. It unquotes in place.
func (d delimiter) split(cells []span, text []byte, pos int) (_ []span, next, lines int, err error) {
	eol := pos + bytes.IndexByte(text[pos:], '\n')
	for lines = 1; ; pos++ {
		for d.isPadding(text[pos]) {
			pos++
		}
		if d == spaces && pos == eol && len(cells) > 0 {
			return cells, eol + 1, lines, nil
		}
		start, end := pos, 0
		if text[pos] == '"' {
			closing := closingQuote(text, pos)
			if closing < 0 {
				return cells, eol + 1, 1, errOpenQuote
			}
			if closing > eol {
				lines += bytes.Count(text[pos:closing], newline)
				eol = closing + bytes.IndexByte(text[closing:], '\n')
			}
			for pos = closing + 1; d != spaces && d.isPadding(text[pos]); {
				pos++
			}
			if pos != eol && text[pos] != byte(d) && !d.isPadding(text[pos]) {
				return cells, eol + 1, lines, errAfterQuote
			}
			start++
			end = start + undouble(text[start:closing])
		} else {
			pos += d.cellLength(text[pos:eol])
			for end = pos; end > start && d.isPadding(text[end-1]); {
				end--
			}
		}
		if text[start] == '\'' && needsGuard(text[start:end]) {
			start++
		}
		cells = append(cells, span{uint32(start), uint32(end)})
		if pos == eol {
			return cells, eol + 1, lines, nil
		}
	}
}

func (d delimiter) cellLength(line []byte) int {
	if d == spaces {
		for i, c := range line {
			if d.isPadding(c) {
				return i
			}
		}
	} else if d != oneColumn {
		if i := bytes.IndexByte(line, byte(d)); i >= 0 {
			return i
		}
	}
	return len(line)
}

// closingQuote finds the end of the quoted cell that opens at pos, or returns -1.
// The text ends in \n.
func closingQuote(text []byte, pos int) int {
	for {
		i := bytes.IndexByte(text[pos+1:], '"')
		if i < 0 {
			return -1
		}
		if pos += i + 2; text[pos] != '"' {
			return pos - 1
		}
	}
}

// undouble turns each "" into " and returns the new length.
func undouble(cell []byte) int {
	n := bytes.IndexByte(cell, '"')
	if n < 0 {
		return len(cell)
	}
	for i := n; i < len(cell); i++ {
		cell[n] = cell[i]
		n++
		if cell[i] == '"' {
			i++
		}
	}
	return n
}

// wholeRows returns how much of some lines is left without a last row whose quote is still open.
func (d delimiter) wholeRows(text []byte) int {
	var opened []span // the quoted cells that hold a line end
	for pos := 0; ; pos++ {
		i := bytes.IndexByte(text[pos:], '"')
		if i < 0 {
			return len(text)
		}
		pos += i
		if !d.startsCell(text, pos) {
			continue
		}
		closing := closingQuote(text, pos)
		if closing < 0 {
			cut := bytes.LastIndexByte(text[:pos], '\n')
			for n := len(opened) - 1; n >= 0 && int(opened[n].end) > cut; n-- {
				cut = bytes.LastIndexByte(text[:opened[n].start], '\n')
			}
			return cut + 1
		}
		if bytes.IndexByte(text[pos:closing], '\n') >= 0 {
			opened = append(opened, span{uint32(pos), uint32(closing)})
		}
		pos = closing
	}
}

func (d delimiter) startsCell(text []byte, pos int) bool {
	for pos--; pos >= 0 && d.isPadding(text[pos]); pos-- {
		if d == spaces {
			return true
		}
	}
	return pos < 0 || text[pos] == '\n' || text[pos] == byte(d)
}

// withoutBlankTail returns the length of some lines without the empty rows at their end.
func (d delimiter) withoutBlankTail(text []byte) int {
	n := len(text)
	for n > 0 && (text[n-1] == '\n' || text[n-1] == byte(d) || d.isPadding(text[n-1])) {
		n--
	}
	if n == 0 {
		return 0
	}
	return n + bytes.IndexByte(text[n:], '\n') + 1
}
