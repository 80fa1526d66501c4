package vision

import (
	"image"
	"image/color"
)

const white = 0xffff

// A picture is an image as planes of 16-bit values, row by row.
type picture struct {
	width, height int
	// planes has grey, or red, green and blue; and then transparency, if there is any.
	planes [][]uint16
}

func newPicture(img image.Image) *picture {
	bounds := img.Bounds()
	p := &picture{width: bounds.Dx(), height: bounds.Dy()}
	plane := func() []uint16 { return make([]uint16, p.width*p.height) }
	// Most images never touch the last planes, which then cost no memory.
	red, green, blue, hole := plane(), plane(), plane(), plane()
	at := rgbaOf(img)
	coloured, holed := false, false
	for y, i := bounds.Min.Y, 0; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x, i = x+1, i+1 {
			c := at(x, y)
			if !coloured && (c.G != c.R || c.B != c.R) {
				coloured = true
				copy(green, red[:i])
				copy(blue, red[:i])
			}
			if red[i] = c.R; coloured {
				green[i], blue[i] = c.G, c.B
			}
			if c.A != white {
				hole[i], holed = white-c.A, true
			}
		}
	}
	if p.planes = [][]uint16{red}; coloured {
		p.planes = append(p.planes, green, blue)
	}
	if holed {
		p.planes = append(p.planes, hole)
	}
	return p
}

// rgbaOf returns the quickest way to read an image's pixels.
func rgbaOf(img image.Image) func(x, y int) color.RGBA64 {
	if direct, ok := img.(image.RGBA64Image); ok {
		return direct.RGBA64At
	}
	return func(x, y int) color.RGBA64 {
		r, g, b, a := img.At(x, y).RGBA()
		return color.RGBA64{uint16(r), uint16(g), uint16(b), uint16(a)}
	}
}

// shrink averages squares of pixels, and leaves out those that the edges cut.
func (p *picture) shrink(side int) *picture {
	small := &picture{width: p.width / side, height: p.height / side}
	for _, plane := range p.planes {
		means := make([]uint16, small.width*small.height)
		for i := range means {
			corner, sum := (i/small.width*p.width+i%small.width)*side, 0
			for y := range side {
				for _, v := range plane[corner+y*p.width:][:side] {
					sum += int(v)
				}
			}
			means[i] = uint16((sum + side*side/2) / (side * side))
		}
		small.planes = append(small.planes, means)
	}
	return small
}

// colour gives a pixel's red, green and blue, as it looks on white.
func (p *picture) colour(i int) (r, g, b float64) {
	r = float64(p.planes[0][i])
	if g, b = r, r; len(p.planes) > 2 {
		g, b = float64(p.planes[1][i]), float64(p.planes[2][i])
	}
	if len(p.planes)%2 == 0 {
		through := float64(p.planes[len(p.planes)-1][i])
		return r + through, g + through, b + through
	}
	return r, g, b
}

// luma weighs the colours as JPEG does.
func (p *picture) luma(i int) float64 {
	r, g, b := p.colour(i)
	return 0.299*r + 0.587*g + 0.114*b
}

// tame reins in lone pixels far outside the range of the others, such as a camera's hot pixels,
// which would else take a region for themselves. It returns where that range has its ends.
func (p *picture) tame(plane []uint16) (darkest, brightest int) {
	// A value counts if a neighbour reaches it too.
	low, high := uint16(white), uint16(0)
	for _, step := range [...]int{1, p.width} {
		for i, next := range plane[min(step, len(plane)):] {
			if v := max(plane[i], next); v < low {
				low, darkest = v, i
			}
			if v := min(plane[i], next); v > high {
				high, brightest = v, i
			}
		}
	}
	if low < high {
		span := int(high - low)
		low, high = uint16(max(int(low)-span, 0)), uint16(min(int(high)+span, white))
		for i, v := range plane {
			plane[i] = min(max(v, low), high)
		}
	}
	return darkest, brightest
}
