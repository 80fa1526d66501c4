package textfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEachLineTakesAnyEnding(t *testing.T) {
	var lines []string
	err := EachLine(iotest.OneByteReader(strings.NewReader("a\r\n\nb\rc\nlast")), func(line []byte) error {
		if lines = append(lines, string(line)); string(line) == "last" {
			return errors.New("stop")
		}
		return nil
	})
	if !slices.Equal(lines, []string{"a", "", "b", "c", "last"}) || fmt.Sprint(err) != "line 5: stop" {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestGzipThatGrowsTooMuchMustBeStreamed(t *testing.T) {
	if testing.Short() {
		t.Skip("it unpacks 260 MiB")
	}
	var mebibyte bytes.Buffer
	w := gzip.NewWriter(&mebibyte)
	if _, err := w.Write(make([]byte, 1<<20)); errors.Join(err, w.Close()) != nil {
		t.Fatal("gzip failed")
	}
	for _, streamed := range []bool{false, true} {
		u, err := Unzip(bytes.NewReader(bytes.Repeat(mebibyte.Bytes(), 130)))
		if err != nil {
			t.Fatal(err)
		}
		u.Streamed = streamed
		if n, err := io.Copy(io.Discard, u); (err == nil) != streamed || n < freeBytes {
			t.Errorf("streamed %v: got %d bytes, and %v", streamed, n, err)
		}
	}
}
