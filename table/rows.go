package table

// Rows is a run of observations in the order of the file.
type Rows struct {
	Len      int
	Values   []float64 // Len x width, with NaN for a missing value; nil for symbols
	Symbols  []int32   // indexes into Reader.Symbols, or Missing; nil for numbers
	Sequence []int32   // indexes into Reader.Sequences; nil if the table is one sequence
	Label    []int32   // indexes into Reader.Labels, or Missing; nil without Options.Label
	Time     Text      // as it was spelled; empty without Options.Time

	lines lineIndex
}

// Line returns the line of the file that a row starts on, from 1.
// In a format without lines it is the row's number.
func (r *Rows) Line(row int) int { return r.lines.at(row) }

func (r *Rows) truncate(rows, width int) {
	r.Len = min(r.Len, rows)
	r.Values = r.Values[:min(len(r.Values), rows*width)]
	r.Symbols = r.Symbols[:min(len(r.Symbols), rows)]
	r.Sequence = r.Sequence[:min(len(r.Sequence), rows)]
	r.Label = r.Label[:min(len(r.Label), rows)]
	r.Time.ends = r.Time.ends[:min(len(r.Time.ends), rows)]
}

// Text is a column of strings in one buffer.
type Text struct {
	bytes []byte
	ends  []int
}

// At returns a row's text, which must not be changed.
func (t Text) At(row int) []byte {
	if row == 0 {
		return t.bytes[:t.ends[0]]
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
