package audio

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// Encoding is how a sample is stored. All are little-endian.
type Encoding int

// The encodings.
const (
	Int16 Encoding = iota
	Int24
	Int32
	Uint8
	Float32
	Float64
	MuLaw // G.711
	ALaw  // G.711
)

var sampleSizes = [...]int{Int16: 2, Int24: 3, Int32: 4, Uint8: 1, Float32: 4, Float64: 8, MuLaw: 1, ALaw: 1}

// PCM describes interleaved samples.
type PCM struct {
	Rate, Channels int
	Encoding       Encoding
}

const (
	maxChannels = 64
	unknownSize = -1
	// loudest admits floating-point files that were written on the scale of 32-bit integers.
	loudest = 1 << 32
)

type pcmDecoder struct {
	PCM
	in         *bufio.Reader
	block      int   // bytes in a sample of every channel
	done, size int64 // in blocks
}

// openPCM reads so many bytes of samples.
func openPCM(in *bufio.Reader, format PCM, size int64) (*Reader, error) {
	if err := checkRate(format.Rate); err != nil {
		return nil, err
	}
	if format.Channels < 1 || format.Channels > maxChannels {
		return nil, fmt.Errorf("there are %d channels; there must be from 1 to %d", format.Channels, maxChannels)
	}
	if format.Encoding < 0 || int(format.Encoding) >= len(sampleSizes) {
		return nil, fmt.Errorf("there is no encoding %d", format.Encoding)
	}
	d := &pcmDecoder{PCM: format, in: in, block: format.Channels * sampleSizes[format.Encoding], size: size}
	if size != unknownSize {
		d.size /= int64(d.block)
	}
	return &Reader{rate: format.Rate, decoder: d}, nil
}

func (d *pcmDecoder) decode(dst []float32) ([]float32, error) {
	if d.done == d.size {
		return dst, io.EOF
	}
	if rest, err := d.in.Peek(d.block); err != nil {
		switch {
		case !errors.Is(err, io.EOF):
		case d.size != unknownSize:
			err = cutShort(d.done, d.size, d.Rate)
		case len(rest) > 0:
			err = errors.New("the sound is cut short in the middle of a sample")
		}
		return dst, err
	}
	count := d.in.Buffered() / d.block
	if d.size != unknownSize {
		count = int(min(int64(count), d.size-d.done))
	}
	data, _ := d.in.Peek(count * d.block) // it is in the buffer
	all, samples := extend(dst, count*d.Channels)
	d.Encoding.convert(samples, data)
	if d.Encoding == Float32 || d.Encoding == Float64 {
		for i, x := range samples {
			if !(x >= -loudest && x <= loudest) {
				return dst, fmt.Errorf("a sample at %.3f seconds is %v", float64(d.done+int64(i/d.Channels))/float64(d.Rate), x)
			}
		}
	}
	mixDown(samples, d.Channels)
	d.done += int64(count)
	_, err := d.in.Discard(len(data))
	return all[:len(dst)+count], err
}

// mixDown leaves the mean of the channels at the start of samples.
func mixDown(samples []float32, channels int) {
	if channels == 1 {
		return
	}
	for i := range len(samples) / channels {
		var sum float32
		for _, x := range samples[i*channels:][:channels] {
			sum += x
		}
		samples[i] = sum / float32(channels)
	}
}

func (e Encoding) convert(dst []float32, data []byte) {
	le := binary.LittleEndian
	switch e {
	case Int16:
		for i := range dst {
			dst[i] = float32(int16(le.Uint16(data[2*i:]))) / (1 << 15)
		}
	case Int24:
		for i := range dst {
			dst[i] = float32(int32(int8(data[3*i+2]))<<16|int32(le.Uint16(data[3*i:]))) / (1 << 23)
		}
	case Int32:
		for i := range dst {
			dst[i] = float32(int32(le.Uint32(data[4*i:]))) / (1 << 31)
		}
	case Float32:
		for i := range dst {
			dst[i] = math.Float32frombits(le.Uint32(data[4*i:]))
		}
	case Float64:
		for i := range dst {
			dst[i] = float32(math.Float64frombits(le.Uint64(data[8*i:])))
		}
	default:
		for i := range dst {
			dst[i] = float32(e.expand(data[i])) / (1 << 15)
		}
	}
}

// expand gives a sample of one byte on the scale of 16 bits.
func (e Encoding) expand(code byte) int {
	var magnitude int
	switch e {
	case MuLaw:
		magnitude = (int(^code&15)<<3+132)<<(^code>>4&7) - 132
	case ALaw:
		magnitude = int((code^0x55)&15)<<4 + 8
		if exponent := (code ^ 0x55) >> 4 & 7; exponent > 0 {
			magnitude = (magnitude + 256) << (exponent - 1)
		}
	default:
		return (int(code) - 128) << 8
	}
	if code < 128 {
		return -magnitude
	}
	return magnitude
}
