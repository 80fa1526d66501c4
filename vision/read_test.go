package vision

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

func encoded(img image.Image) (files map[string][]byte) {
	files = map[string][]byte{}
	for name, encode := range map[string]func(io.Writer) error{
		"png":  func(w io.Writer) error { return png.Encode(w, img) },
		"jpeg": func(w io.Writer) error { return jpeg.Encode(w, img, nil) },
		"tiff": func(w io.Writer) error { return tiff.Encode(w, img, &tiff.Options{Compression: tiff.Deflate}) },
	} {
		var file bytes.Buffer
		files[name] = must(&file, encode(&file)).Bytes()
	}
	return files
}

func TestReadKeepsSixteenBits(t *testing.T) {
	want := noisy(shapes(20, 10, 2), 1)
	for name, file := range encoded(want) {
		got, morePages, err := Read(bytes.NewReader(file))
		if err != nil || morePages || got.Bounds() != want.Rect || name != "jpeg" && got.At(7, 3) != want.At(7, 3) {
			t.Errorf("%s: %v, %v", name, morePages, err)
		}
		if _, _, err := Read(bytes.NewReader(file[:len(file)/2])); err == nil {
			t.Errorf("half a %s was accepted", name)
		}
	}
}

func TestReadNoticesMorePages(t *testing.T) {
	file := encoded(shapes(4, 4, 2))["tiff"]
	directory := binary.LittleEndian.Uint32(file[4:])
	binary.LittleEndian.PutUint32(file[directory+2+12*uint32(file[directory]):], directory)
	if _, morePages, err := Read(bytes.NewReader(file)); err != nil || !morePages {
		t.Errorf("got %v, %v", morePages, err)
	}
}

func TestRefusals(t *testing.T) {
	declaring := func(width, height uint32) string {
		file := encoded(shapes(1, 1, 2))["png"]
		binary.BigEndian.PutUint64(file[16:], uint64(width)<<32|uint64(height))
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		return string(file)
	}
	for file, want := range map[string]string{
		declaring(20_000, 20_000): "20000 x 20000 pixels, and the limit is 128 megapixels",
		declaring(70_000, 1):      "65535 on a side",
		"a,b\n1,2\n":              "not a PNG, JPEG or TIFF",
		"II+\x00\x08\x00\x00\x00": "BigTIFF",
	} {
		if _, _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := Segment(t.Context(), image.Rect(0, 0, 9000, 9000), Options{States: 8})
	if err == nil || !strings.Contains(err.Error(), "the limit for 8 states is 64 megapixels") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range encoded(shapes(4, 4, 2)) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if img, _, err := Read(bytes.NewReader(file)); err == nil && checkSize(img.Bounds().Dx(), img.Bounds().Dy(), 1) != nil {
			t.Errorf("accepted %v", img.Bounds())
		}
	})
}

// A progressive JPEG of this size takes 1.5 GB before its first block is read.
func TestAHeaderAloneAllocatesNothing(t *testing.T) {
	const header = "\xff\xd8\xff\xc2\x00\x11\x08\x2c\x24\x2c\x24\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00" + // 11,300 pixels square
		"\xff\xda\x00\x0c\x03\x01\x00\x02\x00\x03\x00\x00\x00\x00"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := Read(strings.NewReader(header))
	if runtime.ReadMemStats(&after); !errors.Is(err, errCutShort) || after.TotalAlloc-before.TotalAlloc > 50<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}
