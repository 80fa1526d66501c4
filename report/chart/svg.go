package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
)

// SVG writes the figure as an image that can also stand inside a page.
func (f Figure) SVG(w io.Writer) error {
	l := f.layout()
	return writeSVG(w, f.Title, float64(f.Width), l.height, func(c canvas) { f.draw(c, l) })
}

func writeSVG(w io.Writer, title string, width, height float64, draw func(canvas)) error {
	s := new(svg)
	fmt.Fprintf(&s.Buffer, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g"`, width, height)
	fmt.Fprintf(&s.Buffer, ` font-family="Helvetica,Arial,sans-serif" font-size="%d" fill="%s" stroke-linecap="round" stroke-linejoin="round"><title>`, textSize, Hex(ink))
	s.escape(title)
	s.WriteString(`</title><rect width="100%" height="100%" fill="#fff"/>` + "\n")
	draw(s)
	s.WriteString("</svg>\n")
	_, err := s.WriteTo(w)
	return err
}

// Hex writes a colour, without its opacity, as SVG and CSS take it.
func Hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

type svg struct{ bytes.Buffer }

func (s *svg) escape(text string) { _ = xml.EscapeText(s, []byte(text)) } // a Buffer cannot fail

func (s *svg) stroke(paths [][]point, c color.NRGBA, width float64) {
	s.path(paths, c, fmt.Sprintf(`fill="none" stroke-width="%.3g" stroke`, width))
}

func (s *svg) fill(polygons [][]point, c color.NRGBA) { s.path(polygons, c, "fill") }

func (s *svg) path(paths [][]point, c color.NRGBA, paint string) {
	if len(paths) == 0 {
		return
	}
	fmt.Fprintf(&s.Buffer, `<path %s="%s"`, paint, Hex(c))
	if c.A < 0xff {
		fmt.Fprintf(&s.Buffer, ` opacity="%.2f"`, float64(c.A)/0xff)
	}
	s.WriteString(` d="`)
	for _, path := range paths {
		lead := "M"
		for _, p := range path {
			s.WriteString(lead + tenths(p.x) + " " + tenths(p.y))
			lead = " "
		}
		if len(path) == 1 {
			s.WriteString("h0")
		}
	}
	s.WriteString("\"/>\n")
}

func (s *svg) text(text string, at point, a anchor, size float64) {
	if text == "" {
		return
	}
	fmt.Fprintf(&s.Buffer, `<text x="%s" y="%s"`, tenths(at.x), tenths(baseline(at.y, size)))
	s.WriteString([]string{"", ` text-anchor="middle"`, ` text-anchor="end"`}[int(2*a)])
	if size != textSize {
		fmt.Fprintf(&s.Buffer, ` font-size="%g"`, size)
	}
	s.WriteString(">")
	s.escape(text)
	s.WriteString("</text>\n")
}

// baseline is that of a text which is centred on y.
func baseline(y, size float64) float64 { return y + 0.35*size }

func tenths(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }
