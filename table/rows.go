package table

import (
	"iter"
	"slices"
)

// Rows is a run of observations in the order of the file.
type Rows struct {
	Len      int
	Values   []float64 // Len x width, with NaN for a missing value; nil for symbols
	Symbols  []int32   // indexes into Reader.Symbols, or Missing; nil for numbers
	Sequence []int32   // indexes into Reader.Sequences; nil if the table is one sequence
	Label    []int32   // indexes into Reader.Labels, or Missing; nil without Options.Label
	Time     Text      // as it was spelled; empty without Options.Time
	Clock    []float64 // the time column, given or guessed, as numbers: see [ParseTime]; nil without Options.Clock

	lines lineIndex
	first int // the place of row 0 in lines
}

// Line returns the line of the file that a row starts on, from 1.
// In a format without lines it is the row's number.
func (r *Rows) Line(row int) int { return r.lines.at(r.first + row) }

// Slice returns the rows from start up to end. They share r's memory.
func (r *Rows) Slice(start, end int) *Rows {
	s := &Rows{
		Len: end - start, lines: r.lines, first: r.first + start,
		Values: part(r.Values, r.Len, start, end), Symbols: part(r.Symbols, r.Len, start, end),
		Sequence: part(r.Sequence, r.Len, start, end), Label: part(r.Label, r.Len, start, end),
		Clock: part(r.Clock, r.Len, start, end),
		Time:  Text{bytes: r.Time.bytes, start: r.Time.start, ends: part(r.Time.ends, r.Len, start, end)},
	}
	if start > 0 && r.Time.ends != nil {
		s.Time.start = r.Time.ends[start-1]
	}
	return s
}

func part[T any](values []T, rows, start, end int) []T {
	width := len(values) / max(rows, 1)
	return values[start*width : end*width]
}

// Runs yields the start and the end of each stretch of rows that belong to one sequence.
func (r *Rows) Runs() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for row, sequence := range r.Sequence {
			if sequence != r.Sequence[start] {
				if !yield(start, row) {
					return
				}
				start = row
			}
		}
		yield(start, r.Len)
	}
}

// SequenceOf returns a row's sequence, which is 0 if the table has only one.
func (r *Rows) SequenceOf(row int) int32 {
	if r.Sequence == nil {
		return 0
	}
	return r.Sequence[row]
}

// Text is a column of strings in one buffer.
type Text struct {
	bytes []byte
	start int
	ends  []int
}

// At returns a row's text, which must not be changed.
func (t Text) At(row int) []byte {
	if row == 0 {
		return t.bytes[t.start:t.ends[0]]
	}
	return t.bytes[t.ends[row-1]:t.ends[row]]
}

func textOf(cells *Cells, rows int) Text {
	t := Text{ends: make([]int, rows), bytes: make([]byte, 0, rows*len(cells.at(0, nil)))}
	var scratch [32]byte
	for row := range rows {
		t.bytes = append(t.bytes, cells.at(row, scratch[:])...)
		t.ends[row] = len(t.bytes)
	}
	return t
}

// Append adds a row to a Text that began empty.
func (t *Text) Append(text []byte) {
	t.bytes = append(t.bytes, text...)
	t.ends = append(t.ends, len(t.bytes))
}

// Split parts the rows of the first so many sequences from the others.
func (r *Rows) Split(sequences int32) (first, others *Rows) {
	switch {
	case r.Sequence == nil && sequences > 0 || r.Sequence != nil && slices.Max(r.Sequence) < sequences:
		return r, new(Rows)
	case r.Sequence == nil || slices.Min(r.Sequence) >= sequences:
		return new(Rows), r
	}
	first, others = new(Rows), new(Rows)
	for start, end := range r.Runs() {
		if r.Sequence[start] < sequences {
			first.append(r.Slice(start, end))
		} else {
			others.append(r.Slice(start, end))
		}
	}
	return first, others
}

// append copies a few rows onto the end. Many need a Pile.
func (r *Rows) append(more *Rows) {
	for row := range more.Len {
		if r.lines.add(r.Len+row, more.Line(row)); more.Time.ends != nil {
			r.Time.Append(more.Time.At(row))
		}
	}
	r.Len, r.Values, r.Symbols = r.Len+more.Len, append(r.Values, more.Values...), append(r.Symbols, more.Symbols...)
	r.Sequence, r.Label, r.Clock = append(r.Sequence, more.Sequence...), append(r.Label, more.Label...), append(r.Clock, more.Clock...)
}
