package chart

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// density is the dots of a PNG to each pixel of a figure, so that it is sharp on any screen.
const density = 2

// PNG writes the figure as a bitmap. Its font has Latin, Greek and Cyrillic letters.
func (f Figure) PNG(w io.Writer) error {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	l := f.layout()
	b := &bitmap{RGBA: image.NewRGBA(image.Rect(0, 0, f.Width*density, int(l.height*density))), faces: map[float64]font.Face{}}
	for _, size := range []float64{textSize, titleSize} {
		if b.faces[size], err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: size, DPI: 72 * density}); err != nil {
			return err
		}
	}
	draw.Draw(b.RGBA, b.Rect, image.White, image.Point{}, draw.Src)
	f.draw(b, l)
	return png.Encode(w, b.RGBA)
}

type bitmap struct {
	*image.RGBA
	faces  map[float64]font.Face
	raster vector.Rasterizer
}

// stroke fills a disc at each point and a strip between each two. All run clockwise, so that overlaps do not cancel.
func (b *bitmap) stroke(paths [][]point, c color.NRGBA, width float64) {
	var polygons [][]point
	radius := width / 2
	for _, path := range paths {
		for i, p := range path {
			disc := make([]point, 6+int(2*width))
			for k := range disc {
				sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(len(disc)))
				disc[k] = point{p.x + radius*cos, p.y + radius*sin}
			}
			polygons = append(polygons, disc)
			if q := path[max(i-1, 0)]; q != p {
				by := radius / math.Hypot(p.x-q.x, p.y-q.y)
				dx, dy := (p.y-q.y)*by, (q.x-p.x)*by
				polygons = append(polygons, []point{{q.x + dx, q.y + dy}, {p.x + dx, p.y + dy}, {p.x - dx, p.y - dy}, {q.x - dx, q.y - dy}})
			}
		}
	}
	b.fill(polygons, c)
}

func (b *bitmap) fill(polygons [][]point, c color.NRGBA) {
	var area image.Rectangle // the rasterizer's time goes by its size
	for _, polygon := range polygons {
		for _, p := range polygon {
			x, y := int(p.x*density), int(p.y*density)
			area = area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	area = area.Intersect(b.Rect)
	b.raster.Reset(area.Dx(), area.Dy())
	for _, polygon := range polygons {
		to := b.raster.MoveTo
		for _, p := range polygon {
			to(float32(p.x*density)-float32(area.Min.X), float32(p.y*density)-float32(area.Min.Y))
			to = b.raster.LineTo
		}
		b.raster.ClosePath()
	}
	if !area.Empty() {
		b.raster.Draw(b.RGBA, area, image.NewUniform(c), image.Point{})
	}
}

func (b *bitmap) text(s string, at point, a anchor, size float64) {
	d := font.Drawer{Dst: b.RGBA, Src: image.NewUniform(ink), Face: b.faces[size]}
	left := at.x*density - float64(a)*float64(d.MeasureString(s).Round())
	d.Dot = fixed.P(int(left), int(baseline(at.y, size)*density))
	d.DrawString(s)
}
