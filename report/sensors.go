package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm/report/chart"
)

// Alarms pictures columns over their anomaly scores, and marks the rows that raised an alarm.
func Alarms(t Timeline, columns []Column, scores []float64, alarms []int) chart.Figure {
	t = t.settled(len(scores))
	rules := chart.Line{Colour: faded(vermilion, 0.6), Width: 1}
	dots := chart.Dots{Colour: vermilion, Width: 7}
	for i, row := range alarms {
		x := t.Times[row]
		if dots.X, dots.Y = append(dots.X, x), append(dots.Y, scores[row]); i%runFor(len(alarms), 4*pictureWidth) == 0 {
			rules.X, rules.Y = append(rules.X, x, x, x), append(rules.Y, everywhere[0], everywhere[1], math.NaN())
		}
	}
	title := counted(len(alarms), "alarm") + " in " + counted(len(scores), "row")
	f := seriesFigure(title, t, columns, nil, []chart.Key{{Colour: blue}}, []chart.Mark{rules})
	p := seriesPanel(t, Column{Name: "score", Values: scores}, nil, []chart.Key{{Colour: dark}})
	p.Height, p.Y.Include, p.Marks = 110, []float64{0, 1}, append(p.Marks, dots)
	f.Legend, f.Panels = []chart.Key{{Name: "alarm", Colour: vermilion}}, append(f.Panels, p)
	return f
}

// A Stretch is the rows from First to Last.
type Stretch struct{ First, Last int }

// Repetitions pictures the columns that vary most, and shades the stretches that were counted in alternate colours.
func Repetitions(t Timeline, columns []Column, found []Stretch) chart.Figure {
	t = t.settled(len(columns[0].Values))
	var boxes [2][]chart.Box
	for i, r := range found {
		boxes[i%2] = append(boxes[i%2], stretch(t.Times[r.First], t.Times[r.Last]))
	}
	spreads, shown := make([]float64, len(columns)), []Column{}
	for c, column := range columns {
		spreads[c] = stat.Variance(present(column.Values), nil)
	}
	for _, c := range heaviest(spreads, 3) {
		shown = append(shown, columns[c])
	}
	f := seriesFigure(counted(len(found), "repetition"), t, shown, nil, []chart.Key{{Colour: dark}}, nil)
	for i, colour := range []color.NRGBA{faded(blue, 0.25), faded(orange, 0.3)} {
		f.Legend = append(f.Legend, chart.Key{Name: []string{"1st, 3rd, 5th…", "2nd, 4th, 6th…"}[i], Colour: colour})
		for p := range f.Panels {
			f.Panels[p].Marks = slices.Insert(f.Panels[p].Marks, 0, chart.Mark(chart.Boxes{Boxes: boxes[i], Colour: colour}))
		}
	}
	return f
}

// A Life is how many steps one unit has left, with a 90% interval.
type Life struct {
	Name            string
	Left, Low, High float64
}

// Lives pictures the units of a fleet that have least life left, most urgent first.
func Lives(fleet []Life) chart.Figure {
	const most = 40
	f := chart.Figure{
		Title: "Remaining life", Width: pictureWidth, X: chart.Axis{Label: "steps left", Include: []float64{0}},
		Legend: []chart.Key{{Name: "estimate", Colour: dark}, {Name: "90% interval", Colour: faded(blue, 0.4)}},
	}
	urgency := make([]float64, len(fleet))
	for i, unit := range fleet {
		urgency[i] = -unit.Left
	}
	if len(fleet) > most {
		f.Title += fmt.Sprintf(" (the %d most urgent of %d units)", most, len(fleet))
	}
	order := heaviest(urgency, most)
	slices.Reverse(order)
	var names []string
	bars, dots := chart.Boxes{Colour: f.Legend[1].Colour}, chart.Dots{Y: counting(0, len(order)), Colour: dark, Width: 7}
	for place, i := range order {
		unit, y := fleet[i], float64(place)
		names, dots.X = append(names, unit.Name), append(dots.X, unit.Left)
		bars.Boxes = append(bars.Boxes, chart.Box{Left: unit.Low, Right: unit.High, Low: y - 0.3, High: y + 0.3})
	}
	f.Panels = []chart.Panel{{Y: chart.Axis{Label: "unit", Ticks: named(names)}, Height: 20 + 15*len(order), Marks: []chart.Mark{bars, dots}}}
	return f
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
