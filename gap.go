package hmm

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/pack"
)

// longestGap bounds the memory of a Filter, and the work of a forecast.
const longestGap = 1000

// A gap is the latest rows of a model with lags, for as long as the next row would lack an earlier
// value. A forecast has to begin before them, and draw what is missing.
type gap struct {
	whole      int       // how many of the latest rows lack no modelled value
	length     int       // 0 if there is no gap
	odds, past []float64 // of the Filter, when the gap began
	rows       []float64 // up to longestGap of them
}

// findGap tells from which of some next rows on there is a gap, and what gap.whole becomes.
func (f *Filter) findGap(d *Data, rows int) (from, whole int) {
	in := &f.model.ownInput
	if whole = f.gap.whole; in.Lags == 0 || !d.incomplete && whole+rows >= in.Lags {
		return rows, in.Lags
	}
	for row := range rows {
		whole++
		for c := range len(in.Columns) - in.Covariates {
			if math.IsNaN(d.At(row, c)) {
				whole = 0
			}
		}
		if whole >= in.Lags {
			from = row + 1
		}
	}
	return from, whole
}

// markGap notes where the Filter stands, unless it is in a gap already.
func (f *Filter) markGap() {
	if g := &f.gap; g.length == 0 {
		g.odds, g.past, g.rows = f.stream.Prediction(g.odds), append(g.past[:0], f.past...), g.rows[:0]
	}
}

// extend adds the rows of d from one up to another.
func (g *gap) extend(d *Data, from, to int) {
	for row := from; row < min(to, from+longestGap-g.length); row++ {
		for c := range d.columns {
			g.rows = append(g.rows, d.At(row, c))
		}
	}
	g.length += to - from
}

func (g *gap) save(file *pack.Writer) {
	var values []float64
	if g.length > 0 {
		values = slices.Concat(g.odds, g.past, g.rows)
	}
	pack.Put(file, "gap", []int64{int64(g.whole), int64(g.length)})
	pack.Put(file, "gap values", values)
}

func (g *gap) restore(file *pack.File, m *Model) bool {
	counts, values := pack.Get[int64](file, "gap"), slices.Clone(pack.Get[float64](file, "gap values"))
	if len(counts) != 2 || slices.Min(counts) < 0 {
		return false
	}
	if g.whole, g.length = int(counts[0]), int(counts[1]); g.length == 0 {
		return true
	}
	past, rows := m.histories(), m.histories()+m.input.Lags*m.size.Columns
	if len(values) != rows+min(g.length, longestGap)*m.size.Columns {
		return false
	}
	g.odds, g.past, g.rows = values[:past:past], values[past:rows:rows], values[rows:]
	return true
}

// cross moves the futures over the rows of a gap.
func (f *futures) cross(g *gap) {
	m := f.model
	row, modelled := make([]float64, m.size.Columns), m.size.Columns-m.input.Covariates
	for seen := range slices.Chunk(g.rows, len(row)) {
		copy(row, seen)
		for i, history := range f.histories {
			m.emission.Sample(row, f.past(i), history, f.rng)
			for c, x := range seen[:modelled] {
				if !math.IsNaN(x) {
					row[c] = x
				}
			}
			f.advance(i, row)
		}
	}
}
