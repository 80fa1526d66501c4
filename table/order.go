package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// timeOrder checks that time runs forward within each sequence, under one spelling of it.
type timeOrder struct {
	read      spelling
	latest    []float64 // by sequence
	steps     int
	span      float64 // of the steps forward
	dated     bool
	backwards int
	firstLine int
	unread    int // cells that the spelling does not fit
}

// newTimeOrders returns a check for each way in which a column's first time can be read.
func newTimeOrders(cells *Cells, rows int) []*timeOrder {
	for row := range rows {
		cell := cells.at(row, nil)
		if isMissingNumber(cell) {
			continue
		}
		if !math.IsNaN(readCount(cell)) {
			return []*timeOrder{{read: readCount}}
		}
		var orders []*timeOrder
		for _, read := range spellingsOf(cell) {
			orders = append(orders, &timeOrder{read: read, dated: true})
		}
		return orders
	}
	return nil
}

// times reads a column. It does not change o, so blocks can be read at once.
func (o *timeOrder) times(cells *Cells, rows int) []float64 {
	if cells.Numbers != nil {
		return cells.Numbers[:rows]
	}
	times := make([]float64, rows)
	for row := range times {
		times[row] = o.read(cells.at(row, nil))
	}
	return times
}

// addTimesOfDay completes each reading of a column of dates.
func addTimesOfDay(readings [][]float64, cells *Cells, rows int) {
	for row := range rows {
		time := readTimeOfDay(cells.at(row, nil))
		for _, dates := range readings {
			dates[row] += time
		}
	}
}

func (o *timeOrder) check(times []float64, rows *Rows) {
	for row, time := range times {
		sequence := int(rows.SequenceOf(row))
		for sequence >= len(o.latest) {
			o.latest = append(o.latest, math.NaN())
		}
		switch before := o.latest[sequence]; {
		case math.IsNaN(time):
			o.unread++
			continue
		case time < before:
			if o.backwards++; o.backwards == 1 {
				o.firstLine = rows.Line(row)
			}
			o.steps++
		case time > before:
			o.steps++
			o.span += time - before
		}
		o.latest[sequence] = time
	}
}

// bestOrder picks the spelling that fits best so far. Days that are read as months span more time.
func bestOrder(orders []*timeOrder) int {
	return slices.Index(orders, slices.MinFunc(orders, func(a, b *timeOrder) int {
		return cmp.Or(cmp.Compare(a.unread, b.unread), cmp.Compare(a.backwards, b.backwards), cmp.Compare(a.span, b.span))
	}))
}

// disorder describes the rows that are out of order under the spelling that fits best.
func disorder(orders []*timeOrder, unit, column string, hasSequences bool) string {
	if len(orders) == 0 {
		return ""
	}
	best := orders[bestOrder(orders)]
	if best.backwards == 0 {
		return ""
	}
	text := fmt.Sprintf("rows are out of time order: %q goes back at %s %d", column, unit, best.firstLine)
	switch {
	case best.backwards == best.steps && best.steps > 1:
		return text + " and all the way down; rows are read in the file's order, so put the oldest first"
	case hasSequences:
		return text + "; rows are read in the file's order, so sort them"
	}
	return text + "; rows are read in the file's order, so sort them, or pass --sequence if the file holds several series"
}
