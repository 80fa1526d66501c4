package trellis

import (
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// Table holds a record of probabilities, one per state, for each key from 0 up.
// Key -1 is a missing observation, and has probability 1 in every state.
type Table struct {
	states int
	plain  []float64
	level  bool // the exponents of the wide form are all 0

	forms [3]struct { // by arithmetic, made on first use
		once sync.Once
		kernel.Wide
	}
}

// NewTable keeps records, which begins with the record of key -1. No value may be above 1.
func NewTable(states int, records []float64) *Table { return &Table{states: states, plain: records} }

// in gives the records in an arithmetic, and then a spare vector, which sweeps may read.
func (t *Table) in(a arithmetic) kernel.Wide {
	form := &t.forms[a]
	form.once.Do(func() {
		switch spared := slices.Concat(t.plain, slices.Repeat([]float64{1}, kernel.Width)); {
		case a == maxPlus:
			form.Exp = logarithms(spared)
		case a == scaled:
			form.Mant = spared
		case slices.Min(spared) < 0x1p-100:
			form.Wide = splitAll(spared)
		default: // such mantissas are near enough to 1
			form.Mant, form.Exp, t.level = spared, make([]float64, len(spared)), true
		}
	})
	return form.Wide
}

// Record returns the probabilities of a key, which must not be changed.
func (t *Table) Record(key int32) []float64 { return t.plain[int(key+1)*t.states:][:t.states] }

// Lookup is a Source that finds each row's scores in a table. The caller vouches for the keys:
// the kernels do not check them. Its statistics are laid out like the table's records.
type Lookup struct {
	Table *Table
	Keys  []int32
}

// keyed returns the source if it is a table that the sweeps read in place, and else nil.
func (t *tile) keyed() *Lookup {
	if s, ok := t.source.(*Lookup); ok && t.layout == kernel.Row {
		return s
	}
	return nil
}

// keysFrom gives the keys of the tile's one lane, from a step on.
func (s *Lookup) keysFrom(t *tile, step int) []int32 { return s.Keys[t.lanes[0].row+step:] }

// recordAt gives the scores of such a step.
func (s *Lookup) recordAt(t *tile, step int) kernel.Wide {
	return s.Table.in(t.arithmetic).From(int(s.keysFrom(t, step)[0]+1) * s.Table.states)
}

// scores is for the Lanes layout.
func (s *Lookup) scores(t *tile, w *Window) (scores kernel.Wide, _ []float64) {
	records := w.records(s.Keys)
	fetch := func(part int, table []float64) []float64 {
		t.scores[part].Resize(s.Table.states, len(records))
		kernel.Gather(t.scores[part], table, s.Table.states, records)
		return t.scores[part].Values
	}
	if t.arithmetic == scaled {
		return kernel.Wide{Mant: fetch(0, s.Table.plain)}, nil
	}
	table := s.Table.in(t.arithmetic)
	if t.arithmetic == wide {
		if scores.Mant = fetch(1, table.Mant); s.Table.level {
			t.zeros = resize(t.zeros, len(scores.Mant))
			return kernel.Wide{Mant: scores.Mant, Exp: t.zeros}, nil
		}
	}
	scores.Exp = fetch(0, table.Exp)
	return scores, nil
}

func (s *Lookup) single(*tile) ([]float64, float64) { return s.Table.Record(s.Keys[0]), 0 }

func (s *Lookup) learn(t *tile, w *Window, sums []float64) {
	const worthACall = 32
	n := s.Table.states
	sums = sums[:len(s.Table.plain)]
	if t.layout == kernel.Lanes {
		kernel.ScatterAdd(sums, n, w.records(s.Keys), t.posterior)
		return
	}
	for step, key := range s.keysFrom(t, w.first)[:w.size] {
		record, weights := sums[int(key+1)*n:][:n], t.posterior.Values[step*t.frame:][:n]
		if n >= worthACall {
			kernel.Add(record, weights)
			continue
		}
		for i, weight := range weights {
			record[i] += weight
		}
	}
}
