package report

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/report/chart"
)

// A trace is some rows of a column, as points. A value of NaN breaks its line.
type trace struct {
	times, values []float64
	shades        []uint8
}

// outline keeps, of each run of so many rows, the lowest and the highest value in each shade. So the
// line has the same reach as the whole column's, and no spike or short stay is lost. Of symbols, it keeps one
// row of each. Shades may be nil.
func outline(t Timeline, column Column, shades []uint8, run int) (tr trace) {
	values := column.Values
	shadeOf := func(row int) uint8 {
		if shades == nil {
			return 0
		}
		return shades[row]
	}
	add := func(row int, value float64) {
		tr.times, tr.values, tr.shades = append(tr.times, t.Times[row]), append(tr.values, value), append(tr.shades, shadeOf(row))
	}
	var kept []int
	starts := t.starts()
	for from, to := 0, 0; from < len(values); from = to {
		if len(starts) > 0 && starts[0] == from {
			add(from, math.NaN())
			starts = starts[1:]
		}
		if to = min(from+run, len(values)); len(starts) > 0 {
			to = min(to, starts[0])
		}
		if column.Symbols == nil {
			kept = extremes(kept[:0], values, shadeOf, from, to)
		} else {
			kept = distinct(kept[:0], column, shadeOf, from, to)
		}
		for _, row := range kept {
			add(row, values[row])
		}
		if len(kept) == 0 {
			add(from, math.NaN())
		}
	}
	return tr
}

// extremes appends, in order, the rows of the lowest and highest values in each shade.
func extremes(rows []int, values []float64, shadeOf func(int) uint8, from, to int) []int {
	var slots [len(palette) + 1]int // by shade: where its pair in rows ends, or 0
	for row := from; row < to; row++ {
		switch x, slot := values[row], &slots[shadeOf(row)]; {
		case math.IsNaN(x):
		case *slot == 0:
			rows = append(rows, row, row)
			*slot = len(rows)
		case x < values[rows[*slot-2]]:
			rows[*slot-2] = row
		case x >= values[rows[*slot-1]]:
			rows[*slot-1] = row
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// distinct appends the first row of each symbol in each shade. Neighbours in a large alphabet count as one.
func distinct(rows []int, column Column, shadeOf func(int) uint8, from, to int) []int {
	var seen [len(palette) + 1]uint64 // by shade, a bit for each symbol
	for row := from; row < to; row++ {
		if symbol := column.Values[row]; !math.IsNaN(symbol) {
			if bit := uint64(1) << (int(symbol) * 64 / len(column.Symbols)); seen[shadeOf(row)]&bit == 0 {
				rows, seen[shadeOf(row)] = append(rows, row), seen[shadeOf(row)]|bit
			}
		}
	}
	return rows
}

// lines gives a line for each shade. Where the shade changes, each takes half of the way.
func (tr trace) lines(keys []chart.Key, width float64) []chart.Line {
	lines := make([]chart.Line, len(keys))
	for shade, key := range keys {
		lines[shade] = chart.Line{Colour: key.Colour, Width: width}
	}
	add := func(shade uint8, x, y float64) {
		lines[shade].X, lines[shade].Y = append(lines[shade].X, x), append(lines[shade].Y, y)
	}
	for i, shade := range tr.shades {
		if i > 0 && shade != tr.shades[i-1] {
			x, y := (tr.times[i-1]+tr.times[i])/2, (tr.values[i-1]+tr.values[i])/2
			add(tr.shades[i-1], x, y)
			add(tr.shades[i-1], x, math.NaN())
			add(shade, x, y)
		}
		add(shade, tr.times[i], tr.values[i])
	}
	return lines
}

// runFor is the length of the runs that cut some rows into so many at most.
func runFor(rows, runs int) int { return max((rows+runs-1)/runs, 1) }
