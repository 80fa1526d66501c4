package report

import (
	"fmt"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report/chart"
)

// Forecast pictures the end of one sequence and what is predicted to follow, with intervals of the given level.
func Forecast(m *hmm.Model, d *hmm.Data, predictions []hmm.Prediction, level float64) (chart.Figure, error) {
	columns, err := columnsOf(m, d)
	if err != nil {
		return chart.Figure{}, err
	}
	shown := min(d.Rows(), max(3*len(predictions), 60))
	past, count := Timeline{Times: counting(1-shown, shown)}, len(predictions[0].Columns)
	f := chart.Figure{Title: "Forecast" + firstOf(count), Width: pictureWidth, X: chart.Axis{Label: "steps after the last row", Whole: true}}
	run := runFor(len(predictions), pictureWidth)
	for c, column := range columns[:min(count, mostPanels)] {
		column.Values = column.Values[d.Rows()-shown:]
		p := seriesPanel(past, column, nil, []chart.Key{{Colour: dark}})
		if column.Symbols == nil {
			p.Y.Label = fmt.Sprintf("%s, then its mean and %.4g%% interval", column.Name, 100*level)
			p.Marks = append(p.Marks, meanAndBand(predictions, c, run)...)
		} else {
			p.Y.Label = column.Name + ", then the probability of each symbol as the height of its bar"
			p.Marks = append(p.Marks, symbolBars(predictions, c, run))
		}
		p.Height = 80 + 140/min(count, mostPanels)
		f.Panels = append(f.Panels, p)
	}
	c := newColouring(stateLabels(m.StateNames()), predictions[0].States)
	odds := newMeans(c, runFor(shown+len(predictions), pictureWidth))
	err = eachFiltered(m, d, func(row int, belief []float64) {
		if row >= d.Rows()-shown {
			odds.add(belief)
		}
	})
	for _, p := range predictions {
		odds.add(p.States)
	}
	f.Legend, f.Panels = c.keys, append(f.Panels, statePanel(odds, 1-shown, len(predictions)))
	return f, err
}

// eachShown visits one prediction in each run, with the stretch of steps that it stands for.
func eachShown(predictions []hmm.Prediction, run int, visit func(p hmm.Prediction, left, right float64)) {
	for step := 0; step < len(predictions); step += run {
		visit(predictions[step], float64(step)+0.5, float64(min(step+run, len(predictions)))+0.5)
	}
}

func meanAndBand(predictions []hmm.Prediction, column, run int) []chart.Mark {
	band, mean := chart.Band{Colour: faded(dark, 0.18)}, chart.Line{Colour: dark, Width: 2}
	eachShown(predictions, run, func(p hmm.Prediction, left, right float64) {
		o := p.Columns[column]
		band.X, band.Low, band.High = append(band.X, left, right), append(band.Low, o.Low, o.Low), append(band.High, o.High, o.High)
		mean.X, mean.Y = append(mean.X, (left+right)/2), append(mean.Y, o.Mean)
	})
	return []chart.Mark{band, mean}
}

func symbolBars(predictions []hmm.Prediction, column, run int) chart.Mark {
	bars := chart.Boxes{Colour: faded(dark, 0.5)}
	eachShown(predictions, run, func(p hmm.Prediction, left, right float64) {
		odds := p.Columns[column].Probabilities
		for _, symbol := range heaviest(odds, mostNamed) {
			at, half := float64(symbol), odds[symbol]/2
			bars.Boxes = append(bars.Boxes, chart.Box{Left: left, Right: right, Low: at - half, High: at + half})
		}
	})
	return bars
}

// statePanel stacks the probabilities of the states, from the first step to the last.
func statePanel(odds *means, first, last int) chart.Panel {
	panel := chart.Panel{Y: chart.Axis{Label: "probability of each state, filtered and then predicted"}, Height: 90}
	shares, shades := odds.finish(), len(odds.keys)
	tops := make([]float64, len(shares)/shades)
	for shade, key := range odds.keys {
		band := chart.Band{Colour: key.Colour}
		for i, low := range tops {
			tops[i] = min(low+float64(shares[i*shades+shade])/255, 1)
			left, right := first+i*odds.run, min(first+(i+1)*odds.run, last+1)
			band.X, band.Low, band.High = append(band.X, float64(left)-0.5, float64(right)-0.5), append(band.Low, low, low), append(band.High, tops[i], tops[i])
		}
		panel.Marks = append(panel.Marks, band)
	}
	panel.Marks = append(panel.Marks, chart.Line{X: []float64{0.5, 0.5}, Y: everywhere, Colour: dark, Width: 1.5})
	return panel
}
