package pack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
)

var format = Format{Kind: "tag", Version: 2}

type node struct {
	base   int32
	weight float32
}

func sample(t *testing.T, f Format) []byte {
	t.Helper()
	w := f.NewWriter()
	Put(w, "odd", []uint8{1, 2, 3})
	Put(w, "nodes", []node{{-1, 0.5}, {7, 2}})
	w.PutStrings("words", []string{"a", "", "词"})
	Put(w, "none", []float64(nil))
	var file bytes.Buffer
	if _, err := w.WriteTo(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRoundTrip(t *testing.T) {
	data := sample(t, format)
	for how, open := range map[string]func() (*File, error){
		"read":      func() (*File, error) { return format.Read(bytes.NewReader(data)) },
		"unaligned": func() (*File, error) { return format.Embedded(("x" + string(data))[1:]) },
	} {
		f, err := open()
		if err != nil {
			t.Fatal(how, err)
		}
		if !slices.Equal(Get[node](f, "nodes"), []node{{-1, 0.5}, {7, 2}}) || !slices.Equal(Get[uint8](f, "odd"), []uint8{1, 2, 3}) ||
			!slices.Equal(f.Strings("words"), []string{"a", "", "词"}) || len(Get[float64](f, "none")) != 0 || f.Err() != nil {
			t.Errorf("%s: the sections changed: %v", how, f.Err())
		}
		if f.Has("other") || Get[uint16](f, "nodes") != nil || !errors.Is(f.Err(), ErrDamaged) {
			t.Errorf("%s: a wrong request gave %v", how, f.Err())
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		string(sample(t, Format{"seg", 1})):                         `a model for "hmm seg"`,
		string(sample(t, Format{"tag", 3})):                         "upgrade",
		string(sample(t, Format{"tag", 1})):                         "train it again",
		strings.ReplaceAll(string(sample(t, format)), "\r\n", "\n"): "copied as text",
		`{"format": [1], "kind": "gene", "cut`:                      `a model for "hmm gene"`,
		`{"start": [1]}`:                                            "hmm decode",
		"the\tDET\n":                                                `not a model for "hmm tag"`,
		"":                                                          "empty",
	} {
		if _, err := format.Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	whole := sample(t, format)
	for i := range whole {
		if _, err := format.Open(whole[:i]); err == nil {
			t.Errorf("%d bytes passed for the file", i)
		}
		data := slices.Clone(whole)
		data[i] ^= 0x81
		if _, err := format.Open(data); err == nil {
			t.Errorf("a change to byte %d passed", i)
		}
		// With the checksum mended, the bounds checks alone must prevent a panic.
		binary.LittleEndian.PutUint32(data[len(Magic):], checksum(data))
		if f, err := format.Open(data); err == nil {
			Get[node](f, "nodes")
			f.Strings("words")
		}
	}
}
