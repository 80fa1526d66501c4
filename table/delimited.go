package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// delimited is the Source for CSV and its relatives.
type delimited struct {
	lines *lineReader
	layout
}

func openDelimited(lines *lineReader, o *Options, note func(string)) (origin, error) {
	for {
		l, sure := guessLayout(lines.head(), lines.line, lines.ended, o)
		if !sure && !lines.ended {
			if err := lines.fill(); err != nil {
				return origin{}, err
			}
			continue
		}
		for _, text := range l.notes {
			note(text)
		}
		if l.series != nil {
			return origin{Source: &series{name: l.names[0], values: l.series}, unit: "value", semicolons: l.delimiter == ';'}, nil
		}
		if err := lines.skipLines(l.firstLine - lines.line); err != nil {
			return origin{}, err
		}
		return origin{Source: &delimited{lines, l}, unit: "line", semicolons: l.delimiter == ';'}, nil
	}
}

func (d *delimited) Names() []string { return d.names }

func (d *delimited) Next(wanted []bool) (Decode, error) {
	// Empty rows are held back until a row follows them: at the end of a file they mean nothing.
	chunk, line, err := d.lines.next(func(text []byte) int {
		if !d.lines.ended {
			text = text[:d.delimiter.wholeRows(text)]
		}
		return d.delimiter.withoutBlankTail(text)
	})
	if errors.Is(err, io.EOF) && d.delimiter > ' ' && bytes.IndexByte(d.lines.buf, byte(d.delimiter)) >= 0 {
		_, line := d.lines.take(len(d.lines.buf))
		return func(b *Block) error {
			b.blankTail = line
			return nil
		}, nil
	}
	if err != nil {
		return nil, err
	}
	return func(b *Block) error { return d.decode(b, chunk, line, wanted) }, nil
}

func (d *delimited) decode(b *Block, chunk []byte, line int, wanted []bool) error {
	if err := checkText(chunk, line); err != nil {
		return err
	}
	var kept []int
	for i := range b.Columns {
		if wanted == nil || wanted[i] {
			b.Columns[i].text = chunk
			kept = append(kept, i)
		}
	}
	width := len(d.names)
	cells := make([]span, 0, width)
	for pos, lines := 0, 0; pos < len(chunk); line += lines {
		var err error
		start := pos
		if cells, pos, lines, err = d.delimiter.split(cells[:0], chunk, pos); err != nil {
			return &Error{Line: line, Err: err}
		}
		if len(cells) != width || cells[0].start == cells[0].end || chunk[start] == '`' {
			empty := filled(cells) == 0
			switch {
			case isFence(chunk[start:pos]), empty && len(cells) != width:
				continue
			case empty && (width > 1 || chunk[start] != '"'):
				b.blank = append(b.blank, b.Rows)
			case filled(cells) > width || len(cells) < d.least:
				return errorAt(line, "the row has %s, but the table has %s", count(len(cells), "cell"), count(width, "column"))
			}
			for len(cells) < width {
				cells = append(cells, span{})
			}
		}
		for _, i := range kept {
			b.Columns[i].spans = append(b.Columns[i].spans, cells[i])
		}
		b.lines.add(b.Rows, line)
		b.Rows++
	}
	return nil
}

// filled counts the cells up to the last one that is not empty.
func filled(cells []span) int {
	n := len(cells)
	for n > 0 && cells[n-1].start == cells[n-1].end {
		n--
	}
	return n
}

// fence starts the lines around a table that was copied from Markdown.
const fence = "```"

func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte(fence)) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// series is the Source for a file that has all its values on one line.
type series struct {
	name   string
	values [][]byte
}

func (s *series) Names() []string { return []string{s.name} }

func (s *series) Next([]bool) (Decode, error) {
	if len(s.values) == 0 {
		return nil, io.EOF
	}
	values := s.values[:min(len(s.values), blockValues)]
	s.values = s.values[len(values):]
	return func(b *Block) error {
		for _, value := range values {
			b.Columns[0].AppendText(value)
		}
		b.Rows = len(values)
		return nil
	}, nil
}
