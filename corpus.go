package hmm

import (
	"fmt"
	"slices"

	"github.com/gohmm/hmm/internal/spill"
)

// corpus is data to learn from.
type corpus struct {
	*Data
	labels     []int32 // nil if no row has one
	supervised bool    // every row has one
}

func newCorpus(d *Data, labels []int32, states int) (corpus, error) {
	if labels == nil {
		return corpus{Data: d}, nil
	}
	if len(labels) != d.Rows() {
		return corpus{}, fmt.Errorf("there are %d labels for %d rows", len(labels), d.Rows())
	}
	unknown := 0
	for row, label := range labels {
		if label == Missing {
			unknown++
		} else if label < 0 || int(label) >= states {
			return corpus{}, d.errorAt(row, -1, fmt.Errorf("label %d is not one of the %d states", label, states))
		}
	}
	if unknown == len(labels) {
		labels = nil
	}
	return corpus{d, labels, unknown == 0}, nil
}

// span is the rows from one up to another.
type span struct{ from, to int }

// pick copies some spans, each of which begins a new sequence.
func (c corpus) pick(spans []span) corpus {
	part := corpus{Data: new(*c.Data), supervised: c.supervised}
	part.ends = nil
	var symbols, labels spill.Pile[int32]
	var values spill.Pile[float64]
	rows := 0
	for _, s := range spans {
		spill.Jump()
		if c.symbols != nil {
			symbols.Append(c.symbols[s.from:s.to])
		} else {
			values.Append(c.values[s.from*c.columns : s.to*c.columns])
		}
		if c.labels != nil {
			labels.Append(c.labels[s.from:s.to])
		}
		for sequence := c.sequenceOf(s.from); c.ends[sequence] < s.to; sequence++ {
			part.ends = append(part.ends, rows+c.ends[sequence]-s.from)
		}
		rows += s.to - s.from
		part.ends = append(part.ends, rows)
	}
	part.symbols, part.values, part.labels = symbols.Slice(), values.Slice(), labels.Slice()
	return part
}

// mostWhole is the most rows that an excerpt may have for the sake of whole sequences.
const mostWhole = 1 << 20

// excerpt is scattered, but takes whole sequences if the model cares where they begin or end.
func (t *trainer) excerpt(c corpus, rows int) corpus {
	const fewestSequences = 8
	switch {
	case !t.anchored():
		return t.scattered(c, rows)
	case c.Rows() <= rows || c.labels != nil:
		return c
	}
	if step := min(c.Rows()/rows, c.Sequences()/fewestSequences); step > 1 {
		c = c.pick(c.sequences(func(i int) bool { return i%step == 0 }))
	}
	if c.Rows() > max(mostWhole, 4*rows) {
		return c.abridged(max(mostWhole/4, rows))
	}
	return c
}

// scattered returns about so many rows from all over c, or c if it is no larger. It has some rows of every label.
func (t *trainer) scattered(c corpus, rows int) corpus {
	if c.Rows() <= rows {
		return c
	}
	return c.pick(append(c.stretches(rows), c.aroundLabels(t.labelled, rows, t.input.Lags)...))
}

// abridged shortens the sequences to about so many rows in all. Each keeps both its ends, and stretches in between.
func (c corpus) abridged(rows int) corpus {
	var spans []span
	var ends []int
	kept := 0
	for sequence := range c.Sequences() {
		from, to := c.Bounds(sequence)
		count := max(int(int64(to-from)*int64(rows)/int64(c.Rows()))/stretchRows, 2)
		if to-from <= count*stretchRows {
			spans, kept, count = append(spans, span{from, to}), kept+to-from, 0
		}
		for i := range count {
			first := from + int(int64(i)*int64(to-from-stretchRows)/int64(count-1))
			spans, kept = append(spans, span{first, first + stretchRows}), kept+stretchRows
		}
		ends = append(ends, kept)
	}
	part := c.pick(spans)
	part.ends = ends
	return part
}

// anchored tells whether some states cannot be first, or cannot be last.
func (t *trainer) anchored() bool {
	return t.frame != nil && (t.frame.last != nil || slices.Contains(t.frame.first, 0)) ||
		t.Init != nil && (t.Init.end != nil || slices.Contains(t.Init.start, 0))
}

const stretchRows = 200

func (c corpus) stretches(rows int) []span {
	spans := make([]span, max(rows/stretchRows, 1))
	for i := range spans {
		from := int(int64(i) * int64(c.Rows()) / int64(len(spans)))
		spans[i] = span{from, min(from+stretchRows, c.Rows())}
	}
	return spans
}

// aroundLabels finds an equal share of about so many rows for each label, however rare it is.
func (c corpus) aroundLabels(labelled, rows, lags int) (spans []span) {
	if c.labels == nil {
		return nil
	}
	counts, seen := make([]int, labelled), make([]int, labelled)
	for _, label := range c.labels {
		if label != Missing {
			counts[label]++
		}
	}
	wanted := max(rows/labelled/(lags+2), 1)
	for row, label := range c.labels {
		if label == Missing {
			continue
		}
		if seen[label]%(counts[label]/wanted+1) == 0 {
			spans = append(spans, span{max(row-lags-1, 0), row + 1})
		}
		seen[label]++
	}
	return spans
}

func (c corpus) sequences(wanted func(sequence int) bool) (spans []span) {
	for sequence := range c.Sequences() {
		if from, to := c.Bounds(sequence); wanted(sequence) {
			spans = append(spans, span{from, to})
		}
	}
	return spans
}
