package seqio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// A Record is one sequence of a FASTA file.
type Record struct {
	Name        string // the header's first word
	Description string // the rest of the header
	Residues    []byte // 'A' to 'Z' and '*'; there may be none
	Line        int    // where the header is
}

// A Reader streams the records of a FASTA file. It raises lower case, and drops blanks and gaps.
type Reader struct {
	// Longest, if set, is the most residues in a sequence. A longer one is refused before it is read whole.
	Longest int

	lines    *Lines
	add      func(residues, line []byte) (longer []byte, bad int)
	residues []byte
	started  bool
}

// NewReader starts reading. The name is for messages.
func NewReader(r io.Reader, name string) *Reader {
	return &Reader{lines: NewLines(r, name), add: appendResidues}
}

// Next returns a record, or io.EOF. Its residues are overwritten by the next call.
// A file with no record at all is an error.
func (r *Reader) Next() (Record, error) {
	record, err := r.header()
	if err != nil {
		return Record{}, err
	}
	r.residues = r.residues[:0]
	for {
		r.residues = r.lines.appendPlain(r.residues)
		if r.Longest > 0 && len(r.residues) > r.Longest {
			return Record{}, r.lines.errorAt(record.Line, "sequence %s is too long; the limit is %d letters, so cut it into pieces", record.Name, r.Longest)
		}
		line, err := r.lines.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Record{}, err
		}
		if len(line) > 0 && line[0] <= ' ' {
			line = bytes.TrimSpace(line)
		}
		if len(line) > 0 && line[0] == '>' {
			r.lines.unread()
			break
		}
		if len(line) == 0 || line[0] == ';' {
			continue
		}
		var bad int
		if r.residues, bad = r.add(r.residues, line); bad >= 0 {
			return Record{}, badResidue(r.lines, record.Name, line[bad:])
		}
	}
	record.Residues = r.residues
	return record, nil
}

func (r *Reader) header() (Record, error) {
	line, err := r.lines.nextFilled()
	for err == nil && line[0] == ';' {
		line, err = r.lines.nextFilled()
	}
	switch {
	case errors.Is(err, io.EOF) && !r.started:
		return Record{}, fmt.Errorf("%s: the file is empty", r.lines.name)
	case err != nil:
		return Record{}, err
	case line[0] != '>':
		return Record{}, r.lines.Errorf("a FASTA file starts with a line such as \">name\"%s", looksLike(line))
	}
	r.started = true
	name, description := cutWord(line[1:])
	if len(name) == 0 {
		return Record{}, r.lines.Errorf("the sequence has no name after '>'")
	}
	return Record{Name: string(name), Description: string(description), Line: r.lines.number}, nil
}

// looksLike names the format that a file's first line belongs to, as the end of a message.
func looksLike(line []byte) string {
	for _, f := range [...]struct{ start, name string }{
		{"@", "FASTQ"}, {"LOCUS ", "GenBank"}, {"ID   ", "EMBL or UniProt text"}, {"HMMER", "a profile"},
		{stockholmMagic, "a Stockholm alignment"}, {"CLUSTAL", "a Clustal alignment"}, {"##gff", "GFF"},
		{"PK\x03\x04", "a zip archive"}, {"BZh", "bzip2 data"}, {"(\xb5/\xfd", "zstd data"},
	} {
		if bytes.HasPrefix(line, []byte(f.start)) {
			return "; this looks like " + f.name
		}
	}
	return ""
}

func badResidue(lines *Lines, name string, from []byte) error {
	c, _ := utf8.DecodeRune(from)
	if c == '>' {
		return lines.Errorf("'>' within sequence %s; a header must start its own line", name)
	}
	return lines.Errorf("%q in sequence %s is not a residue", c, name)
}

// appendResidues adds a line's residues. It returns the place of a byte that it refuses, or -1.
func appendResidues(residues, line []byte) (longer []byte, bad int) {
	for i, c := range line {
		switch {
		case isLetter(c):
			residues = append(residues, c&^0x20)
		case c == '*':
			residues = append(residues, c)
		case c != ' ' && c != '\t' && !IsGap(c):
			return residues, i
		}
	}
	return residues, -1
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsGap reports whether a character of an alignment stands for no residue.
func IsGap(c byte) bool { return c == '-' || c == '.' || c == '_' || c == '~' }

// AppendFASTA appends a record's text, with 60 residues on a line.
func AppendFASTA(text []byte, r Record) []byte {
	const width = 60
	text = append(append(text, '>'), r.Name...)
	if r.Description != "" {
		text = append(append(text, ' '), r.Description...)
	}
	text = append(text, '\n')
	for i := 0; i < len(r.Residues); i += width {
		text = append(append(text, r.Residues[i:min(i+width, len(r.Residues))]...), '\n')
	}
	return text
}
