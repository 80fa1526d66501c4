package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report/chart"
)

const (
	pictureWidth = 900
	mostPanels   = 4  // of columns, in a picture
	mostNamed    = 12 // symbols or sequences on an axis
)

var everywhere = []float64{math.Inf(-1), math.Inf(1)}

// States pictures data with each row in the colour of its state on a path.
func States(m *hmm.Model, d *hmm.Data, path []int32, t Timeline) (chart.Figure, error) {
	columns, err := columnsOf(m, d)
	if err != nil {
		return chart.Figure{}, err
	}
	t = t.settled(d.Rows())
	c, shades := colourPath(m.StateNames(), path)
	f := seriesFigure("The most likely states", t, withOriginals(m, d, columns), shades, c.keys, backdrop(t, shades, c.keys))
	f.Legend = c.keys
	return f, nil
}

// seriesFigure has a panel for each of the first columns, drawn over some marks.
func seriesFigure(title string, t Timeline, columns []Column, shades []uint8, keys []chart.Key, behind []chart.Mark) chart.Figure {
	f := chart.Figure{Title: title + firstOf(len(columns)), Width: pictureWidth, X: t.axis()}
	columns = columns[:min(len(columns), mostPanels)]
	for _, column := range columns {
		p := seriesPanel(t, column, shades, keys)
		p.Height, p.Marks = 60+200/len(columns), slices.Concat(behind, p.Marks)
		f.Panels = append(f.Panels, p)
	}
	return f
}

func firstOf(columns int) string {
	if columns <= mostPanels {
		return ""
	}
	return fmt.Sprintf(" (the first %d of %d columns)", mostPanels, columns)
}

// seriesPanel draws numbers as a line, and symbols as dots.
func seriesPanel(t Timeline, column Column, shades []uint8, keys []chart.Key) chart.Panel {
	p := chart.Panel{Y: chart.Axis{Label: column.Name}, Marks: []chart.Mark{dividers(t)}}
	tr := outline(t, column, shades, runFor(len(column.Values), pictureWidth))
	if column.Symbols == nil {
		width := 1.0
		if len(column.Values) < pictureWidth/2 {
			width = 1.8
		}
		for _, line := range tr.lines(keys, width) {
			p.Marks = append(p.Marks, line)
		}
		return p
	}
	p.Y.Whole, p.Y.Include = true, []float64{-0.5, float64(len(column.Symbols)) - 0.5}
	if len(column.Symbols) > mostNamed {
		p.Y.Label += ", by its number in the alphabet"
	} else {
		p.Y.Ticks = named(column.Symbols)
	}
	for shade, key := range keys {
		dots := chart.Dots{Colour: key.Colour, Width: 4}
		for i, symbol := range tr.values {
			if int(tr.shades[i]) == shade {
				dots.X, dots.Y = append(dots.X, tr.times[i]), append(dots.Y, symbol)
			}
		}
		p.Marks = append(p.Marks, dots)
	}
	return p
}

// named puts names at 0, 1, 2 and so on.
func named(names []string) (ticks []chart.Tick) {
	for i, name := range names {
		ticks = append(ticks, chart.Tick{At: float64(i), Name: name})
	}
	return ticks
}

// dividers stand between sequences, if there is room.
func dividers(t Timeline) chart.Mark {
	line := chart.Line{Colour: grey, Width: 1}
	if starts := t.starts(); len(starts) > 1 && len(starts) <= pictureWidth/20 {
		for _, row := range starts[1:] {
			x := t.edge(row)
			line.X, line.Y = append(line.X, x, x, x), append(line.Y, everywhere[0], everywhere[1], math.NaN())
		}
	}
	return line
}

// backdrop tints each column of pixels with the shade of most of its rows.
func backdrop(t Timeline, shades []uint8, keys []chart.Key) (marks []chart.Mark) {
	boxes, run := make([][]chart.Box, len(keys)), runFor(len(shades), pictureWidth)
	for from, last := 0, -1; from < len(shades); from += run {
		to, rows := min(from+run, len(shades)), make([]float64, len(keys))
		for _, shade := range shades[from:to] {
			rows[shade]++
		}
		if shade := heaviest(rows, 1)[0]; shade == last {
			boxes[shade][len(boxes[shade])-1].Right = t.edge(to)
		} else {
			boxes[shade], last = append(boxes[shade], stretch(t.edge(from), t.edge(to))), shade
		}
	}
	for shade, key := range keys {
		marks = append(marks, chart.Boxes{Boxes: boxes[shade], Colour: faded(key.Colour, 0.13)})
	}
	return marks
}

// stretch is a box as high as its panel.
func stretch(left, right float64) chart.Box {
	return chart.Box{Left: left, Right: right, Low: everywhere[0], High: everywhere[1]}
}
