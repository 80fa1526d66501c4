package seqio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const stockholmMagic = "# STOCKHOLM"

// stockholm gathers an alignment whose rows may be spread over several blocks.
type stockholm struct {
	Alignment
	lines  *Lines
	index  map[string]int
	labels map[string]Row // what #=GS lines say, which may come before the row
	seen   []sighting     // for each row
	block  int
}

type sighting struct{ block, line int }

// readStockholm reads from after the first line to "//".
func readStockholm(lines *Lines) (*Alignment, error) {
	s := stockholm{lines: lines, index: map[string]int{}, labels: map[string]Row{}}
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil, lines.Errorf("the alignment does not end with \"//\"; the file may be cut short")
		}
		if err != nil {
			return nil, err
		}
		switch word, rest := cutWord(bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" "))); { // as pasted from a web page
		case len(word) == 0:
			s.block++
		case string(word) == "//":
			return &s.Alignment, s.finish()
		case word[0] == '#':
			err = s.addMarkup(string(word), rest)
		default:
			err = s.addRow(string(word), rest)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (s *stockholm) addRow(name string, text []byte) error {
	i, known := s.index[name]
	if !known {
		i = len(s.Rows)
		s.index[name] = i
		s.Rows, s.seen = append(s.Rows, Row{Name: name}), append(s.seen, sighting{})
	} else if s.seen[i].block == s.block {
		return s.lines.Errorf("the name %s is already used on line %d", name, s.seen[i].line)
	}
	s.seen[i] = sighting{s.block, s.lines.number}
	var bad int
	if s.Rows[i].Text, bad = appendAligned(s.Rows[i].Text, text); bad >= 0 {
		return badResidue(s.lines, name, text[bad:])
	}
	return nil
}

func (s *stockholm) addMarkup(kind string, line []byte) error {
	first, rest := cutWord(line)
	switch kind {
	case "#=GF":
		s.Notes = append(s.Notes, Markup{string(first), bytes.Clone(rest)})
	case "#=GC":
		s.Columns = extend(s.Columns, first, rest)
	case "#=GS":
		label := s.labels[string(first)]
		switch tag, text := cutWord(rest); string(tag) {
		case "AC":
			label.Accession = string(text)
		case "DE":
			label.Description = strings.TrimSpace(label.Description + " " + string(text))
		}
		s.labels[string(first)] = label
	case "#=GR":
		i, known := s.index[string(first)]
		if !known {
			return s.lines.Errorf("#=GR names %s, which is not a sequence above it", first)
		}
		tag, text := cutWord(rest)
		s.Rows[i].Marks = extend(s.Rows[i].Marks, tag, text)
	}
	return nil
}

// extend adds a block's worth of text to the markup with a tag.
func extend(markup []Markup, tag, text []byte) []Markup {
	i := slices.IndexFunc(markup, func(m Markup) bool { return m.Tag == string(tag) })
	if i < 0 {
		return append(markup, Markup{string(tag), bytes.Clone(text)})
	}
	markup[i].Text = append(markup[i].Text, text...)
	return markup
}

func (s *stockholm) finish() error {
	if s.Width() == 0 {
		return s.lines.Errorf("the alignment is empty")
	}
	for i := range s.Rows {
		row := &s.Rows[i]
		if len(row.Text) != s.Width() {
			return s.lines.errorAt(s.seen[i].line, "sequence %s has %d columns, but %s has %d", row.Name, len(row.Text), s.Rows[0].Name, s.Width())
		}
		row.Accession, row.Description = s.labels[row.Name].Accession, s.labels[row.Name].Description
		if err := s.checkWidths("#=GR "+row.Name, row.Marks); err != nil {
			return err
		}
	}
	return s.checkWidths("#=GC", s.Columns)
}

func (s *stockholm) checkWidths(kind string, markup []Markup) error {
	for _, m := range markup {
		if len(m.Text) != s.Width() {
			return s.lines.Errorf("%s %s has %d columns, but the alignment that ends here has %d", kind, m.Tag, len(m.Text), s.Width())
		}
	}
	return nil
}

// WriteStockholm writes the alignment as one block. The rows must have different names.
func (a *Alignment) WriteStockholm(to io.Writer) error {
	type entry struct {
		label string
		text  []byte
	}
	var labels, block []entry
	for _, row := range a.Rows {
		if row.Accession != "" {
			labels = append(labels, entry{"#=GS " + row.Name + " AC", []byte(row.Accession)})
		}
		if row.Description != "" {
			labels = append(labels, entry{"#=GS " + row.Name + " DE", []byte(row.Description)})
		}
		block = append(block, entry{row.Name, row.Text})
		for _, m := range row.Marks {
			block = append(block, entry{"#=GR " + row.Name + " " + m.Tag, m.Text})
		}
	}
	for _, m := range a.Columns {
		block = append(block, entry{"#=GC " + m.Tag, m.Text})
	}
	text := []byte(stockholmMagic + " 1.0\n")
	for _, m := range a.Notes {
		text = fmt.Appendf(text, "#=GF %s %s\n", m.Tag, m.Text)
	}
	w := bufio.NewWriter(to) // it keeps the first error for Flush
	_, _ = w.Write(text)
	for _, part := range [][]entry{labels, block} {
		margin := 0
		for _, e := range part {
			margin = max(margin, len(e.label))
		}
		if len(part) > 0 {
			_ = w.WriteByte('\n')
		}
		for _, e := range part {
			_, _ = fmt.Fprintf(w, "%-*s %s\n", margin, e.label, e.text)
		}
	}
	_, _ = w.WriteString("//\n")
	return w.Flush()
}
