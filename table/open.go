package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/gohmm/hmm/internal/textfile"
)

var errEmpty = errors.New("the file is empty")

// origin is an opened table, with what its format implies for reading it.
type origin struct {
	Source
	unit       string  // what a place in the file is counted in
	decimal    Decimal // set if the format fixes it
	semicolons bool    // the mark of a locale in which 1.234 may be a thousand and more
}

// open recognises a format by content, never by file name.
func open(r io.Reader, o *Options, note func(string)) (origin, error) {
	chunk := chunkFor(r)
	in := bufio.NewReader(r)
	if _, err := in.Peek(1); err != nil {
		if errors.Is(err, io.EOF) {
			err = errEmpty
		}
		return origin{}, err
	}
	if startsWith(in, "\x1f\x8b") {
		unzipped, err := textfile.Unzip(in)
		if err != nil {
			return origin{}, err
		}
		defer func() { unzipped.Streamed = true }() // what cannot be streamed has been read by then
		r, in, chunk = unzipped, bufio.NewReader(unzipped), chunkBytes
	}
	for _, format := range o.Formats {
		if startsWith(in, format.Magic) {
			source, err := openWhole(format, r, in)
			return origin{Source: source, unit: "row", decimal: DecimalPoint}, err
		}
	}
	switch {
	case startsWith(in, npyMagic):
		source, err := openArray(in)
		return origin{Source: source, unit: "row", decimal: DecimalPoint}, err
	case startsWith(in, "PK\x03\x04"), startsWith(in, "\xd0\xcf\x11\xe0"):
		return origin{}, errors.New("this is a workbook or a zip archive; save the table in it as CSV")
	}
	text, err := textfile.Decode(in, o.Encoding)
	if err != nil {
		return origin{}, err
	}
	return openText(&lineReader{in: text, live: o.Live, chunk: chunk, line: 1}, o, note)
}

// startsWith looks no further than the first byte that differs, so that a pipe need not send more.
func startsWith(in *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, err := in.Peek(n); err != nil || head[n-1] != magic[n-1] {
			return false
		}
	}
	return true
}

// openWhole gives a format random access: to the file itself, or else to a copy in memory.
func openWhole(format Format, r io.Reader, buffered io.Reader) (Source, error) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return format.Open(file, info.Size())
		}
	}
	whole, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	return format.Open(bytes.NewReader(whole), int64(len(whole)))
}

// chunkFor spares a small table in memory, such as a request's, a chunk that takes longer to clear than the table to read.
func chunkFor(r io.Reader) int {
	if whole, ok := r.(*bytes.Reader); ok {
		return min(chunkBytes, 3*whole.Len()+1) // a byte may become three of UTF-8
	}
	return chunkBytes
}

func openText(lines *lineReader, o *Options, note func(string)) (origin, error) {
	if err := lines.skipLines(o.Skip); err != nil {
		return origin{}, err
	}
	for len(bytes.TrimSpace(lines.head())) == 0 {
		if lines.ended {
			return origin{}, errEmpty
		}
		if err := lines.fill(); err != nil {
			return origin{}, err
		}
	}
	if err := checkText(lines.head(), lines.line); err != nil {
		return origin{}, err
	}
	if remarks, found := findJSON(lines.head()); found {
		lines.take(remarks)
		return openJSON(lines)
	}
	return openDelimited(lines, o, note)
}
