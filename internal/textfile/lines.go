package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// EachLine calls use with each line of UTF-8 text, which is valid during the call. An error gets the line's number.
func EachLine(text io.Reader, use func(line []byte) error) error {
	const longest = 256 << 20
	blocks, number := NewScanner(text, longest), 1
	for blocks.Scan() && blocks.Err() == nil {
		for rest := blocks.Bytes(); len(rest) > 0; number++ {
			var line []byte
			line, rest = CutLine(rest)
			if err := use(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(blocks.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", number, longest>>20)
	}
	return blocks.Err()
}

// NewScanner gives blocks of whole lines, for [CutLine].
func NewScanner(text io.Reader, longestLine int) *bufio.Scanner {
	s := bufio.NewScanner(text)
	s.Buffer(make([]byte, 1<<16), longestLine)
	s.Split(wholeLines())
	return s
}

// wholeLines returns a split function that takes all the lines that have ended.
func wholeLines() bufio.SplitFunc {
	searched := 0 // so that a long line is not searched again at each read
	return func(data []byte, atEOF bool) (advance int, lines []byte, err error) {
		end := len(data)
		if !atEOF {
			known := bytes.TrimSuffix(data, []byte("\r")) // a line feed may yet follow it
			last := bytes.LastIndexAny(known[searched:], "\r\n")
			if last < 0 {
				searched = len(known)
				return 0, nil, nil
			}
			end = searched + last + 1
		}
		if searched = 0; end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	}
}

// CutLine splits text after a line feed, a carriage return, or both.
func CutLine(text []byte) (line, rest []byte) {
	const window = 256 // so that a file with one kind of ending is not searched far for the other
	for from := 0; from < len(text); from += window {
		part := text[from:min(from+window, len(text))]
		feed := bytes.IndexByte(part, '\n')
		if feed >= 0 {
			part = part[:feed]
		}
		if end := from + bytes.IndexByte(part, '\r'); end >= from {
			return text[:end], bytes.TrimPrefix(text[end+1:], []byte("\n"))
		}
		if feed >= 0 {
			return text[:from+feed], text[from+feed+1:]
		}
	}
	return text, nil
}
