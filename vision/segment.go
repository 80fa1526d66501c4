// Package vision divides an image into regions of like brightness or colour, without labels.
//
// Each row and each column of pixels is a hidden Markov chain over the regions. The two directions
// take turns, and each passes on what it adds to the other's evidence, as in a turbo decoder. That is
// belief propagation in a Potts model, and it leaves none of the streaks that rows alone would.
// A region's colour may drift across the image, as it does under uneven light.
package vision

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

// The defaults and limits of Options.
const (
	DefaultSmoothness = 1.5
	DefaultWindow     = 48

	maxStates     = 32
	maxSmoothness = 8
	minWindow     = 24
	maxWindow     = 384
)

// Options says how to segment. Only States is needed.
type Options struct {
	// States is the number of kinds of region. One kind may be many separate patches.
	States int
	// Smoothness is the cost, in nats, of two neighbouring pixels in different regions.
	Smoothness float64
	// Window is the width, in pixels, over which a region's colour is taken to be steady.
	Window int
	// Even gives each region one colour throughout the image.
	Even bool

	Seed    uint64
	Workers int // the default is one per core; the result is the same for any number
}

// Check reports an option that is out of range.
func (o Options) Check() error {
	switch {
	case o.States < 2 || o.States > maxStates:
		return fmt.Errorf("the number of states must be from 2 to %d, not %d", maxStates, o.States)
	case !(o.Smoothness >= 0 && o.Smoothness <= maxSmoothness):
		return fmt.Errorf("the smoothness must be above 0 and at most %d, not %v", maxSmoothness, o.Smoothness)
	case o.Window != 0 && (o.Window < minWindow || o.Window > maxWindow):
		return fmt.Errorf("the window must be from %d to %d pixels, not %d", minWindow, maxWindow, o.Window)
	}
	return nil
}

// A Segmentation gives each pixel a region.
type Segmentation struct {
	// Labels has the image's bounds. Each index is a region, and the palette runs from black to white.
	Labels *image.Paletted
	// Regions are in order from the darkest. There are fewer than States if the image shows fewer.
	Regions []Region
}

// A Region is the pixels of one state.
type Region struct {
	Pixels     int
	Brightness float64 // their mean luma, from 0 to 1
}

// Segment learns what the regions of an image look like, and finds the likeliest one of each pixel.
func Segment(ctx context.Context, img image.Image, o Options) (*Segmentation, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	bounds := img.Bounds()
	if err := checkSize(bounds.Dx(), bounds.Dy(), o.States); err != nil {
		return nil, err
	}
	o.Smoothness, o.Window = cmp.Or(o.Smoothness, DefaultSmoothness), cmp.Or(o.Window, DefaultWindow)
	o.Workers = parallel.Workers(o.Workers)

	p := newPicture(img)
	look, err := guessAppearance(ctx, p, o)
	if err != nil {
		return nil, err
	}
	g := newGrid(look, o)
	if err := g.settle(ctx, !o.Even); err != nil {
		return nil, err
	}
	labels := &image.Paletted{Pix: g.labels, Stride: p.width, Rect: bounds}
	return &Segmentation{labels, numberFromDarkest(labels, p)}, nil
}

// numberFromDarkest turns states into the numbers of regions, and gives those their greys.
func numberFromDarkest(labels *image.Paletted, p *picture) (regions []Region) {
	var byState [256]Region
	for i, state := range labels.Pix {
		byState[state].Pixels++
		byState[state].Brightness += p.luma(i)
	}
	var used []int
	for state, r := range byState {
		if r.Pixels > 0 {
			byState[state].Brightness /= float64(r.Pixels) * white
			used = append(used, state)
		}
	}
	slices.SortStableFunc(used, func(a, b int) int { return cmp.Compare(byState[a].Brightness, byState[b].Brightness) })
	var numbers [256]uint8
	for number, state := range used {
		numbers[state], regions = uint8(number), append(regions, byState[state])
		labels.Palette = append(labels.Palette, color.Gray{Y: uint8(255 * number / max(len(used)-1, 1))})
	}
	for i, state := range labels.Pix {
		labels.Pix[i] = numbers[state]
	}
	return regions
}
