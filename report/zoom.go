package report

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/gohmm/hmm/report/chart"
)

// zoomable is what assets/page.js draws. Its arrays are indexes into Arrays, so that columns can share them.
type zoomable struct {
	Label     string
	Dates     bool
	Rows      int
	Run       int // the rows that each outline takes as one
	Names     []string
	Colours   []string
	Sequences []zoomedSequence
	Columns   []zoomedColumn

	From, To                  float64
	Times, Smoothed, Filtered int
	Arrays                    [][]byte
}

type zoomedSequence struct {
	Name  string
	Start float64
}

type zoomedColumn struct {
	Name                  string
	Symbols               []string
	Times, Values, Shades int
}

func (z *zoomable) store(array []byte) int {
	if i := slices.IndexFunc(z.Arrays, func(other []byte) bool { return bytes.Equal(other, array) }); i >= 0 {
		return i
	}
	z.Arrays = append(z.Arrays, array)
	return len(z.Arrays) - 1
}

func (z *zoomable) storeNumbers(numbers []float64) int {
	array, _ := binary.Append(nil, binary.LittleEndian, numbers) // their size is fixed
	return z.store(array)
}

// zoomable has every row if they fit in so many bytes, and else the finest outline that does.
func (s *study) zoomable(size int) zoomable {
	t, b, rows := s.Timeline, s.beliefs, s.Data.Rows()
	base := zoomable{Label: t.Label, Dates: t.Dates, Rows: rows, From: t.Times[0], To: t.Times[rows-1]}
	base.Times, base.Smoothed, base.Filtered = base.storeNumbers(b.times), base.store(b.smoothed), base.store(b.filtered)
	for _, key := range s.keys {
		base.Names, base.Colours = append(base.Names, short(key.Name)), append(base.Colours, chart.Hex(key.Colour))
	}
	for i, row := range t.starts() {
		base.Sequences = append(base.Sequences, zoomedSequence{short(t.Sequences[i].Name), t.edge(row)})
	}
	columns := withOriginals(s.Model, s.Data, s.columns)
	columns = columns[:min(len(columns), mostColumns)]
	const pointSize = 8 * 4 / 3 // at least, in base 64
	for run := runFor(rows*len(columns), max(size/pointSize, 1)); ; {
		z := base
		z.Run, z.Arrays = run, slices.Clone(base.Arrays)
		for _, column := range columns {
			tr := outline(t, column, s.shades, run)
			z.Columns = append(z.Columns, zoomedColumn{short(column.Name), symbolNames(column, 5000/len(columns)), z.storeNumbers(tr.times), z.storeNumbers(tr.values), z.store(tr.shades)})
		}
		text, _ := json.Marshal(z) // its numbers are finite
		if len(text) <= size || run >= rows {
			return z
		}
		run = max(run+1, int(1.3*float64(run)*float64(len(text))/float64(max(size, 1))))
	}
}

// symbolNames is nil for numbers, and empty for an alphabet that is too large to name.
func symbolNames(column Column, most int) (names []string) {
	if len(column.Symbols) > most {
		return []string{}
	}
	for _, name := range column.Symbols {
		names = append(names, short(name))
	}
	return names
}
