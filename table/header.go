package table

import (
	"bytes"
	"slices"
	"strconv"
)

// top is the first records of a file, with what the later of them say about each column.
type top struct {
	records []record
	want    *hints
	width   int
	single  bool   // only the first column holds anything, so a title looks like any row
	valued  []bool // whether a column holds values, so that other text in it stands out
}

func newTop(records []record, want *hints) *top {
	t := &top{records: records, want: want}
	t.width, _ = usualWidth(records)
	t.single = !slices.ContainsFunc(records, func(r record) bool { return len(r.cells) == t.width && filledCells(r) > 1 })
	t.valued = make([]bool, t.width)
	for i := range min(t.width, maxColumns) {
		lead := 0
		for _, r := range records[len(records)/2:] {
			switch {
			case i >= len(r.cells):
			case want.isValue(r.cells[i]):
				lead += 2
			case !isMissingNumber(r.cells[i]):
				lead--
			}
		}
		t.valued[i] = lead > 0
	}
	return t
}

// tally counts the values and the words that a record has in the columns of values.
func (t *top) tally(r record) (values, words int) {
	for i, cell := range r.cells[:min(len(r.cells), t.width)] {
		switch {
		case !t.valued[i]:
		case t.want.isValue(cell):
			values++
		case !isMissingNumber(cell):
			words++
		}
	}
	return values, words
}

// findHeader returns the index of the header, or -1, and of the first record of data.
// A doubtful row counts as data, where a mistake is an error and not a silent loss.
func (t *top) findHeader(d delimiter) (header, data int) {
	data = slices.IndexFunc(t.records, func(r record) bool {
		values, words := t.tally(r)
		return values > 0 && words == 0 && len(r.cells) >= t.width
	})
	header = slices.IndexFunc(t.records, func(r record) bool { return t.want.isNamedIn(r) && len(r.cells) >= t.width })
	if header >= 2 && t.hasSecondLevel(header-2) {
		header -= 2
	}
	switch {
	case header >= 0 && (header <= data || data < 0):
	case data < 0:
		return t.findHeaderOfText()
	case data == 0 && t.isNumbered():
		return 0, 1
	default:
		if header = t.headerAbove(data, d); header < 0 {
			for data > 0 && !t.isTitle(t.records[data-1]) {
				data--
			}
			return -1, data
		}
	}
	if header+1 < len(t.records) && isUnits(t.records[header+1]) {
		return header, header + 2
	}
	if t.hasSecondLevel(header) {
		return header, header + 3
	}
	return header, header + 1
}

// hasSecondLevel recognises how pandas writes columns with two names each, as yfinance has them:
// under the header come the second names, and then the name of the first column alone.
func (t *top) hasSecondLevel(header int) bool {
	if header+3 >= len(t.records) || t.single {
		return false
	}
	second, index := t.records[header+1], t.records[header+2]
	return filledCells(second) == t.width && !slices.ContainsFunc(second.cells, t.want.isValue) &&
		len(index.cells) == t.width && t.isTitle(index) && t.valued[0]
}

// headerAbove finds the nearest row of names above the data, or returns -1.
func (t *top) headerAbove(data int, d delimiter) int {
	isNames := func(r record) bool {
		values, words := t.tally(r)
		if d == spaces && len(r.cells) != t.width && r.text[0] != '"' {
			return false
		}
		return values == 0 && words > 0 && (t.single || filledCells(r) > 1)
	}
	for i := data - 1; i >= 0; i-- {
		if !isNames(t.records[i]) {
			continue
		}
		// Of two such rows the upper has the names, unless it is a title or spans groups of columns.
		for i > 0 && t.records[i-1].line == t.records[i].line-1 && isNames(t.records[i-1]) && t.isComplete(t.records[i-1]) {
			i--
		}
		return i
	}
	return -1
}

// isComplete reports whether a record could name every column.
func (t *top) isComplete(r record) bool {
	seen := map[string]bool{}
	for i, cell := range r.cells {
		if seen[string(cell)] || len(cell) == 0 && i > 0 {
			return false
		}
		seen[string(cell)] = true
	}
	return len(r.cells) == t.width
}

