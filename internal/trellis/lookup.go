package trellis

import (
	"math"
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// Table holds a record of probabilities, one per state, for each key from 0 up.
// Key -1 is a missing observation, and has probability 1 in every state.
type Table struct {
	states int
	plain  []float64

	// Made on first use.
	logged, split sync.Once
	logs          []float64
	wide          kernel.Wide // without exponents if all would be near 0
}

// NewTable keeps records, which begins with the record of key -1. No value may be above 1.
func NewTable(states int, records []float64) *Table { return &Table{states: states, plain: records} }

func (t *Table) logarithms() []float64 {
	t.logged.Do(func() { t.logs = logarithms(t.plain) })
	return t.logs
}

func (t *Table) wideNumbers() kernel.Wide {
	t.split.Do(func() {
		if t.wide.Mant = t.plain; slices.Min(t.plain) < 0x1p-100 {
			t.wide = splitAll(t.plain)
		}
	})
	return t.wide
}

// Record returns the probabilities of a key, which must not be changed.
func (t *Table) Record(key int32) []float64 { return t.plain[int(key+1)*t.states:][:t.states] }

// Lookup is a Source that finds each row's scores in a table. The caller vouches for the keys:
// the kernels do not check them. Its statistics are laid out like the table's records.
type Lookup struct {
	Table *Table
	Keys  []int32
}

func (s *Lookup) scores(t *tile, w *Window) (scores kernel.Wide, _ []float64) {
	records := w.records(s.Keys)
	fetch := func(part int, table []float64, padding float64) []float64 {
		n := s.Table.states
		if t.layout == kernel.Lanes {
			t.scores[part].Resize(n, len(records))
			kernel.Gather(t.scores[part], table, n, records)
			return t.scores[part].Values
		}
		t.byStep[part] = resize(t.byStep[part], w.size*t.frame)
		copyRecords(t.byStep[part], table, records[:w.size], n, padding)
		return t.byStep[part]
	}
	switch t.arithmetic {
	case scaled:
		scores.Mant = fetch(0, s.Table.plain, 0)
	case maxPlus:
		scores.Exp = fetch(0, s.Table.logarithms(), math.Inf(-1))
	case wide:
		table := s.Table.wideNumbers()
		if scores.Mant = fetch(1, table.Mant, 1); table.Exp != nil {
			scores.Exp = fetch(0, table.Exp, math.Inf(-1))
		} else {
			t.zeros = resize(t.zeros, len(scores.Mant))
			scores.Exp = t.zeros
		}
	}
	return scores, nil
}

func (s *Lookup) single(*tile) ([]float64, float64) { return s.Table.Record(s.Keys[0]), 0 }

// copyRecords lays records of n values out as frames of the Row layout.
func copyRecords(frames, table []float64, records []int32, n int, padding float64) {
	size, p := kernel.Pad(n), padding
	for step, record := range records {
		frame, values := frames[step*size:][:size], table[int(record)*n:][:n]
		last := (*[kernel.Width]float64)(frame[size-kernel.Width:])
		last[1], last[2], last[3], last[4], last[5], last[6], last[7] = p, p, p, p, p, p, p
		if n > kernel.Width {
			copy(frame, values)
			continue
		}
		for i, x := range values { // quicker than a call
			last[i%kernel.Width] = x
		}
	}
}

func (s *Lookup) learn(t *tile, w *Window, sums []float64) {
	n, records := s.Table.states, w.records(s.Keys)
	sums = sums[:len(s.Table.plain)]
	if t.layout == kernel.Lanes {
		kernel.ScatterAdd(sums, n, records, t.posterior)
		return
	}
	for step, record := range records[:w.size] {
		kernel.Add(sums[int(record)*n:], t.posterior.Values[step*t.frame:][:n])
	}
}
