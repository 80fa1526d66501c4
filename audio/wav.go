package audio

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// openWAV walks the chunks up to the samples. It never seeks, so that it can read a pipe.
func openWAV(in *bufio.Reader) (*Reader, error) {
	r, err := readWAVHeader(in)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short: it ends before its samples begin")
	}
	return r, err
}

func readWAVHeader(in *bufio.Reader) (*Reader, error) {
	le := binary.LittleEndian
	var head [12]byte
	if _, err := io.ReadFull(in, head[:]); err != nil {
		return nil, err
	}
	if string(head[8:]) != "WAVE" {
		return nil, fmt.Errorf("this RIFF file holds %q, not sound", head[8:])
	}
	var format *PCM
	riffSize, position, longSize := int64(le.Uint32(head[4:])), int64(len(head)), int64(unknownSize)
	for {
		if _, err := io.ReadFull(in, head[:8]); err != nil {
			return nil, err
		}
		name, size := string(head[:4]), int64(le.Uint32(head[4:]))
		if position += 8; name == "data" {
			if format == nil {
				return nil, errors.New("the samples come before the fmt chunk that describes them")
			}
			// A recorder that was stopped has not yet counted its samples.
			if unfinished := size == 0 && !chunkFollows(in, 8+riffSize-position); unfinished || standsForUnknown(size) {
				size = longSize
			}
			return openPCM(in, *format, size)
		}
		const longestFormat = 40
		body, err := in.Peek(int(min(size, longestFormat)))
		switch {
		case err != nil:
		case name == "fmt ":
			format, err = parseWAVFormat(body)
		case name == "ds64" && len(body) >= 16 && int64(le.Uint64(body[8:])) > 0:
			longSize = int64(le.Uint64(body[8:]))
		}
		if err != nil {
			return nil, err
		}
		size += size & 1
		if _, err := io.CopyN(io.Discard, in, size); err != nil {
			return nil, err
		}
		position += size
	}
}

// chunkFollows tells whether the next bytes are a name, and a size that fits in the room that is left.
func chunkFollows(in *bufio.Reader, room int64) bool {
	head, err := in.Peek(8)
	return err == nil && 8+int64(binary.LittleEndian.Uint32(head[4:])) <= room &&
		!slices.ContainsFunc(head[:4], func(c byte) bool { return c < ' ' || c > '~' })
}

// standsForUnknown knows the sizes that programs write to a pipe: about 2 GiB, or all ones.
func standsForUnknown(size int64) bool {
	return size >= 1<<31-1<<17 && size <= 1<<31 || size >= 1<<32-1<<8
}

func parseWAVFormat(body []byte) (*PCM, error) {
	const integer, float, aLaw, muLaw, extensible = 1, 3, 6, 7, 0xfffe
	le := binary.LittleEndian
	if len(body) < 16 {
		return nil, errors.New("the fmt chunk is too short")
	}
	tag, block, bits := int(le.Uint16(body)), int(le.Uint16(body[12:])), int(le.Uint16(body[14:]))
	if tag == extensible && len(body) >= 26 {
		tag = int(le.Uint16(body[24:]))
	}
	// Samples of 12 or 20 bits fill their bytes from the top.
	size := (bits + 7) / 8
	encoding, ok := map[[2]int]Encoding{
		{integer, 1}: Uint8, {integer, 2}: Int16, {integer, 3}: Int24, {integer, 4}: Int32,
		{float, 4}: Float32, {float, 8}: Float64, {aLaw, 1}: ALaw, {muLaw, 1}: MuLaw,
	}[[2]int{tag, size}]
	if !ok {
		name := map[int]string{2: " (ADPCM)", 0x11: " (ADPCM)", 0x31: " (GSM)", 0x55: " (MP3)"}[tag]
		return nil, fmt.Errorf("WAV encoding %#x%s with %d bits is not supported; convert it to 16-bit PCM", tag, name, bits)
	}
	format := &PCM{Rate: int(le.Uint32(body[4:])), Channels: int(le.Uint16(body[2:])), Encoding: encoding}
	if block != format.Channels*size {
		return nil, fmt.Errorf("the header contradicts itself: %d channels of %d bits do not take %d bytes", format.Channels, bits, block)
	}
	return format, nil
}
