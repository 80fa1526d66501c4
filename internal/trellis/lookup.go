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
	logs   func() []float64
	wide   func() kernel.Wide
}

// NewTable keeps records, which begins with the record of key -1. No value may be above 1.
func NewTable(states int, records []float64) *Table {
	return &Table{
		states: states,
		plain:  records,
		logs: sync.OnceValue(func() []float64 {
			logs := make([]float64, len(records))
			for i, p := range records {
				logs[i] = kernel.Logarithm(p)
			}
			return logs
		}),
		wide: sync.OnceValue(func() kernel.Wide {
			if slices.Min(records) > 0x1p-100 {
				return kernel.Wide{Mant: records} // near enough to 1 to serve as mantissas
			}
			w := newWide(len(records))
			for i, p := range records {
				w.Mant[i], w.Exp[i] = kernel.Split(p)
			}
			return w
		}),
	}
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
		for step, record := range records[:w.size] {
			frame := t.byStep[part][step*t.frame:][:t.frame]
			copy(frame, table[int(record)*n:][:n])
			fill(frame[n:], padding)
		}
		return t.byStep[part]
	}
	switch t.arithmetic {
	case scaled:
		scores.Mant = fetch(0, s.Table.plain, 0)
	case maxPlus:
		scores.Exp = fetch(0, s.Table.logs(), math.Inf(-1))
	case wide:
		table := s.Table.wide()
		if scores.Mant = fetch(1, table.Mant, 1); table.Exp != nil {
			scores.Exp = fetch(0, table.Exp, math.Inf(-1))
		} else {
			t.zeros = resize(t.zeros, len(scores.Mant))
			scores.Exp = t.zeros
		}
	}
	return scores, nil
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
