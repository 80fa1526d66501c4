package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// layout is how a delimited file is arranged.
type layout struct {
	delimiter delimiter
	names     []string // one for each column
	least     int      // cells that a row must have: unnamed columns at the end may be left off
	firstLine int      // where the data starts
	series    [][]byte // all the values, if the file has them on one line
	notes     []string
}

// hints is what the options reveal about a file.
type hints struct {
	names   map[string]bool // folded
	symbols map[string]bool
	width   int
	picked  bool // the user named some column
}

func newHints(o *Options) *hints {
	h := &hints{names: map[string]bool{}, symbols: map[string]bool{}, width: o.Want.Width}
	picks := slices.Concat(o.Columns, o.Covariates, []string{o.Sequence, o.Time, o.Label})
	h.picked = strings.Join(picks, "") != ""
	for _, name := range slices.Concat(picks, o.Want.Names) {
		if name != "" && !isNumber([]byte(name)) {
			h.names[fold(name)] = true
		}
	}
	for _, symbol := range append(slices.Concat(o.Want.Alphabets...), o.Want.Symbols...) {
		h.symbols[symbol] = true
	}
	if o.Want.Kind == Symbols {
		h.width = 1
	}
	return h
}

// isValue reports whether a cell can only be data, and so not a name.
func (h *hints) isValue(cell []byte) bool { return h.symbols[string(cell)] || isValue(cell) }

func isValue(cell []byte) bool { return isNumber(cell) || isDate(cell) }

// isNamedIn reports whether a record holds the name of a wanted column.
func (h *hints) isNamedIn(r record) bool {
	return len(h.names) > 0 &&
		slices.ContainsFunc(r.cells, func(cell []byte) bool { return h.names[fold(string(cell))] }) &&
		slices.ContainsFunc(r.cells, func(cell []byte) bool { return !h.isValue(cell) })
}

// guessLayout reads the layout from the first lines of a file.
// It is not sure of it if more lines are needed.
func guessLayout(head []byte, line int, ended bool, o *Options) (l layout, sure bool) {
	want := newHints(o)
	l.delimiter = delimiter(o.Delimiter)
	head, line, comment := l.readPreamble(head, line)
	if l.delimiter == 0 {
		l.delimiter = guessDelimiter(head, want)
	}
	records := l.delimiter.records(head, line)
	if len(records) == 0 {
		l.firstLine = line + bytes.Count(head, newline)
		return l, false
	}
	top := newTop(records, want)
	header, data := -1, 0
	switch o.Header {
	case WithHeader:
		header, data = 0, 1
	case GuessHeader:
		header, data = top.findHeader(l.delimiter)
	}
	l.firstLine = records[min(data, len(records)-1)].line
	l.names, l.least = make([]string, top.width), top.width
	if header >= 0 {
		l.setNames(records[header], records[data:])
		above := records[data-1]
		if data == header+3 {
			l.names[0] = string(above.cells[0])
		}
		l.firstLine = above.line + 1 + bytes.Count(above.text, newline)
	} else if named := l.delimiter.records(comment, 0); len(named) == 1 && len(named[0].cells) == top.width && top.width > 1 {
		l.setNames(named[0], records)
	}
	if header < 0 && len(records)-data == 1 && ended && top.isSeries(records[data]) {
		l.names, l.series = []string{""}, records[data].cells[:filledCells(records[data])]
		return l, true
	}
	l.explain(top, header, data, o)
	if !o.Live {
		return l, len(records) > data+1
	}
	return l, top.isSettled(header, data)
}

// readPreamble passes over comments, and over the line that tells Excel the delimiter.
// It returns the last comment too, which is where NumPy puts the names.
func (l *layout) readPreamble(head []byte, line int) (rest []byte, restLine int, comment []byte) {
	for text := range bytes.Lines(head) {
		bare := bytes.Trim(text, "\"\r\n")
		switch {
		case len(bare) == 5 && bytes.HasPrefix(bare, []byte("sep=")):
			if l.delimiter == 0 {
				l.delimiter = delimiter(bare[4])
			}
		case bytes.HasPrefix(text, []byte("# ")):
			comment = text[2:]
		default:
			return head, line, comment
		}
		head, line = head[len(text):], line+1
	}
	return head, line, comment
}

func (l *layout) setNames(header record, data []record) {
	l.names = nil
	// R leaves the column of row names out of the header.
	if len(data) > 0 && len(data[0].cells) == len(header.cells)+1 && header.text[0] == '"' && data[0].text[0] == '"' {
		l.names = []string{""}
	}
	for _, cell := range header.cells {
		l.names = append(l.names, strings.TrimSpace(string(cell)))
	}
	l.least = len(l.names) - len(header.cells) + filledCells(header)
}

func filledCells(r record) int {
	n := len(r.cells)
	for n > 0 && len(r.cells[n-1]) == 0 {
		n--
	}
	return n
}

// explain notes the guesses that could lose a row or split a value.
func (l *layout) explain(t *top, header, data int, o *Options) {
	note := func(format string, args ...any) { l.notes = append(l.notes, fmt.Sprintf(format, args...)) }
	first := data
	if header >= 0 {
		first = header
	}
	if first > 0 {
		note("took what is above line %d for a title; --skip and --header say where the table starts", t.records[first].line)
	}
	if header >= 0 && data == header+2 {
		note("took line %d for units, and left it out", t.records[header+1].line)
	}
	if header >= 0 && data == header+3 {
		note("took line %d for second names of the columns, and left it out", t.records[header+1].line)
	}
	if o.Header == GuessHeader && header >= 0 && !t.want.isNamedIn(t.records[header]) && t.isDoubtful(t.records[header]) {
		note("took line %d, %s, for the header; pass --header no if it is data", t.records[header].line, excerpt(t.records[header].text))
	}
	if header < 0 && o.Header == GuessHeader && countsFromZero(t.records[data].cells) {
		note("took the %s on line %d for data; pass --header yes if it is the header that pandas gives unnamed columns, or --header no if not",
			excerpt(t.records[data].text), t.records[data].line)
	}
	isTwoCells := func(r record) bool { return !isNumber(r.text) }
	if header < 0 && o.Delimiter == 0 && l.delimiter == ',' && t.want.width == 0 && !t.want.picked && !slices.ContainsFunc(t.records[data:], isTwoCells) {
		note("read %s as %d columns; pass --delimiter none if it is one number", excerpt(t.records[data].text), t.width)
	}
}
