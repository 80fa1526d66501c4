package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
)

// ReadLengths reads the values for [Options.Lengths] from a table or an array of one column.
func ReadLengths(in io.Reader, file string) ([]int, error) {
	r, err := NewReader(in, file, Options{Want: Shape{Kind: Numbers, Width: 1}})
	if err != nil {
		return nil, err
	}
	t, err := r.ReadAll()
	if err != nil {
		return nil, err
	}
	lengths := make([]int, t.Len)
	for row, x := range t.Values {
		if x < 1 || x > 1<<53 || x != math.Trunc(x) {
			return nil, r.ErrorAt(t.Line(row), none, fmt.Errorf("a length must be a whole number from 1 up, not %v", x))
		}
		lengths[row] = int(x)
	}
	return lengths, nil
}

// applyLengths numbers the sequences of some rows from 0. It returns the row of a fault.
func (r *Reader) applyLengths(rows *Rows) (int, error) {
	rows.Sequence = make([]int32, rows.Len)
	for row := range rows.Sequence {
		if r.count+row == r.sequenceEnd {
			next := len(r.sequences.words)
			if next == len(r.lengths) {
				return row, fmt.Errorf("the lengths add up to %d, but there are more rows", r.sequenceEnd)
			}
			if r.lengths[next] < 1 {
				return row, errors.New("a length is less than 1")
			}
			r.sequences.words = append(r.sequences.words, strconv.Itoa(next))
			r.sequenceEnd += r.lengths[next]
		}
		rows.Sequence[row] = int32(len(r.sequences.words) - 1)
	}
	return 0, nil
}

func (r *Reader) checkLengthsUsed() error {
	total := 0
	for _, n := range r.lengths {
		total += n
	}
	if r.lengths != nil && total != r.count {
		return fmt.Errorf("the lengths add up to %d, but there are %s", total, count(r.count, "row"))
	}
	return nil
}
