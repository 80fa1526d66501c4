package audio

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/mewkiz/flac"
)

type flacDecoder struct {
	in     *bufio.Reader
	stream *flac.Stream
	done   int64
}

func openFLAC(in *bufio.Reader) (*Reader, error) {
	// The library would first parse a block of any other type, and trust the sizes in it.
	if head, _ := in.Peek(5); len(head) < 5 || head[4]&0x7f != 0 {
		return nil, errors.New("the FLAC header is damaged or cut short")
	}
	stream, err := flac.New(in)
	if err != nil {
		return nil, fmt.Errorf("the FLAC header is damaged or cut short: %s", err.Error())
	}
	if bits := stream.Info.BitsPerSample; bits > 24 {
		return nil, fmt.Errorf("FLAC with %d bits is not supported; convert it to 24 bits or to WAV", bits)
	}
	rate := int(stream.Info.SampleRate)
	if err := checkRate(rate); err != nil {
		return nil, err
	}
	return &Reader{rate: rate, decoder: &flacDecoder{in: in, stream: stream}}, nil
}

func (d *flacDecoder) decode(dst []float32) ([]float32, error) {
	info := d.stream.Info
	size := int64(info.NSamples) // 0 if it is not known
	if size > 0 && d.done >= size {
		return dst, io.EOF
	}
	if _, err := d.in.Peek(1); err != nil {
		if errors.Is(err, io.EOF) && size > 0 {
			err = cutShort(d.done, size, int(info.SampleRate))
		}
		return dst, err
	}
	frame, err := d.stream.Next()
	if err == nil {
		frame.BitsPerSample = cmp.Or(frame.BitsPerSample, info.BitsPerSample)
		err = frame.Parse()
	}
	if err != nil {
		return dst, d.damaged(err.Error())
	}
	dst, samples := extend(dst, int(frame.BlockSize))
	clear(samples)
	scale := 1 / float32(len(frame.Subframes)<<(frame.BitsPerSample-1))
	for _, channel := range frame.Subframes {
		if len(channel.Samples) != len(samples) {
			return nil, d.damaged("a block has the wrong length")
		}
		for i, x := range channel.Samples {
			samples[i] += scale * float32(x)
		}
	}
	d.done += int64(len(samples))
	return dst, nil
}

func (d *flacDecoder) damaged(cause string) error {
	return fmt.Errorf("the file is damaged or cut short at %.3f seconds: %s", float64(d.done)/float64(d.stream.Info.SampleRate), cause)
}
