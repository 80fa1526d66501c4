package cli

import (
	"bytes"
	"cmp"

	"github.com/gohmm/hmm/table"
)

// places holds the sequence and the time of rows of results that are not in the order of the input.
type places struct{ table.Rows }

func (p *places) add(sequence int32, time []byte) {
	p.Sequence, p.Len = append(p.Sequence, sequence), p.Len+1
	p.Time.Append(time)
}

// timeOf is nil if the table has no time column.
func timeOf(r *table.Reader, rows *table.Rows, row int) []byte {
	if r.TimeColumn() == "" {
		return nil
	}
	return rows.Time.At(row)
}

// A follower takes the rows of one sequence, and gives their results some rows later.
type follower[T any] interface {
	Update(x ...float64) ([]T, error)
	UpdateSymbol(symbol int32) ([]T, error)
	Finish() ([]T, error)
}

// delayed streams a table through a follower for each sequence. A row of results is written once
// it is known, with its step, so those of interleaved sequences may come in another order.
type delayed[T any] struct {
	job
	width   int // results per row
	follow  func() (follower[T], error)
	columns func(results []T) []table.Column

	tracks  []delayedTrack[T]
	places  places
	steps   []float64
	results []T
}

type delayedTrack[T any] struct {
	follower[T]
	times [][]byte // of the rows that are held back, if the table has times
	step  int      // of the first of them
	line  int      // of the last
}

func (d *delayed[T]) run() error {
	if err := eachBlock(d.reader, func(rows *table.Rows) error {
		fault := d.take(rows)
		return cmp.Or(d.flush(), fault)
	}); err != nil {
		return err
	}
	for sequence, t := range d.tracks {
		rest, err := t.Finish()
		if err != nil {
			return cmp.Or(d.flush(), locateLine(d.reader, int32(sequence), t.line, err))
		}
		d.settle(int32(sequence), rest)
	}
	return d.flush()
}

func (d *delayed[T]) take(rows *table.Rows) (err error) {
	timed := d.reader.TimeColumn() != ""
	for row := range rows.Len {
		sequence := rows.SequenceOf(row)
		if int(sequence) == len(d.tracks) {
			d.tracks = append(d.tracks, delayedTrack[T]{})
			if d.tracks[sequence].follower, err = d.follow(); err != nil {
				return err
			}
		}
		t := &d.tracks[sequence]
		if t.line = rows.Line(row); timed {
			t.times = append(t.times, bytes.Clone(rows.Time.At(row)))
		}
		var settled []T
		if width := d.reader.Width(); rows.Symbols != nil {
			settled, err = t.UpdateSymbol(rows.Symbols[row])
		} else {
			settled, err = t.Update(rows.Values[row*width:][:width]...)
		}
		if err != nil {
			return locate(d.reader, rows, row, err)
		}
		d.settle(sequence, settled)
	}
	return nil
}

func (d *delayed[T]) settle(sequence int32, results []T) {
	t := &d.tracks[sequence]
	for range len(results) / d.width {
		var time []byte
		if len(t.times) > 0 {
			time, t.times = t.times[0], t.times[1:]
		}
		d.places.add(sequence, time)
		t.step++
		d.steps = append(d.steps, float64(t.step))
	}
	d.results = append(d.results, results...)
}

func (d *delayed[T]) flush() error {
	columns := append(append(d.reader.Carried(&d.places.Rows), table.Floats(d.steps, "step")...), d.columns(d.results)...)
	err := d.writer.Write(d.places.Len, columns...)
	d.places, d.steps, d.results = places{}, d.steps[:0], d.results[:0]
	return err
}
