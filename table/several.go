package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// several is what a Reader keeps in order to read files as one table. Their lines are numbered
// straight through, and no sequence spans two of them.
type several struct {
	files     []pastFile // before the present one
	lines     int        // in those
	lastLine  int
	sequences []string // of all files so far
	earlier   int      // how many of them are in the past files
	columns   []string
}

type pastFile struct {
	name, unit string
	lastLine   int
}

// renumber places rows of the present file among those of all.
func (r *Reader) renumber(rows *Rows) {
	s := r.several
	if rows.Sequence == nil {
		if rows.Sequence = make([]int32, rows.Len); len(s.sequences) == s.earlier {
			s.sequences = append(s.sequences, r.file)
		}
	} else {
		s.sequences = append(s.sequences, r.sequences.words[len(s.sequences)-s.earlier:]...)
	}
	for i := range rows.Sequence {
		rows.Sequence[i] += int32(s.earlier)
	}
	rows.lines = slices.Clone(rows.lines)
	for i := range rows.lines {
		rows.lines[i].line += s.lines
	}
	s.lastLine = rows.Line(rows.Len - 1)
}

// nextFile goes on to the next file, which must have the same columns. It returns io.EOF if there is none.
func (r *Reader) nextFile() error {
	s, o, p := r.several, &r.options, r.plan
	if r.count == 0 {
		return errNoRows
	}
	in, file, err := o.More()
	if errors.Is(err, io.EOF) {
		return err
	}
	s.files = append(s.files, pastFile{r.file, r.source.unit, s.lastLine})
	s.lines, s.earlier = s.lastLine, len(s.sequences)
	if r.file = file; err != nil {
		return err
	}
	if o.Want.Kind = p.kind; o.Columns == nil {
		o.Columns = p.observedNames()[:len(p.observed)-len(p.covariates)]
	}
	r.sequences, r.orders, r.ahead, r.count, r.notedOrder = newDictionary(nil), nil, nil, 0, false
	return r.start(in)
}

// place turns a line of the whole table into one of a file. An error with no line is about them all.
func (s *several) place(e *Error) {
	i := slices.IndexFunc(s.files, func(f pastFile) bool { return e.Line <= f.lastLine })
	switch {
	case len(s.files) == 0:
	case e.Line == 0:
		e.File = fmt.Sprintf("%s and %s", s.files[0].name, count(len(s.files), "more file"))
	case i < 0:
		e.Line -= s.lines
	default:
		if e.File, e.Unit = s.files[i].name, cmp.Or(s.files[i].unit, "line"); i > 0 {
			e.Line -= s.files[i-1].lastLine
		}
	}
}
