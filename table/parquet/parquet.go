// Package parquet lets package table read Parquet files:
//
//	table.NewReader(file, name, table.Options{Formats: []table.Format{parquet.Format}})
//
// A field of a struct is the column "struct.field". Lists, maps, 16-bit floats and
// fixed-length values of over 1 KiB are left out.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/gohmm/hmm/table"
)

// Format is Parquet, for [table.Options].
var Format = table.Format{Magic: magic, Open: open}

const (
	magic     = "PAR1"
	blockRows = 8192
)

type source struct {
	names   []string
	columns []column
	file    *pq.File
	groups  []int // the row groups not yet finished
	left    int64 // rows to go in the first of them
}

type column struct {
	index  int // among the file's leaves
	decode func([]pq.Value, *table.Cells)
	values pq.ColumnChunkValueReader // nil until it is wanted in the current row group
}

// guard turns a panic of the decoder on a damaged file into an error.
func guard(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil && !errors.Is(*err, io.EOF) {
		*err = fmt.Errorf("the Parquet file is damaged or cut short: %w", *err)
	}
}

func open(r io.ReaderAt, size int64) (_ table.Source, err error) {
	defer guard(&err)
	if err := checkFooter(r, size); err != nil {
		return nil, err
	}
	file, err := pq.OpenFile(r, size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	s := &source{file: file}
	for i, group := range file.RowGroups() {
		if group.NumRows() > 0 {
			s.groups = append(s.groups, i)
		}
	}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if decode := decoderOf(leaf.Node.Type()); decode != nil && leaf.MaxRepetitionLevel == 0 && leaf.Node.Type().Length() <= mostWidth {
			s.names = append(s.names, strings.Join(path, "."))
			s.columns = append(s.columns, column{index: leaf.ColumnIndex, decode: decode})
		}
	}
	return s, nil
}

func (s *source) Names() []string { return s.names }

// Next decodes at once, because values are valid only until the next page is read.
// A column that is once unwanted must stay so.
func (s *source) Next(wanted []bool) (_ table.Decode, err error) {
	defer guard(&err)
	if len(s.groups) == 0 {
		return nil, io.EOF
	}
	if s.left == 0 {
		s.left = s.file.RowGroups()[s.groups[0]].NumRows()
	}
	rows := int(min(s.left, blockRows))
	cells := make([]table.Cells, len(s.columns))
	values := make([]pq.Value, rows)
	for i := range s.columns {
		if wanted == nil || wanted[i] {
			if err := s.columns[i].read(s.file, s.groups[0], values); err != nil {
				return nil, fmt.Errorf("column %q: %s", s.names[i], err.Error())
			}
			s.columns[i].decode(values, &cells[i])
		}
	}
	if s.left -= int64(rows); s.left == 0 {
		s.groups = s.groups[1:]
		for i, c := range s.columns {
			if c.values != nil {
				err, s.columns[i].values = errors.Join(err, c.values.Close()), nil
			}
		}
	}
	return func(b *table.Block) error {
		b.Rows, b.Columns = rows, cells
		return nil
	}, err
}

func (c *column) read(file *pq.File, group int, values []pq.Value) error {
	if c.values == nil {
		if err := checkPages(file, &file.Metadata().RowGroups[group].Columns[c.index].MetaData); err != nil {
			return err
		}
		c.values = pq.NewColumnChunkValueReader(file.RowGroups()[group].ColumnChunks()[c.index])
	}
	for len(values) > 0 {
		n, err := c.values.ReadValues(values)
		if err != nil {
			return err
		}
		// Reading on releases the page that these point into.
		if n < len(values) {
			for i, v := range values[:n] {
				values[i] = v.Clone()
			}
		}
		values = values[n:]
	}
	return nil
}
