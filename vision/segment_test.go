package vision

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

func TestNoiseAsStrongAsContrast(t *testing.T) {
	truth := shapes(123, 119, 2)
	if got := accuracy(t, noisy(truth, 1), truth, Options{States: 2}); got < 0.97 {
		t.Errorf("two greys: %v", got)
	}
}

func TestFewShapesInStrongNoise(t *testing.T) {
	slow(t)
	truth := image.NewGray(image.Rect(0, 0, 400, 300))
	paint(truth.SubImage(image.Rect(90, 150, 125, 185)).(*image.Gray), func(int, int) color.Color { return color.Gray{1} })
	if got := accuracy(t, noisy(truth, 1), truth, Options{States: 2}); got < 0.998 { // the ground alone is 0.99
		t.Errorf("got %v", got)
	}
}

func TestFourRegions(t *testing.T) {
	slow(t)
	truth := shapes(183, 179, 4)
	for name, img := range map[string]image.Image{"greys": noisy(truth, 1), "colours": noisyColours(truth)} {
		if got := accuracy(t, img, truth, Options{States: 4}); got < 0.97 {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestNuclei(t *testing.T) {
	slow(t)
	read := func(name string) image.Image {
		img, _, err := Read(bytes.NewReader(must(os.ReadFile(testenv.Shared(t, "data/signal/images/"+name)))))
		return must(img, err)
	}
	s := must(Segment(t.Context(), read("img2d.png"), Options{States: 2}))
	if m := must(Compare(s.Labels, read("mask2d.png"))).Regions[1]; m.Region != 1 || m.F1() < 0.9 {
		t.Errorf("Dice is %v: %+v", m.F1(), m)
	}
}

func TestColoursFollowTheLight(t *testing.T) {
	slow(t)
	truth := shapes(600, 120, 2)
	img := noisy(truth, 0.2)
	paint(img, func(x, y int) color.Color { return color.Gray16{img.Gray16At(x, y).Y + uint16(x/6)} })
	local, even := accuracy(t, img, truth, Options{States: 2}), accuracy(t, img, truth, Options{States: 2, Even: true})
	if local <= even || local < 0.97 {
		t.Errorf("local colours give %v, and even ones %v", local, even)
	}
}

func TestRareThings(t *testing.T) {
	slow(t)
	truth := paint(image.NewGray(image.Rect(0, 0, 900, 700)), func(x, y int) color.Color {
		if x/5 == 100 && y/5 == 100 {
			return color.Gray{1}
		}
		return color.Gray{}
	})
	if got := accuracy(t, noisy(truth, 0.05), truth, Options{States: 2}); got != 1 {
		t.Errorf("one small object: %v", got)
	}
	truth = shapes(120, 120, 2)
	img := noisy(truth, 0.3)
	for i := range 8 {
		img.Set(13*i, 7*i, color.White)
	}
	if got := accuracy(t, img, truth, Options{States: 2}); got < 0.99 {
		t.Errorf("hot pixels: %v", got)
	}
}

func TestUnlikeObjectsAndClippedNoise(t *testing.T) {
	slow(t)
	truth := shapes(300, 240, 2)
	glaring, clipped := noisy(truth, 0.15), noisy(truth, 1)
	paint(glaring.SubImage(image.Rect(0, 0, 60, 60)).(*image.Gray16), func(x, y int) color.Color {
		return color.Gray16{glaring.Gray16At(x, y).Y + 900*uint16(truth.GrayAt(x, y).Y)}
	})
	paint(clipped, func(x, y int) color.Color { return color.Gray16{min(max(clipped.Gray16At(x, y).Y, 1000), 1100)} })
	for name, img := range map[string]image.Image{"one object ten times as bright": glaring, "clipped noise": clipped} {
		if got := accuracy(t, img, truth, Options{States: 2}); got < 0.97 {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestSameResultInEveryGuise(t *testing.T) {
	slow(t)
	grey := noisy(shapes(100, 90, 2), 1)
	want := must(Segment(t.Context(), grey, Options{States: 2, Workers: 1}))
	moved := paint(image.NewRGBA64(grey.Rect.Add(image.Pt(-5, 7))), func(x, y int) color.Color { return grey.At(x+5, y-7) })
	for name, img := range map[string]image.Image{"more workers": grey, "RGB, moved": moved, "bare": struct{ image.Image }{grey}} {
		got := must(Segment(t.Context(), img, Options{States: 2, Workers: 3}))
		if got.Labels.Rect != img.Bounds() || !bytes.Equal(got.Labels.Pix, want.Labels.Pix) || !reflect.DeepEqual(got.Regions, want.Regions) {
			t.Errorf("%s: %v, want %v", name, got.Regions, want.Regions)
		}
	}
}

func TestImagesWithoutNoise(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		width int
		pix   []uint8
	}{
		"one pixel": {1, []uint8{0}},
		"flat":      {9, make([]uint8, 81)},
		"a row":     {7, []uint8{0, 0, 1, 1, 1, 0, 0}},
		"a column":  {1, []uint8{1, 1, 0, 0, 2, 2}},
		"checkered": {9, slices.Repeat([]uint8{0, 1}, 36)},
		"shapes":    {120, shapes(120, 70, 3).Pix},
	} {
		truth := &image.Gray{Pix: c.pix, Stride: c.width, Rect: image.Rect(0, 0, c.width, len(c.pix)/c.width)}
		for _, states := range []int{3, 6} {
			if got := accuracy(t, truth, truth, Options{States: states}); got != 1 {
				t.Errorf("%s in %d states: %v", name, states, got)
			}
		}
	}
}

func TestTransparentGround(t *testing.T) {
	slow(t)
	truth := shapes(60, 60, 2)
	for _, ink := range []uint8{0, 255} {
		img := paint(image.NewNRGBA(truth.Rect), func(x, y int) color.Color { return color.NRGBA{ink, ink, ink, 255 * truth.GrayAt(x, y).Y} })
		if c := must(Compare(must(Segment(t.Context(), img, Options{States: 2})).Labels, truth)); c.Pixels.Accuracy() != 1 {
			t.Errorf("ink %d: %+v", ink, c)
		}
	}
}

func TestOverlay(t *testing.T) {
	img := &image.Gray{Pix: []uint8{3, 3, 9, 9, 9}, Stride: 5, Rect: image.Rect(0, 0, 5, 1)}
	s := Segmentation{Labels: &image.Paletted{Pix: []uint8{0, 0, 1, 1, 1}, Stride: 5, Rect: img.Rect}}
	want := []uint8{0, 0, 0, 255, 0, 0, 0, 255, 230, 159, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255}
	if got := s.Overlay(img).Pix; !bytes.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Segment(ctx, shapes(60, 60, 2), Options{States: 2}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFourMegapixels(b *testing.B) {
	for name, c := range map[string]struct {
		img    image.Image
		states int
	}{"grey": {noisy(shapes(2000, 2000, 2), 1), 2}, "colour": {noisyColours(shapes(2000, 2000, 4)), 4}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(Segment(b.Context(), c.img, Options{States: c.states, Workers: 1}))
			}
		})
	}
}
