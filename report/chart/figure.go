// Package chart draws figures as SVG or PNG. It knows nothing of models.
//
// It is here in place of a plotting library, because those load their fonts whenever a program
// starts. Nothing in this package runs until a figure is drawn.
package chart

import (
	"image/color"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A Figure is panels, one above the other, that share their horizontal axis.
type Figure struct {
	Title  string
	Width  int // in pixels, as are all sizes; a PNG has twice as many
	X      Axis
	Panels []Panel
	Legend []Key
}

// A Panel draws its marks in order, on a vertical axis that covers them all.
type Panel struct {
	Y      Axis
	Height int
	Marks  []Mark
}

// A Key is an entry of a legend.
type Key struct {
	Name   string
	Colour color.NRGBA
}

type point struct{ x, y float64 }

// An anchor is the share of a text that lies left of its place.
type anchor float64

const start, middle, end anchor = 0, 0.5, 1

// A canvas has its origin at the top left.
type canvas interface {
	// stroke draws lines with round ends, so that a path of one point is a dot.
	stroke(paths [][]point, c color.NRGBA, width float64)
	fill(polygons [][]point, c color.NRGBA)
	// text centres a line vertically on its place.
	text(s string, at point, a anchor, size float64)
}

const (
	textSize, titleSize = 12, 15
	lineHeight          = 20
	margin              = 10
	gap                 = 6
)

var (
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	ink   = color.NRGBA{0x22, 0x27, 0x2e, 0xff}
	grid  = color.NRGBA{0xe3, 0xe6, 0xea, 0xff}
	rule  = color.NRGBA{0x8c, 0x95, 0x9f, 0xff}
)

// letterWidth is a generous mean, as a share of the size. The font of an SVG is its reader's choice.
const letterWidth = 0.56

func textWidth(s string) float64 { return float64(runewidth.StringWidth(s)) * letterWidth * textSize }

// clipped makes a name into one line of about so many pixels at most.
func clipped(s string, width, size float64) string {
	return runewidth.Truncate(strings.Join(strings.Fields(s), " "), int(width/letterWidth/size), "…")
}

func rectangle(left, top, right, bottom float64) []point {
	return []point{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

// layout is where the parts of a figure go.
type layout struct {
	height float64
	keys   []point
	frames []frame
}

func (f Figure) keyName(k Key) string { return clipped(k.Name, min(240, float64(f.Width)/2), textSize) }

func (f Figure) layout() (l layout) {
	right, y := float64(f.Width-2*margin), float64(margin)
	if f.Title != "" {
		y += lineHeight + gap
	}
	x := math.Inf(1)
	for _, k := range f.Legend {
		width := lineHeight + textWidth(f.keyName(k))
		if x+width > right {
			x, y = margin, y+lineHeight
		}
		l.keys, x = append(l.keys, point{x, y - lineHeight/2}), x+width+2*gap
	}
	across, left := noSpan, 0.0
	for _, p := range f.Panels {
		up := noSpan
		for _, m := range p.Marks {
			m.cover(&across, &up)
		}
		top := y + lineHeight + gap
		y = top + float64(p.Height)
		fr := frame{y: p.Y.scale(up, y, top, 0.04)}
		fr.y.ticks = p.Y.ticks(fr.y.span, max(p.Height/40, 2))
		for _, t := range fr.y.ticks {
			left = max(left, textWidth(t.Name))
		}
		l.frames, y = append(l.frames, fr), y+gap
	}
	shared := f.X.scale(across, margin+left+gap, right, 0)
	shared.ticks = f.X.ticks(shared.span, max(f.Width/90, 5))
	for i := range l.frames {
		l.frames[i].x = shared
	}
	l.height = y + 2*lineHeight + gap
	return l
}

func (f Figure) draw(c canvas, l layout) {
	room := float64(f.Width - 2*margin)
	c.text(clipped(f.Title, room, titleSize), point{margin, margin + lineHeight/2}, start, titleSize)
	for i, at := range l.keys {
		c.fill([][]point{rectangle(at.x, at.y-gap, at.x+2*gap, at.y+gap)}, f.Legend[i].Colour)
		c.text(f.keyName(f.Legend[i]), point{at.x + 3*gap, at.y}, start, textSize)
	}
	for i, fr := range l.frames {
		fr.canvas = c
		c.text(clipped(f.Panels[i].Y.Label, room, textSize), point{margin, fr.y.to - lineHeight*0.7}, start, textSize)
		fr.drawGrid()
		for _, m := range f.Panels[i].Marks {
			m.draw(fr)
		}
		if i == len(l.frames)-1 {
			fr.drawBase(clipped(f.X.Label, room, textSize), float64(f.Width))
		}
	}
}

// A frame is the inside of a panel.
type frame struct {
	canvas
	x, y scale
}

func (f frame) at(x, y float64) point { return point{f.x.place(x), f.y.place(y)} }

func (f frame) drawGrid() {
	var lines [][]point
	for _, t := range f.y.ticks {
		y := f.y.place(t.At)
		lines = append(lines, []point{{f.x.from, y}, {f.x.to, y}})
		f.text(t.Name, point{f.x.from - gap, y}, end, textSize)
	}
	for _, t := range f.x.ticks {
		lines = append(lines, []point{{f.x.place(t.At), f.y.from}, {f.x.place(t.At), f.y.to}})
	}
	f.stroke(lines, grid, 1)
	f.stroke([][]point{{{f.x.from, f.y.from}, {f.x.to, f.y.from}}}, rule, 1)
}

// drawBase labels the horizontal axis. It leaves out names that would collide.
func (f frame) drawBase(label string, width float64) {
	free := 0.0
	for _, t := range f.x.ticks {
		if x, half := f.x.place(t.At), textWidth(t.Name)/2; x-half >= free && x+half <= width {
			f.text(t.Name, point{x, f.y.from + lineHeight*0.7}, middle, textSize)
			free = x + half + gap
		}
	}
	f.text(label, point{(f.x.from + f.x.to) / 2, f.y.from + lineHeight*1.7}, middle, textSize)
}
