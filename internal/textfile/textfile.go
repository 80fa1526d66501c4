// Package textfile turns a file's bytes into UTF-8.
package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Open unpacks gzip, and decodes by the byte order mark or else by an encoding's name, such as
// gbk. With neither, the bytes pass as they are.
func Open(r io.Reader, encoding string) (io.Reader, error) {
	in := bufio.NewReader(r)
	if first, _ := in.Peek(1); string(first) == "\x1f" {
		var err error
		if in, err = Unzip(in); err != nil {
			return nil, err
		}
	}
	return Decode(in, encoding)
}

// Unzip unpacks gzip.
func Unzip(in *bufio.Reader) (*bufio.Reader, error) {
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return nil, fmt.Errorf("reading gzip: %w", err)
	}
	return bufio.NewReader(gzipErrors{unzipped}), nil
}

// Decode is Open without gzip.
func Decode(in *bufio.Reader, encoding string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q; try a name such as gbk, shift_jis or windows-1252", encoding)
		}
		decoder = named.NewDecoder()
	}
	// BOMOverride waits for three bytes, which is more than the first line of a pipe may have.
	first, err := in.Peek(1)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case err == nil && first[0] >= 0xef:
		return transform.NewReader(in, unicode.BOMOverride(decoder)), nil
	case encoding == "":
		return in, nil
	}
	return transform.NewReader(in, decoder), nil
}

// gzipErrors keeps a cut-off archive from passing for the end of the text.
type gzipErrors struct{ io.Reader }

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the gzip data is damaged or cut short: %s", err.Error())
	}
	return n, err
}
