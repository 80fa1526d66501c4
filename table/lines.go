package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"unicode/utf8"
)

const (
	chunkBytes  = 256 << 10 // stays in a core's cache, with its cells
	maxRowBytes = 64 << 20
)

var newline = []byte{'\n'}

// lineReader cuts text into chunks of whole lines, each ending in \n.
type lineReader struct {
	in      io.Reader
	live    bool
	chunk   int    // the bytes of a read, if not chunkBytes
	buf     []byte // read but not yet taken
	line    int    // the line that buf starts on
	ended   bool
	afterCR bool // the last read ended in \r, so a \n that follows is the same line end
}

// fill reads more: what has arrived if live, and otherwise a chunk.
func (l *lineReader) fill() error {
	if len(l.buf) > maxRowBytes {
		return errorAt(l.line, "the row is longer than %d MiB; is a closing quote missing?", maxRowBytes>>20)
	}
	if !l.live || len(l.buf) == cap(l.buf) {
		l.buf = slices.Grow(l.buf, max(cmp.Or(l.chunk, chunkBytes), len(l.buf)))
	}
	start := len(l.buf)
	for len(l.buf) < cap(l.buf) && !l.ended {
		n, err := l.in.Read(l.buf[len(l.buf):cap(l.buf)])
		arrived := l.buf[len(l.buf) : len(l.buf)+n]
		l.buf = l.buf[:len(l.buf)+n]
		if l.ended = errors.Is(err, io.EOF); err != nil && !l.ended {
			return err
		}
		if l.live && bytes.ContainsAny(arrived, "\r\n") {
			break
		}
	}
	l.mendLineEnds(start)
	return nil
}

// mendLineEnds turns a lone \r into \n, and ends the last line.
func (l *lineReader) mendLineEnds(start int) {
	if l.afterCR && start < len(l.buf) && l.buf[start] == '\n' {
		l.buf = slices.Delete(l.buf, start, start+1)
	}
	rest := l.buf[start:]
	l.afterCR = len(rest) > 0 && rest[len(rest)-1] == '\r'
	for i := bytes.IndexByte(rest, '\r'); i >= 0; i = bytes.IndexByte(rest, '\r') {
		next := rest[i+1:]
		// Text mode on Windows turns a written \r\n into \r\r\n.
		if len(next) == 0 || next[0] != '\n' && string(next) != "\r" && !bytes.HasPrefix(next, []byte("\r\n")) {
			rest[i] = '\n'
		}
		rest = next
	}
	if l.ended && len(l.buf) > 0 && l.buf[len(l.buf)-1] != '\n' {
		l.buf = append(l.buf, '\n')
	}
}

// head returns the whole lines that are waiting.
func (l *lineReader) head() []byte { return l.buf[:bytes.LastIndexByte(l.buf, '\n')+1] }

func (l *lineReader) take(n int) (chunk []byte, line int) {
	chunk, line = l.buf[:n:n], l.line
	l.buf = l.buf[n:]
	l.line += bytes.Count(chunk, newline)
	return chunk, line
}

func (l *lineReader) skipLines(n int) error {
	for last := l.line + n; l.line < last; {
		if i := bytes.IndexByte(l.buf, '\n'); i >= 0 {
			l.take(i + 1)
		} else if l.ended {
			return errors.New("--skip passes over every line")
		} else if err := l.fill(); err != nil {
			return err
		}
	}
	return nil
}

// next returns the next chunk and its first line. ready says how much of some lines can go now.
func (l *lineReader) next(ready func(lines []byte) int) (chunk []byte, line int, err error) {
	for {
		if n := ready(l.head()); n > 0 {
			chunk, line = l.take(n)
			return chunk, line, nil
		}
		if l.ended {
			return nil, 0, io.EOF
		}
		if err := l.fill(); err != nil {
			return nil, 0, err
		}
	}
}

// checkText refuses bytes that are not UTF-8 text.
func checkText(chunk []byte, line int) error {
	if utf8.Valid(chunk) && bytes.IndexByte(chunk, 0) < 0 {
		return nil
	}
	for text := range bytes.Lines(chunk) {
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			break
		}
		line++
	}
	return errorAt(line, "this is not UTF-8 text; name its encoding, as in --encoding windows-1252, gbk or utf-16le")
}
