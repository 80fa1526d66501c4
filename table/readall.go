package table

import (
	"errors"
	"io"
	"math"
	"slices"
)

// ReadAll returns all the remaining rows as one.
func (r *Reader) ReadAll() (*Rows, error) { return r.ReadAtLeast(math.MaxInt) }

// ReadAtLeast returns the next blocks as one, until they have so many rows or the table ends.
func (r *Reader) ReadAtLeast(count int) (*Rows, error) {
	var blocks []*Rows
	all := new(Rows)
	for all.Len < count {
		rows, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		for _, entry := range rows.lines {
			all.lines.add(all.Len+entry.row, entry.line)
		}
		all.Len += rows.Len
		blocks = append(blocks, rows)
	}
	offset := 0
	for _, rows := range blocks {
		for i := range rows.Time.ends {
			rows.Time.ends[i] += offset
		}
		offset += len(rows.Time.bytes)
	}
	all.Values = join(blocks, func(r *Rows) *[]float64 { return &r.Values })
	all.Symbols = join(blocks, func(r *Rows) *[]int32 { return &r.Symbols })
	all.Sequence = join(blocks, func(r *Rows) *[]int32 { return &r.Sequence })
	all.Label = join(blocks, func(r *Rows) *[]int32 { return &r.Label })
	all.Clock = join(blocks, func(r *Rows) *[]float64 { return &r.Clock })
	all.Time.bytes = join(blocks, func(r *Rows) *[]byte { return &r.Time.bytes })
	all.Time.ends = join(blocks, func(r *Rows) *[]int { return &r.Time.ends })
	return all, nil
}

// join moves one field of every block into a single slice, which is nil if there is nothing in it.
func join[T any](blocks []*Rows, field func(*Rows) *[]T) []T {
	parts := make([][]T, len(blocks))
	for i, rows := range blocks {
		parts[i], *field(rows) = *field(rows), nil
	}
	return slices.Concat(parts...)
}
