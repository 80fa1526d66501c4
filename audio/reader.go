package audio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrUnknownFormat says that the input begins like no known kind of sound file, as raw samples do.
var ErrUnknownFormat = errors.New("this is not a WAV or FLAC file")

// A Reader decodes a stream of sound, and averages its channels.
type Reader struct {
	rate    int
	decoder interface {
		// decode appends the next samples to dst.
		decode(dst []float32) ([]float32, error)
	}
	samples []float32
	given   int64
}

// bufferSize is the most that is decoded at once.
const bufferSize = 16 << 10

// NewReader reads the header of a WAV or FLAC stream, which it knows by content.
func NewReader(r io.Reader) (*Reader, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	head, err := in.Peek(12)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(head) == 0:
		return nil, errors.New("the file is empty")
	}
	if open := opener(head); open != nil {
		return open(in)
	}
	if name := foreignFormat(string(head)); name != "" {
		return nil, fmt.Errorf("%s is not supported; convert it to WAV or FLAC", name)
	}
	return nil, ErrUnknownFormat
}

// foreignFormat names the kinds of file that people mistake for ones that are read.
func foreignFormat(head string) string {
	for _, f := range []struct {
		at          int
		magic, name string
	}{
		{0, "ID3", "MP3, or another file with an ID3 tag,"}, {0, "\xff\xfb", "MP3"}, {0, "\xff\xf3", "MP3"},
		{0, "OggS", "Ogg"}, {4, "ftyp", "MP4 or M4A"}, {0, "\x1a\x45\xdf\xa3", "WebM"}, {0, "FORM", "AIFF"},
		{0, "RIFX", "big-endian WAV"}, {0, "NIST_1A", "NIST SPHERE"}, {0, ".snd", "Sun AU"}, {0, "caff", "CAF"},
	} {
		if strings.HasPrefix(head[min(f.at, len(head)):], f.magic) {
			return f.name
		}
	}
	return ""
}

// NewRawReader reads samples that have no header, until the stream ends. If the stream turns out
// to be WAV or FLAC, its header overrules the format.
func NewRawReader(r io.Reader, format PCM) (*Reader, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	magic, err := in.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if open := opener(magic); open != nil {
		return open(in)
	}
	return openPCM(in, format, unknownSize)
}

func opener(head []byte) func(*bufio.Reader) (*Reader, error) {
	switch string(head[:min(4, len(head))]) {
	case "RIFF", "RF64":
		return openWAV
	case "fLaC":
		return openFLAC
	}
	return nil
}

// Rate is the number of samples in a second.
func (r *Reader) Rate() int { return r.rate }

// Next returns the samples that have arrived, which are valid until the next call, or io.EOF.
// It does not wait to fill a buffer. A stream that ends before its header said is an error.
func (r *Reader) Next() (samples []float32, err error) {
	r.samples, err = r.decoder.decode(r.samples[:0])
	r.given += int64(len(r.samples))
	return r.samples, err
}

// Seconds is how much sound Next has returned.
func (r *Reader) Seconds() float64 { return float64(r.given) / float64(r.rate) }

func cutShort(got, want int64, rate int) error {
	return fmt.Errorf("the file is cut short: it has %.3f of the %.3f seconds that its header promises",
		float64(got)/float64(rate), float64(want)/float64(rate))
}
