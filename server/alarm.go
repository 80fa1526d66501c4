package server

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/table"
)

// An alarm serves a model of "hmm anomaly train". Without one, each sequence and stream learns for itself.
type alarm struct {
	model *anomaly.Model
	shape *shape
}

func newAlarm(m *anomaly.Model) model {
	if m == nil {
		return &alarm{shape: watchedShape(table.Shape{})}
	}
	return &alarm{m, shapeFor(m.NewWatcher())}
}

func watchedShape(want table.Shape) *shape {
	const figures = 5 // in a verdict
	return &shape{Shape: want, maxRows: rowLimit(1, figures), timed: true}
}

func shapeFor(w *anomaly.Watcher) *shape {
	o := w.Options()
	if o.Symbols {
		return watchedShape(table.Shape{Kind: table.Symbols, Names: o.Columns, Sequence: o.Sequence})
	}
	return watchedShape(table.Shape{Kind: table.Numbers, Names: o.Columns, Width: o.Width, Sequence: o.Sequence})
}

func (a *alarm) describe() description {
	return description{Kind: anomaly.Kind, Operations: []string{"watch", "streams"}, Columns: a.shape.Names, MaxRows: a.shape.maxRows}
}

// newWatcher takes from the first rows whatever no model says.
func (a *alarm) newWatcher(rows *rows) (*anomaly.Watcher, error) {
	if a.model != nil {
		return a.model.NewWatcher(), nil
	}
	o := anomaly.Options{Width: rows.width, Columns: rows.columns, Symbols: rows.symbols != nil, Dated: rows.secondsPerTick() > 0}
	if o.Dated {
		o.Period = anomaly.Day
	}
	return anomaly.New(o)
}

// secondsPerTick is 0 unless the times are dates, or counts since 1970.
func (r *rows) secondsPerTick() float64 {
	switch {
	case r.clock == nil:
		return 0
	case r.dated:
		return 1
	}
	return table.EpochUnit(r.clock[0])
}

type verdicts struct {
	Verdicts []verdict `json:"verdicts" jsonschema:"one for each row, from the past alone"`
	remarks
}

type verdict struct {
	Score  *float64 `json:"score" jsonschema:"1 is clearly unusual"`
	Alarm  bool     `json:"alarm"`
	Cause  string   `json:"cause,omitempty" jsonschema:"of an alarm: surprise, range, likelihood, drift, cycle or stuck"`
	Column string   `json:"column,omitempty" jsonschema:"in which an alarm arose"`
	State  *int     `json:"state,omitempty" jsonschema:"the likeliest before an alarm"`
}

// mostWatchers limits the sequences of a request, since each takes a watcher.
const mostWatchers = 10_000

func (a *alarm) watch(r *request) (answer, error) {
	rows, err := r.rows(a.shape)
	if err != nil {
		return nil, err
	}
	if len(rows.groups.Lengths) > mostWatchers {
		return nil, tooMuch("an alarm takes at most %d sequences in a request", mostWatchers)
	}
	all := make([]verdict, rows.count())
	return &verdicts{Verdicts: all}, rows.eachSequence(func(_, from, to int) error {
		w, err := a.newWatcher(rows)
		if err != nil {
			return err
		}
		return judge(all, w, rows, from, to)
	})
}

// judge shows a watcher some rows, and puts each verdict where the request had its row.
func judge(all []verdict, w *anomaly.Watcher, rows *rows, from, to int) error {
	o, seconds := w.Options(), rows.secondsPerTick()
	if o.Dated != (seconds > 0) {
		if seconds = math.NaN(); o.Dated && w.Cyclic() != nil {
			return errors.New(`the model follows a cycle by the date and time, and the rows have none; give "times", or a table with dates`)
		}
	}
	for row := from; row < to; row++ {
		time := math.NaN()
		if rows.clock != nil {
			time = rows.clock[row] * cmp.Or(seconds, 1)
		}
		result, err := show(w, time, rows, row)
		if err != nil {
			return err
		}
		v := verdict{Alarm: result.Alarm}
		if !math.IsNaN(result.Score) && !math.IsInf(result.Score, 0) { // as a number would, which takes twice as long to write
			v.Score = new(result.Score)
		}
		if v.Alarm {
			v.Cause, v.Column, v.State = result.Cause.String(), "column"+strconv.Itoa(result.Column+1), new(result.State)
			if result.Column < len(o.Columns) {
				v.Column = o.Columns[result.Column]
			}
		}
		all[rows.groups.Row(row)] = v
	}
	return nil
}

func show(w *anomaly.Watcher, time float64, rows *rows, row int) (result anomaly.Result, err error) {
	switch {
	case rows.symbols == nil:
		result, err = w.Update(time, rows.row(row)...)
	case rows.symbols[row] == hmm.Missing:
		result, err = w.UpdateSymbol(time, "")
	case len(rows.words[rows.symbols[row]]) > longestName: // a watcher would keep it
		err = fmt.Errorf("a symbol has at most %d bytes", longestName)
	default:
		result, err = w.UpdateSymbol(time, rows.words[rows.symbols[row]])
	}
	if err != nil {
		return result, rows.place(row, -1, err)
	}
	return result, nil
}

// An alarmStream follows a stream under an alarm. It has no watcher until its first rows.
type alarmStream struct {
	alarm   *alarm
	watcher *anomaly.Watcher
}

func (a *alarm) follow() follower { return &alarmStream{alarm: a} }

// resume must be told of a change, because a watcher carries a copy of its model.
func (a *alarm) resume(saved []byte, sameFile bool) (follower, error) {
	if !sameFile {
		return nil, errModelChanged
	}
	s := &alarmStream{a, new(anomaly.Watcher)}
	return s, s.watcher.UnmarshalJSON(saved)
}

func (s *alarmStream) shape() *shape {
	if s.watcher == nil {
		return s.alarm.shape
	}
	return shapeFor(s.watcher)
}

func (s *alarmStream) save() ([]byte, error) { return s.watcher.MarshalJSON() }

func (s *alarmStream) feed(rows *rows, a *progress) (err error) {
	if s.watcher == nil {
		if s.watcher, err = s.alarm.newWatcher(rows); err != nil {
			return err
		}
	}
	if rows.count() > 1 { // a watcher refuses one row by itself
		trial, err := anomaly.New(s.watcher.Options())
		if err == nil {
			_, err = show(trial, math.NaN(), rows, rows.largest())
		}
		if err != nil {
			return err
		}
	}
	a.Verdicts = make([]verdict, rows.count())
	return judge(a.Verdicts, s.watcher, rows, 0, rows.count())
}

// largest finds the row with the largest number or the longest symbol. A watcher that takes it takes them all.
func (r *rows) largest() (row int) {
	most := 0.0
	for i, x := range r.values {
		if math.Abs(x) > most {
			row, most = i/r.width, math.Abs(x)
		}
	}
	for i, symbol := range r.symbols {
		if symbol != hmm.Missing && float64(len(r.words[symbol])) > most {
			row, most = i, float64(len(r.words[symbol]))
		}
	}
	return row
}
