package chart

import (
	"image/color"
	"math"
)

// A Mark is a [Line], [Dots], [Band] or [Boxes]. An infinite value reaches the edge of the panel.
type Mark interface {
	cover(x, y *span)
	draw(frame)
}

// A Line joins points. NaN breaks it.
type Line struct {
	X, Y   []float64
	Colour color.NRGBA
	Width  float64
}

func (l Line) cover(x, y *span) {
	x.cover(l.X...)
	y.cover(l.Y...)
}

func (l Line) draw(f frame) {
	var paths [][]point
	broken := true
	for i, x := range l.X {
		if math.IsNaN(x) || math.IsNaN(l.Y[i]) {
			broken = true
			continue
		}
		if broken {
			paths, broken = append(paths, nil), false
		}
		paths[len(paths)-1] = append(paths[len(paths)-1], f.at(x, l.Y[i]))
	}
	f.stroke(paths, l.Colour, l.Width)
}

// Dots are the points of a [Line], not joined. Width is their diameter.
type Dots Line

func (d Dots) cover(x, y *span) { Line(d).cover(x, y) }

func (d Dots) draw(f frame) {
	var paths [][]point
	seen := map[point]bool{} // so that a million dots cost no more than the pixels that they cover
	for i, x := range d.X {
		at := f.at(x, d.Y[i])
		if pixel := (point{math.Round(at.x), math.Round(at.y)}); !math.IsNaN(at.x+at.y) && !seen[pixel] {
			paths, seen[pixel] = append(paths, []point{at}), true
		}
	}
	f.stroke(paths, d.Colour, d.Width)
}

// A Band fills what lies between two lines.
type Band struct {
	X, Low, High []float64
	Colour       color.NRGBA
}

func (b Band) cover(x, y *span) {
	x.cover(b.X...)
	y.cover(b.Low...)
	y.cover(b.High...)
}

func (b Band) draw(f frame) {
	var around []point
	for i, x := range b.X {
		around = append(around, f.at(x, b.High[i]))
	}
	for i := len(b.X) - 1; i >= 0; i-- {
		around = append(around, f.at(b.X[i], b.Low[i]))
	}
	f.fill([][]point{around}, b.Colour)
}

// A Box is a bar, or a stretch of the background.
type Box struct{ Left, Right, Low, High float64 }

// Boxes fills some.
type Boxes struct {
	Boxes  []Box
	Colour color.NRGBA
}

func (bs Boxes) cover(x, y *span) {
	for _, b := range bs.Boxes {
		x.cover(b.Left, b.Right)
		y.cover(b.Low, b.High)
	}
}

func (bs Boxes) draw(f frame) {
	var polygons [][]point
	for _, b := range bs.Boxes {
		if b.Low != b.High {
			polygons = append(polygons, rectangle(f.x.place(b.Left), f.y.place(b.High), f.x.place(b.Right), f.y.place(b.Low)))
		}
	}
	f.fill(polygons, bs.Colour)
}
