package table

import (
	"errors"
	"io"
	"math"

	"github.com/gohmm/hmm/internal/spill"
)

// ReadAll returns all the remaining rows as one.
func (r *Reader) ReadAll() (*Rows, error) { return r.ReadAtLeast(math.MaxInt) }

// ReadAtLeast returns the next blocks as one, until they have so many rows or the table ends.
func (r *Reader) ReadAtLeast(count int) (*Rows, error) {
	var all Pile
	for all.rows < count {
		rows, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		all.Add(rows)
	}
	return all.Rows(), nil
}

// A Pile joins rows of one table. Its zero value is empty.
type Pile struct {
	rows                     int
	values, clock            spill.Pile[float64]
	symbols, sequence, label spill.Pile[int32]
	timeBytes                spill.Pile[byte]
	timeEnds                 spill.Pile[int]
	lines                    spill.Pile[lineEntry]
	lastLine                 int
}

// Add appends rows, which must not change afterwards.
func (p *Pile) Add(rows *Rows) {
	p.values.Append(rows.Values)
	p.clock.Append(rows.Clock)
	p.symbols.Append(rows.Symbols)
	p.sequence.Append(rows.Sequence)
	p.label.Append(rows.Label)
	if t := rows.Time; len(t.ends) > 0 {
		ends := make([]int, len(t.ends))
		for i, end := range t.ends {
			ends[i] = end - t.start + p.timeBytes.Len()
		}
		p.timeEnds.Append(ends)
		p.timeBytes.Append(t.bytes[t.start:t.ends[len(t.ends)-1]])
	}
	var jumps []lineEntry
	if line := rows.Line(0); p.rows == 0 || line != p.lastLine+1 {
		jumps = append(jumps, lineEntry{p.rows, line})
	}
	for _, entry := range rows.lines.between(rows.first, rows.first+rows.Len) {
		jumps = append(jumps, lineEntry{p.rows + entry.row - rows.first, entry.line})
	}
	p.lines.Append(jumps)
	p.rows, p.lastLine = p.rows+rows.Len, rows.Line(rows.Len-1)
}

// Rows returns them all, and leaves the Pile empty.
func (p *Pile) Rows() *Rows {
	all := &Rows{
		Len: p.rows, Values: p.values.Slice(), Symbols: p.symbols.Slice(), Sequence: p.sequence.Slice(), Label: p.label.Slice(),
		Clock: p.clock.Slice(), Time: Text{bytes: p.timeBytes.Slice(), ends: p.timeEnds.Slice()}, lines: p.lines.Slice(),
	}
	p.rows = 0
	return all
}
