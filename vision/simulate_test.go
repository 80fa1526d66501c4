package vision

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// paint makes an image of a function.
func paint[I interface {
	image.Image
	Set(x, y int, c color.Color)
}](img I, at func(x, y int) color.Color) I {
	for y := img.Bounds().Min.Y; y < img.Bounds().Max.Y; y++ {
		for x := img.Bounds().Min.X; x < img.Bounds().Max.X; x++ {
			img.Set(x, y, at(x, y))
		}
	}
	return img
}

// shapes has discs and boxes by turns, 40 pixels across, with the values from 1 up on a ground of 0.
func shapes(width, height, states int) *image.Gray {
	return paint(image.NewGray(image.Rect(0, 0, width, height)), func(x, y int) color.Color {
		number, u, v := x/60+y/60*3, x%60-30, y%60-30
		if number%2 == 0 && u*u+v*v < 400 || number%2 == 1 && max(u*u, v*v) < 400 {
			return color.Gray{uint8(1 + number%(states-1))}
		}
		return color.Gray{}
	})
}

// noisy gives each value of the truth a grey, one step from the next, and adds so many steps of noise.
func noisy(truth *image.Gray, noise float64) *image.Gray16 {
	random := rand.New(rand.NewPCG(1, 2))
	return paint(image.NewGray16(truth.Rect), func(x, y int) color.Color {
		return color.Gray16{uint16(1000 + 100*(float64(truth.GrayAt(x, y).Y)+noise*random.NormFloat64()))}
	})
}

// noisyColours is like noisy for up to four colours, which differ by as much as the noise.
func noisyColours(truth *image.Gray) *image.RGBA {
	random := rand.New(rand.NewPCG(3, 4))
	return paint(image.NewRGBA(truth.Rect), func(x, y int) color.Color {
		level := func(raised uint8) uint8 {
			if truth.GrayAt(x, y).Y == raised {
				return uint8(140 + 20*random.NormFloat64())
			}
			return uint8(120 + 20*random.NormFloat64())
		}
		return color.RGBA{level(2), level(3), level(1), 255}
	})
}

// accuracy is the share of pixels whose region has the truth's number.
func accuracy(t *testing.T, img image.Image, truth *image.Gray, o Options) float64 {
	t.Helper()
	right := 0
	for i, label := range must(Segment(t.Context(), img, o)).Labels.Pix {
		if label == truth.Pix[i] {
			right++
		}
	}
	return float64(right) / float64(len(truth.Pix))
}
