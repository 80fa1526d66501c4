package seqio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// An Alignment is a set of sequences, padded with gaps to one length.
type Alignment struct {
	Notes   []Markup // Stockholm's #=GF lines, such as ID, AC, DE and GA, in the file's order
	Rows    []Row
	Columns []Markup // #=GC lines, such as RF and PP_cons: a character for each column
}

// A Row is one sequence of an alignment.
type Row struct {
	Name        string
	Accession   string
	Description string
	Text        []byte   // residues in the case they were written in, and gaps
	Marks       []Markup // #=GR lines, such as PP: a character for each column
}

// Markup is a tagged line of annotation.
type Markup struct {
	Tag  string
	Text []byte
}

// Find returns the text of the first markup with a tag, or nil.
func Find(markup []Markup, tag string) []byte {
	if i := slices.IndexFunc(markup, func(m Markup) bool { return m.Tag == tag }); i >= 0 {
		return markup[i].Text
	}
	return nil
}

// Width is the number of columns.
func (a *Alignment) Width() int {
	if len(a.Rows) == 0 {
		return 0
	}
	return len(a.Rows[0].Text)
}

// An AlignmentReader streams the alignments of a Stockholm file, or the one of an aligned FASTA file.
type AlignmentReader struct {
	lines   *Lines
	started bool
}

// NewAlignmentReader starts reading. The name is for messages.
func NewAlignmentReader(r io.Reader, name string) *AlignmentReader {
	return &AlignmentReader{lines: NewLines(r, name)}
}

// Next returns an alignment of at least one row and column, or io.EOF. A file with none is an error.
func (r *AlignmentReader) Next() (*Alignment, error) {
	line, err := r.lines.nextFilled()
	first := !r.started
	r.started = true
	switch {
	case errors.Is(err, io.EOF) && first:
		return nil, fmt.Errorf("%s: the file is empty", r.lines.name)
	case err != nil:
		return nil, err
	case bytes.HasPrefix(line, []byte(stockholmMagic)):
		return readStockholm(r.lines)
	case line[0] == '>' || line[0] == ';':
		r.lines.unread()
		return readAlignedFASTA(r.lines)
	}
	return nil, r.lines.Errorf("an alignment starts with \"# STOCKHOLM 1.0\" or, in aligned FASTA, with \">name\"%s", looksLike(line))
}

func readAlignedFASTA(lines *Lines) (*Alignment, error) {
	records, a := Reader{lines: lines, add: appendAligned}, new(Alignment)
	for {
		r, err := records.Next()
		switch {
		case errors.Is(err, io.EOF):
			return a, nil
		case err != nil:
			return nil, err
		case len(r.Residues) == 0:
			return nil, lines.errorAt(r.Line, "sequence %s is empty", r.Name)
		case len(a.Rows) > 0 && len(r.Residues) != a.Width():
			return nil, lines.errorAt(r.Line, "sequence %s has %d columns, but %s has %d; the sequences must be aligned",
				r.Name, len(r.Residues), a.Rows[0].Name, a.Width())
		}
		a.Rows = append(a.Rows, Row{Name: r.Name, Description: r.Description, Text: bytes.Clone(r.Residues)})
	}
}

// appendAligned is appendResidues, but keeps gaps and case.
func appendAligned(text, line []byte) (longer []byte, bad int) {
	text = slices.Grow(text, len(line))
	for i, c := range line {
		switch {
		case isLetter(c) || IsGap(c) || c == '*':
			text = append(text, c)
		case c != ' ' && c != '\t':
			return text, i
		}
	}
	return text, -1
}

// WriteFASTA writes the alignment as aligned FASTA, which has no place for markup.
func (a *Alignment) WriteFASTA(w io.Writer) error {
	var text []byte
	for _, row := range a.Rows {
		text = AppendFASTA(text, Record{Name: row.Name, Description: row.Description, Residues: row.Text})
	}
	_, err := w.Write(text)
	return err
}
