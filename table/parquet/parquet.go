// Package parquet lets package table read Parquet files:
//
//	table.NewReader(file, name, table.Options{Formats: []table.Format{parquet.Format}})
//
// A field of a struct is the column "struct.field". Lists, maps and 16-bit floats are left out.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/gohmm/hmm/table"
)

// Format is Parquet, for [table.Options].
var Format = table.Format{Magic: "PAR1", Open: open}

const blockRows = 8192

type source struct {
	names   []string
	columns []column
	groups  []pq.RowGroup // those not yet finished
	left    int64         // rows to go in the first of them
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
	file, err := pq.OpenFile(r, size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	s := &source{groups: slices.DeleteFunc(slices.Clone(file.RowGroups()), func(g pq.RowGroup) bool { return g.NumRows() <= 0 })}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if decode := decoderOf(leaf.Node.Type()); decode != nil && leaf.MaxRepetitionLevel == 0 {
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
		s.left = s.groups[0].NumRows()
	}
	rows := int(min(s.left, blockRows))
	cells := make([]table.Cells, len(s.columns))
	values := make([]pq.Value, rows)
	for i := range s.columns {
		if wanted == nil || wanted[i] {
			if err := s.columns[i].read(s.groups[0], values); err != nil {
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

func (c *column) read(group pq.RowGroup, values []pq.Value) error {
	if c.values == nil {
		c.values = pq.NewColumnChunkValueReader(group.ColumnChunks()[c.index])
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
