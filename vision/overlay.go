package vision

import (
	"image"
	"image/color"
	"slices"
)

// Overlay draws the borders of the regions on the image that they were found in. It stretches
// the contrast, as a microscope's 16 bits otherwise look black.
func (s *Segmentation) Overlay(img image.Image) *image.RGBA {
	// The palette of Okabe and Ito, which the colour-blind can tell apart.
	inks := [...]color.RGBA{
		{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 158, 115, 255}, {240, 228, 66, 255},
		{204, 121, 167, 255}, {0, 114, 178, 255}, {213, 94, 0, 255},
	}
	p, out := newPicture(img), image.NewRGBA(img.Bounds())
	low, high := p.usualRange()
	scale := 255 / (high - low)
	shade := func(v float64) uint8 { return uint8(min(max(int((v-low)*scale), 0), 255)) }
	for y := range p.height {
		for x := range p.width {
			i := y*p.width + x
			r, g, b := p.colour(i)
			c := color.RGBA{shade(r), shade(g), shade(b), 255}
			if s.bordersDarker(x, y) {
				c = inks[int(s.Labels.Pix[i]-1)%len(inks)]
			}
			*(*[4]uint8)(out.Pix[4*i:]) = [4]uint8{c.R, c.G, c.B, c.A}
		}
	}
	return out
}

func (s *Segmentation) bordersDarker(x, y int) bool {
	labels, width := s.Labels.Pix, s.Labels.Stride
	i := y*width + x
	own := labels[i]
	return x > 0 && labels[i-1] < own || x+1 < width && labels[i+1] < own ||
		y > 0 && labels[i-width] < own || i+width < len(labels) && labels[i+width] < own
}

// usualRange leaves out the darkest and brightest thousandth, unless that leaves nothing.
func (p *picture) usualRange() (low, high float64) {
	const sampleSize = 1 << 14
	var values []float64
	for i := 0; i < p.width*p.height; i += p.width*p.height/sampleSize | 1 {
		r, g, b := p.colour(i)
		values = append(values, r, g, b)
	}
	slices.Sort(values)
	tail := len(values) / 1000
	if low, high = values[tail], values[len(values)-1-tail]; low < high {
		return low, high
	}
	return 0, white
}
