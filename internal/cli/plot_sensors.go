package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/report"
	"github.com/gohmm/hmm/report/chart"
	"github.com/gohmm/hmm/sensor/health"
	"github.com/gohmm/hmm/sensor/reps"
	"github.com/gohmm/hmm/table"
)

// columnsOf takes apart values that come row by row.
func columnsOf(r *table.Reader, values []float64) []report.Column {
	columns, names := make([]report.Column, r.Width()), r.Columns()
	for c := range columns {
		if columns[c].Name = "column " + strconv.Itoa(c+1); names != nil {
			columns[c].Name = names[c]
		}
		for i := c; i < len(values); i += len(columns) {
			columns[c].Values = append(columns[c].Values, values[i])
		}
	}
	return columns
}

// alarmPlot keeps the rows of a stream, with what was said of them.
type alarmPlot struct {
	*plot
	rows   table.Pile
	scores []float64
	alarms []int32
}

func (p *alarmPlot) add(t *watchedTable, rows *table.Rows, v *verdicts) {
	if !p.wanted() {
		return
	}
	p.rows.Add(rows)
	p.scores, p.alarms = append(p.scores, v.scores...), append(p.alarms, v.alarms...)
	p.draw = func() (chart.Figure, error) {
		d, err := newDataset(t.Reader, p.rows.Rows())
		if err != nil {
			return chart.Figure{}, err
		}
		var alarms []int
		for place, alarm := range table.Gather(d.groups, p.alarms) {
			if alarm == 1 {
				alarms = append(alarms, place)
			}
		}
		columns := columnsOf(t.Reader, d.Values())
		for row := range d.observations.symbols {
			columns[0].Values, columns[0].Symbols = append(columns[0].Values, d.At(row, 0)), t.Symbols()
		}
		return report.Alarms(timelineOf(t.Reader, d.rows, d.groups), columns, table.Gather(d.groups, p.scores), alarms), nil
	}
}

// repetitions takes the frames of each sequence, and what was found in them.
func (p *plot) repetitions(t *frameTable, frames [][]float64, found [][]reps.Repetition) {
	p.draw = func() (chart.Figure, error) {
		var line report.Timeline
		var values []float64
		var stretches []report.Stretch
		for sequence, own := range frames {
			first := len(values) / t.Width()
			for _, r := range found[sequence] {
				stretches = append(stretches, report.Stretch{First: first + r.Start, Last: first + r.End})
			}
			if values = append(values, own...); len(frames) > 1 {
				line.Sequences = append(line.Sequences, report.Sequence{Name: t.Sequences()[sequence], Rows: len(own) / t.Width()})
			}
			line.Times = append(line.Times, t.timelines[sequence].times...)
		}
		for frame := range slices.Chunk(values, t.Width()) {
			if reps.Lost(frame) {
				floats.AddConst(math.NaN(), frame)
			}
		}
		line.Label, line.Dates = cmp.Or(t.ClockColumn(), "frame"), t.HasDates()
		return report.Repetitions(line, columnsOf(t.Reader, values), stretches), nil
	}
}

func (p *plot) lives(d *dataset, outlooks []health.Outlook) {
	p.draw = func() (chart.Figure, error) {
		fleet := make([]report.Life, len(outlooks))
		for i, o := range outlooks {
			if fleet[i] = (report.Life{Left: o.Remaining(0.5), Low: o.Remaining(0.05), High: o.Remaining(0.95)}); d.reader.SequenceColumn() != "" {
				fleet[i].Name = d.reader.Sequences()[d.groups.Sequences[i]]
			}
		}
		return report.Lives(fleet), nil
	}
}
