package table

import (
	"bytes"
	"slices"
)

// headRecords is how many rows the delimiter and the header are guessed from.
const headRecords = 200

// A record is a row at the top of a file, which may yet prove to be a title or the header.
type record struct {
	line  int
	text  []byte
	cells [][]byte
}

// records splits the rows that are not blank. One that cannot be split counts as a single cell.
func (d delimiter) records(head []byte, line int) []record {
	text := bytes.Clone(head)
	var records []record
	for pos := 0; pos < len(text) && len(records) < headRecords; {
		spans, next, lines, err := d.split(nil, text, pos)
		r := record{line: line, text: bytes.TrimSpace(head[pos:next])}
		for _, s := range spans {
			r.cells = append(r.cells, text[s.start:s.end])
		}
		if err != nil {
			r.cells = [][]byte{r.text}
		}
		if (filled(spans) > 0 || err != nil) && !isFence(r.text) {
			records = append(records, r)
		}
		pos, line = next, line+lines
	}
	return records
}

// usualWidth returns the commonest number of cells, and the share of the records that have it.
func usualWidth(records []record) (width int, share float64) {
	counts := map[int]int{}
	for _, r := range records {
		counts[len(r.cells)]++
	}
	for _, r := range records {
		if n := len(r.cells); counts[n] > counts[width] || counts[n] == counts[width] && width == 1 {
			width = n
		}
	}
	return width, float64(counts[width]) / float64(max(1, len(records)))
}

// valueShare is the share of cells that are numbers or dates.
func valueShare(records []record) float64 {
	values, cells := 0, 0
	for _, r := range records {
		for _, cell := range r.cells[:min(len(r.cells), headRecords)] {
			cells++
			if isValue(cell) {
				values++
			}
		}
	}
	return float64(values) / float64(max(1, cells))
}

// guessDelimiter prefers a delimiter that splits every row alike, then one that splits the later
// rows alike, for the first may be titles. Among equals the comma comes after the tab and the
// semicolon, because it is also a decimal mark.
func guessDelimiter(head []byte, want *hints) delimiter {
	whole := oneColumn.records(head, 1)
	best, bestScore, bestValues := oneColumn, 0.0, 0.0
	for _, d := range []delimiter{'\t', ';', ',', '|', spaces} {
		if d != spaces && bytes.IndexByte(head, byte(d)) < 0 {
			continue
		}
		records := d.records(head, 1)
		width, share := usualWidth(records)
		if width < 2 {
			continue
		}
		later := records[len(records)/2:]
		_, score := usualWidth(later)
		if share == 1 {
			score++
		}
		values := valueShare(later)
		switch {
		case d != spaces && score > bestScore,
			// Spaces are also found within names, dates and text.
			d == spaces && values > bestValues && (best == oneColumn || score >= bestScore),
			d == spaces && share == 1 && best == oneColumn:
			best, bestScore, bestValues = d, score, values
		}
	}
	if best != oneColumn && isOneColumn(whole, best, want) {
		return oneColumn
	}
	return best
}

// isOneColumn reports whether d, though it splits most rows, is part of the values: "1,5" or
// "add to cart".
func isOneColumn(records []record, d delimiter, want *hints) bool {
	isValue := func(r record) bool {
		return isNumber(r.text) || isMissingNumber(r.text) || want.symbols[string(r.text)]
	}
	first := len(records)
	for first > 0 && isValue(records[first-1]) {
		first--
	}
	values := records[first:]
	if len(values) == 0 || len(values) < first {
		return false
	}
	if first > 0 {
		name := records[first-1].text
		return bytes.IndexByte(name, byte(d)) < 0 || want.names[fold(string(name))]
	}
	if want.width == 1 && !want.picked && (len(values) > 1 || d == ',') {
		return true
	}
	// Two whole numbers would come on every row, and the second would not start with a zero.
	return slices.ContainsFunc(values, func(r record) bool {
		i := bytes.IndexByte(r.text, byte(d))
		return d == ',' && i >= 0 && i+2 < len(r.text) && r.text[i+1] == '0' && isDigit(r.text[i+2])
	})
}
