// Package textfile turns a file's bytes into UTF-8, and that into lines.
package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Open unpacks gzip, and decodes by the byte order mark or else by an encoding's name, such as
// gbk. With neither, the bytes pass as they are.
func Open(r io.Reader, encoding string) (io.Reader, error) {
	in := bufio.NewReader(r)
	if first, _ := in.Peek(1); string(first) == "\x1f" {
		unzipped, err := Unzip(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(unzipped)
	}
	return Decode(in, encoding)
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
