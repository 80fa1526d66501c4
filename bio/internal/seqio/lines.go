// Package seqio reads and writes sequences (FASTA) and alignments (Stockholm, aligned FASTA).
//
// Files are taken as people have them: gzipped or not, with a byte order mark or none, and with
// any kind of line ending. An error names the file and the line.
package seqio

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/gohmm/hmm/internal/textfile"
)

const blockSize = 1 << 16

// Lines reads a text file line by line.
type Lines struct {
	name    string
	scanner *bufio.Scanner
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
	l.scanner = bufio.NewScanner(text)
	l.scanner.Buffer(make([]byte, blockSize), math.MaxInt32)
	l.scanner.Split(splitLines)
	return l
}

// splitLines is bufio.ScanLines, but a lone carriage return ends a line too.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	const window = 256 // so that a file with one kind of ending is not searched far for the other
	for from := 0; from < len(data); from += window {
		part := data[from:min(from+window, len(data))]
		feed := bytes.IndexByte(part, '\n')
		if feed >= 0 {
			part = part[:feed]
		}
		switch end := from + bytes.IndexByte(part, '\r'); {
		case end < from && feed >= 0:
			return from + feed + 1, data[:from+feed], nil
		case end < from:
		case end+1 < len(data) && data[end+1] == '\n':
			return end + 2, data[:end], nil
		case end+1 < len(data) || atEOF:
			return end + 1, data[:end], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// Next returns a line without its ending, valid until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	switch {
	case l.again:
		l.again = false
		return l.line, nil
	case l.err != nil:
		return nil, l.err
	case l.scanner.Scan() && l.scanner.Err() == nil:
		l.number++
		// Files that were joined end to end bring their byte order marks along.
		l.line = bytes.TrimPrefix(l.scanner.Bytes(), []byte("\ufeff"))
		return l.line, nil
	}
	l.fail(l.scanner.Err())
	return nil, l.err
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

// cutWord splits text at its first run of blanks.
func cutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimSpace(text)
	if i := bytes.IndexAny(text, " \t"); i >= 0 {
		return text[:i], bytes.TrimSpace(text[i:])
	}
	return text, nil
}
