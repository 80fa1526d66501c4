package textfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// A small file must not fill the memory. Text and sequences shrink to a third or so, alignments of
// close relatives to a hundredth, and one byte repeated to a thousandth.
const (
	freeBytes = 128 << 20
	mostRatio = 400
)

// Unzipped reads gzip. A cut-off archive does not pass for the end of the text.
type Unzipped struct {
	// Streamed lifts the limit on growth, for a caller that does not keep what it reads.
	Streamed bool

	packed, unpacked counter
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// Unzip starts reading.
func Unzip(r io.Reader) (_ *Unzipped, err error) {
	u := &Unzipped{packed: counter{Reader: r}}
	if u.unpacked.Reader, err = gzip.NewReader(&u.packed); err != nil {
		return nil, fmt.Errorf("reading gzip: %w", err)
	}
	return u, nil
}

func (u *Unzipped) Read(p []byte) (int, error) {
	if !u.Streamed && u.unpacked.bytes > max(freeBytes, mostRatio*u.packed.bytes) {
		return 0, fmt.Errorf("the gzip data grows more than %d-fold, to over %d MiB; if that is right, unpack it first", mostRatio, freeBytes>>20)
	}
	n, err := u.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the gzip data is damaged or cut short: %s", err.Error())
	}
	return n, err
}