func (t *top) isTitle(r record) bool {
	first := r.cells[0]
	return (filledCells(r) == 1 || len(r.cells) != t.width) && !t.want.isValue(first) && !isMissingNumber(first) &&
		!slices.ContainsFunc(r.cells, t.want.isValue)
}

// isUnits recognises a row of units in brackets, with dashes or nothing where there is none.
func isUnits(r record) bool {
	isOther := func(cell []byte) bool {
		inner := bytes.Trim(cell, "()[]")
		return len(bytes.Trim(cell, "-")) > 0 && (len(inner) > len(cell)-2 || isNumber(inner))
	}
	return filledCells(r) > 1 && !slices.ContainsFunc(r.cells, isOther)
}

// isNumbered recognises the header that pandas gives to unnamed columns: "0,1,2" above
// fractions, or ",0,1,2" above a column of row numbers.
func (t *top) isNumbered() bool {
	if t.width < 2 || len(t.records) < 2 {
		return false
	}
	names, below := t.records[0].cells, t.records[1]
	indexed := len(names[0]) == 0 && string(below.cells[0]) == "0"
	if indexed {
		names = names[1:]
	}
	isWhole := func(cell []byte) bool { return !bytes.ContainsAny(cell, ".,") }
	return countsFromZero(names) && (indexed || !slices.ContainsFunc(below.cells, isWhole))
}

func countsFromZero(cells [][]byte) bool {
	for i, cell := range cells {
		if string(cell) != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// findHeaderOfText handles a table with no values. A header is then a row that does not recur.
func (t *top) findHeaderOfText() (header, data int) {
	for header+1 < len(t.records) {
		r, next := t.records[header], t.records[header+1]
		setApart := next.line > r.line+1 && !t.recurs(header) && !t.recurs(header+1)
		if t.single && !setApart || !t.single && len(r.cells) >= t.width && filledCells(r) > 1 {
			break
		}
		header++
	}
	r := t.records[header]
	if t.recurs(header) || len(t.records) == 1 && !t.isComplete(r) || t.single && isMissingSymbol(r.cells[0]) {
		return -1, header
	}
	return header, header + 1
}

// recurs reports whether some cell of a record is found again below it.
func (t *top) recurs(index int) bool {
	cells := t.records[index].cells
	for i, cell := range cells {
		again := func(r record) bool { return i < len(r.cells) && bytes.Equal(r.cells[i], cell) }
		if len(cell) > 0 && slices.ContainsFunc(t.records[index+1:], again) {
			return true
		}
	}
	return false
}

// isDoubtful reports whether a header might be data, because nothing sets it apart from the rows.
func (t *top) isDoubtful(header record) bool {
	_, words := t.tally(header)
	return len(t.records) > 1 && (words == 0 || t.single && len(t.want.symbols) > 0)
}

// isSeries reports whether the only row of a file is many observations and not one.
func (t *top) isSeries(r record) bool {
	return len(r.cells) > 1 && t.want.width <= 1 && !t.want.picked && !isDate(r.cells[0])
}

// isSettled reports whether the rows that a pipe has sent so far leave no doubt.
func (t *top) isSettled(header, data int) bool {
	const patience = 20 // rows; after so many the guess is as good as a file's
	rows := t.records[data:]
	switch {
	case len(rows) == 0:
		return false
	case len(rows) >= patience:
		return true
	case header >= 0 && t.want.isNamedIn(t.records[header]):
		return true
	}
	values, _ := t.tally(rows[0])
	if values == 0 {
		// Only missing values so far, or text that may yet prove to be a title.
		return !slices.ContainsFunc(rows[0].cells, func(cell []byte) bool { return !isMissingNumber(cell) })
	}
	if header >= 0 {
		return true
	}
	// With no header yet, a row that holds words may be a title such as "Exported, 2024-03-01".
	hasWords := slices.ContainsFunc(rows[0].cells, func(cell []byte) bool { return !t.want.isValue(cell) && !isMissingNumber(cell) })
	if hasWords && (!t.want.picked || len(t.want.names) > 0) {
		return len(rows) >= leastCounted
	}
	others := len(slices.DeleteFunc(slices.Clone(rows[0].cells), isDate))
	return t.want.picked || others <= t.want.width || len(rows) >= leastCounted
}
