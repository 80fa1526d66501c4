// Package seqio reads and writes sequences (FASTA) and alignments (Stockholm, aligned FASTA).
//
// Files are taken as people have them: gzipped or not, with a byte order mark or none, and with
// any kind of line ending. An error names the file and the line.
package seqio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"unicode"

	"github.com/gohmm/hmm/internal/textfile"
)

const blockSize = 1 << 16

// Lines reads a text file line by line.
type Lines struct {
	name    string
	scanner *bufio.Scanner
	rest    []byte // whole lines that are still to come
	line    []byte
	number  int
	again   bool
	err     error
}

// NewLines starts reading. The name is for messages.
func NewLines(r io.Reader, name string) *Lines {
	l := &Lines{name: name}
	text, err := textfile.Open(bufio.NewReaderSize(r, blockSize), "")
	if err != nil {
		l.fail(err)
		return l
	}
	l.scanner = textfile.NewScanner(text, math.MaxInt32) // a chromosome may be on one line
	return l
}

// Next returns a line without its ending, valid until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	switch {
	case l.again:
		l.again = false
		return l.line, nil
	case l.err != nil:
		return nil, l.err
	case len(l.rest) > 0:
	case l.scanner.Scan() && l.scanner.Err() == nil:
		l.rest = l.scanner.Bytes()
	default:
		l.fail(l.scanner.Err())
		return nil, l.err
	}
	l.number++
	l.line, l.rest = textfile.CutLine(l.rest)
	// Files that were joined end to end bring their byte order marks along.
	l.line = bytes.TrimPrefix(l.line, []byte("\ufeff"))
	return l.line, nil
}

// appendPlain takes the coming lines for as long as they hold only capitals, eight bytes at a time.
// Such lines are nearly all of a sequence file.
func (l *Lines) appendPlain(residues []byte) []byte {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	text, n, lines := l.rest, len(residues), 0
	residues = slices.Grow(residues, len(text))
	room := residues[:cap(residues)]
	taken, kept := 0, n
	for at := 0; at+8 < len(text); {
		x := binary.LittleEndian.Uint64(text[at:])
		binary.LittleEndian.PutUint64(room[n:], x)
		others := tops &^ ((x + ones*(0x80-'A')) &^ (x + ones*(0x7f-'Z')) &^ x)
		if others == 0 {
			at, n = at+8, n+8
			continue
		}
		capitals := bits.TrailingZeros64(others) / 8
		if at, n = at+capitals, n+capitals; text[at] == '\r' {
			at++
		}
		if text[at] != '\n' {
			break
		}
		at++
		taken, kept, lines = at, n, lines+1
	}
	l.rest, l.number = text[taken:], l.number+lines
	return room[:kept]
}

func (l *Lines) fail(err error) {
	if l.err = io.EOF; err != nil {
		l.err = fmt.Errorf("%s: %w", l.name, err)
	}
}

// unread makes Next return the same line again.
func (l *Lines) unread() { l.again = true }

// nextFilled skips blank lines, and trims the one it returns.
func (l *Lines) nextFilled() ([]byte, error) {
	for {
		line, err := l.Next()
		if line = bytes.TrimSpace(line); err != nil || len(line) > 0 {
			return line, err
		}
	}
}

// Errorf makes an error that names the file and the line last read.
func (l *Lines) Errorf(format string, args ...any) error {
	return l.errorAt(l.number, format, args...)
}

func (l *Lines) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", l.name, line, fmt.Errorf(format, args...))
}

// cutWord splits text at its first run of blanks, which a web page or a word processor may have made no-break spaces.
func cutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimSpace(text)
	if i := bytes.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], bytes.TrimSpace(text[i:])
	}
	return text, nil
}
