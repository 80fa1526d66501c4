package table

import (
	"io"
	"math"
	"slices"
	"sort"
	"strconv"
)

// A Format is a kind of file that needs random access, known by its first bytes.
type Format struct {
	Magic string
	Open  func(r io.ReaderAt, size int64) (Source, error)
}

// A Source yields the cells of a table, block by block.
type Source interface {
	// Names has an entry for each column, empty if the column has no name.
	Names() []string
	// Next returns the work of decoding the next block, or io.EOF. The work for several blocks
	// may run at once. Columns that are not wanted may be left empty; nil wants them all.
	Next(wanted []bool) (Decode, error)
}

// Decode fills an empty block. After an error, the block holds the rows before the fault.
type Decode func(*Block) error

// A Block is a run of rows, column by column.
type Block struct {
	Rows    int
	Columns []Cells

	lines lineIndex // empty in formats that have no lines
	blank []int     // the rows whose cells are all empty

	blankTail int    // the line from which empty rows run to the end of the file
	strayKey  string // a JSON key that is not one of the columns
}

func (b *Block) reset(width int) {
	if len(b.Columns) != width {
		b.Columns = make([]Cells, width)
	}
	for i := range b.Columns {
		b.Columns[i] = Cells{spans: b.Columns[i].spans[:0]}
	}
	*b = Block{Columns: b.Columns}
}

// drop removes some rows, given in rising order, from a block of text.
func (b *Block) drop(rows []int) {
	var lines lineIndex
	kept := 0
	for row := range b.Rows {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
			continue
		}
		for _, c := range b.Columns {
			if len(c.spans) > 0 {
				c.spans[kept] = c.spans[row]
			} else if len(c.Numbers) > 0 {
				c.Numbers[kept] = c.Numbers[row]
			}
		}
		lines.add(kept, b.lines.at(row))
		kept++
	}
	b.Rows, b.lines = kept, lines
}

// isWords reports whether a row has no number or date in some columns.
func (b *Block) isWords(row int, columns []int) bool {
	return !slices.ContainsFunc(columns, func(i int) bool { return isValue(b.Columns[i].at(row, nil)) })
}

// Cells is one column of a block: numbers, with NaN for a missing one, or else text.
type Cells struct {
	Numbers []float64

	text  []byte
	spans []span
}

type span struct{ start, end uint32 }

// AppendText adds a cell of text. An empty one is missing.
func (c *Cells) AppendText(cell []byte) {
	start := len(c.text)
	c.text = append(c.text, cell...)
	c.spans = append(c.spans, span{uint32(start), uint32(len(c.text))})
}

// at returns a cell as text. A number is spelled into scratch.
func (c *Cells) at(row int, scratch []byte) []byte {
	if c.Numbers == nil {
		s := c.spans[row]
		return c.text[s.start:s.end]
	}
	if x := c.Numbers[row]; !math.IsNaN(x) {
		return appendNumber(scratch[:0], x)
	}
	return nil
}

// appendNumber spells x in the fewest digits that read back as x.
func appendNumber(dst []byte, x float64) []byte {
	size := math.Abs(x)
	switch {
	case size < 1<<53 && x == float64(int64(x)):
		return strconv.AppendInt(dst, int64(x), 10)
	case size >= 1e-4 && size < 1e16:
		return strconv.AppendFloat(dst, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'e', -1, 64)
}

// lineIndex maps rows to lines. It has an entry only where they stop counting in step.
type lineIndex []lineEntry

type lineEntry struct{ row, line int }

func (x *lineIndex) add(row, line int) {
	if n := len(*x); n == 0 || (*x)[n-1].line-(*x)[n-1].row != line-row {
		*x = append(*x, lineEntry{row, line})
	}
}

func (x lineIndex) upTo(row int) int {
	return sort.Search(len(x), func(i int) bool { return x[i].row > row })
}

// between gives the entries after one row and before another.
func (x lineIndex) between(from, to int) lineIndex { return x[x.upTo(from):x.upTo(max(from, to-1))] }

func (x lineIndex) at(row int) int {
	i := x.upTo(row) - 1
	if i < 0 {
		return 0
	}
	return x[i].line + row - x[i].row
}
