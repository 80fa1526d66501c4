package audio_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/testenv"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sox runs that program, without dither, and returns what it prints.
func sox(t testing.TB, input []byte, args string) []byte {
	t.Helper()
	testenv.Tool(t, "sox")
	cmd := exec.CommandContext(t.Context(), "sox", strings.Fields("-D -R -V1 "+args)...)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	check(t, err)
	return out
}

func floats(t testing.TB, raw []byte) []float32 {
	t.Helper()
	samples := make([]float32, len(raw)/4)
	_, err := binary.Decode(raw, binary.LittleEndian, samples)
	check(t, err)
	return samples
}

func read(r io.Reader) (audio.Sound, error) {
	reader, err := audio.NewReader(r)
	if err != nil {
		return audio.Sound{}, err
	}
	return reader.ReadAll(0)
}

func furthest[T float32 | float64](t *testing.T, got, want []T) (distance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		distance = max(distance, math.Abs(float64(got[i]-want[i])))
	}
	return distance
}

// made has sox write a file of the given format, with another tone in each channel.
func made(t testing.TB, format, name string) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	sox(t, nil, "-n -r 11025 "+format+" "+path+" synth 0.5 sine 300-900 sine 1200 sine 77 vol 0.9")
	data, err := os.ReadFile(path)
	check(t, err)
	return path, data
}

func TestEveryEncodingIsReadAsSoxReadsIt(t *testing.T) {
	for _, c := range [][2]string{
		{"-b 8 -c 1", "a.wav"}, {"-b 16 -c 1", "a.wav"}, {"-b 16 -c 2", "a.wav"}, {"-b 24 -c 1", "a.wav"}, {"-b 24 -c 2 -t wavpcm", "a.wav"},
		{"-b 32 -c 3", "a.wav"}, {"-e float -b 32 -c 2", "a.wav"}, {"-e float -b 64 -c 1", "a.wav"}, {"-e mu-law -c 1", "a.wav"}, {"-e a-law -c 1", "a.wav"},
		{"-b 8 -c 1", "a.flac"}, {"-b 16 -c 2", "a.flac"}, {"-b 24 -c 2", "a.flac"},
	} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			path, data := made(t, c[0], c[1])
			got, err := audio.ReadFile(path, 0)
			check(t, err)
			if d := furthest(t, got.Samples, floats(t, sox(t, nil, path+" -t f32 -c 1 -"))); !(d < 3e-7) || got.Rate != 11025 {
				t.Errorf("off by %g, at %d Hz", d, got.Rate)
			}
			if dripped, err := read(iotest.OneByteReader(bytes.NewReader(data))); err != nil || !slices.Equal(dripped.Samples, got.Samples) {
				t.Errorf("a byte at a time it differs: %v", err)
			}
		})
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, name := range []string{"a.wav", "a.flac"} {
		_, data := made(t, "-b 16 -c 1", name)
		for size := 4; size < len(data); size += 1 + size/20 {
			if _, err := read(bytes.NewReader(data[:size])); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%s cut to %d of %d bytes: %v", name, size, len(data), err)
			}
		}
	}
}

// wav makes a file of 16-bit samples, whose header gives the two sizes.
func wav(riffSize, dataSize uint32, rest string) []byte {
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), riffSize)
	file = append(file, "WAVEodd \x01\x00\x00\x00x\x00fmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data"...)
	return append(binary.LittleEndian.AppendUint32(file, dataSize), rest...)
}

func TestSizesInTheHeader(t *testing.T) {
	const two = "\x00\x40\x00\xc0"
	long := bytes.Replace(wav(1<<32-1, 1<<32-1, two+"LIST\x00\x00\x00\x00"), []byte("WAVE"),
		[]byte("WAVEds64\x10\x00\x00\x00........\x04\x00\x00\x00\x00\x00\x00\x00"), 1)
	for name, file := range map[string][]byte{
		"tags after the samples": wav(58, 4, two+"LIST\x00\x00\x00\x00"),
		"piped by sox":           wav(0x7ffff024, 0x7ffff000, two),
		"piped by arecord":       wav(0x80000024, 0x80000000, two),
		"piped by ffmpeg":        wav(1<<32-1, 1<<32-1, two),
		"never finished":         wav(46, 0, two),
		"half finished":          wav(50, 0, two),
		"RF64":                   append([]byte("RF64"), long[4:]...),
	} {
		if got, err := read(bytes.NewReader(file)); err != nil || !slices.Equal(got.Samples, []float32{0.5, -0.5}) {
			t.Errorf("%s: got %v, %v", name, got.Samples, err)
		}
	}
}

func TestTagsOfAnEmptyFileAreNotSamples(t *testing.T) {
	if got, err := read(bytes.NewReader(wav(58, 0, "LIST\x04\x00\x00\x00INFO"))); err != nil || len(got.Samples) > 0 {
		t.Errorf("got %v, %v", got.Samples, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	_, adpcm := made(t, "-e ima-adpcm -c 1", "a.wav")
	_, float := made(t, "-e float -b 32 -c 1", "a.wav")
	_, flac := made(t, "-b 16 -c 1", "a.flac")
	binary.LittleEndian.PutUint32(float[len(float)-4:], math.Float32bits(float32(math.NaN())))
	flac[len(flac)/2] ^= 4
	for want, file := range map[string][]byte{
		"ADPCM": adpcm, "is NaN": float, "damaged": flac, "empty": nil, "Ogg": []byte("OggS\x00"), "not a WAV": []byte("file,text\n"),
		"rate is 0 Hz": bytes.Replace(wav(50, 2, "ab"), []byte("\x40\x1f"), []byte{0, 0}, 1),
		"cut short":    wav(1<<30, 1<<30, "ab"),
	} {
		if _, err := read(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRawSamplesComeAsTheyArrive(t *testing.T) {
	r, err := audio.NewRawReader(io.MultiReader(strings.NewReader("\x00\x40\x00\x20\x00"), strings.NewReader("\x00")), audio.PCM{Rate: 8000, Channels: 2})
	check(t, err)
	if samples, err := r.Next(); err != nil || !slices.Equal(samples, []float32{0.375}) {
		t.Errorf("got %v, %v", samples, err)
	}
	if _, err := r.Next(); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("half a sample gave %v", err)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(wav(50, 4, "abcd"))
	f.Add(sox(f, nil, "-n -r 8000 -b 16 -c 2 -t flac - synth 0.01 sine 300 sine 500"))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := audio.NewReader(bytes.NewReader(file))
		for range 20 {
			var samples []float32
			if err != nil {
				return
			}
			if samples, err = r.Next(); slices.ContainsFunc(samples, func(x float32) bool { return !(math.Abs(float64(x)) < 1e10) }) {
				t.Fatal("a sample is not a sensible number")
			}
		}
	})
}
