package emit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// Tied lets several states share one emission, so that they differ only in their transitions.
type Tied struct {
	// Groups gives each state's emission, as an index into the states of Shared.
	Groups []int `json:"groups"`
	Shared Typed `json:"shared"`
}

// Type implements [Family].
func (Tied) Type() string { return "tied" }

// Input implements [Family].
func (t Tied) Input(columns int) Input {
	if t.Shared.Family == nil {
		return each(Real, columns) // Compile will object
	}
	return t.Shared.Input(columns)
}

// Guess implements [Family]. Groups must have an entry for each state.
func (t Tied) Guess(h Hint) Family {
	if n := h.Weights.Rows; t.Shared.Family == nil || len(t.Groups) != n || slices.Min(t.Groups) < 0 || slices.Max(t.Groups) >= n {
		return t // Compile will object
	}
	pooled := NewMatrix(slices.Max(t.Groups)+1, h.Weights.Cols)
	poolRows(pooled, h.Weights, t.Groups)
	h.Weights = pooled
	return Tied{slices.Clone(t.Groups), Typed{t.Shared.Guess(h)}}
}

func poolRows(dst, weights Matrix, groups []int) {
	for g := range dst.Rows {
		clear(dst.Row(g))
	}
	for i, g := range groups {
		kernel.Add(dst.Row(g), weights.Row(i))
	}
}

// Compile implements [Family].
func (t Tied) Compile() (Emission, error) {
	if len(t.Groups) == 0 {
		return nil, errors.New("groups is missing or empty")
	}
	shared, err := t.Shared.compile("shared")
	if err != nil {
		return nil, fmt.Errorf("%w (groups is for %d states)", err, len(t.Groups))
	}
	size := shared.Size()
	if t.Input(size.Columns).Memory > 0 {
		return nil, fmt.Errorf("shared: %s emissions cannot be tied", t.Shared.Type())
	}
	for i, g := range t.Groups {
		if g < 0 || g >= size.States {
			return nil, fmt.Errorf("groups[%d] is %d, but shared has the emissions 0 to %d", i, g, size.States-1)
		}
	}
	e := &tied{Emission: shared, groups: slices.Clone(t.Groups), count: size.States}
	if tabular, ok := shared.(Tabular); ok {
		return newTiedTable(e, tabular), nil
	}
	return e, nil
}

type tied struct {
	Emission // the shared one
	groups   []int
	count    int // of groups
}

// Family numbers the groups in order of their first states.
func (e *tied) Family(states []int) Family {
	var groups, used []int
	for _, i := range states {
		if !slices.Contains(used, e.groups[i]) {
			used = append(used, e.groups[i])
		}
		groups = append(groups, slices.Index(used, e.groups[i]))
	}
	return Tied{groups, Typed{e.Emission.Family(used)}}
}

func (e *tied) Size() Size {
	size := e.Emission.Size()
	size.States = len(e.groups)
	return size
}

func (e *tied) LogDensities(dst Matrix, b *Batch) {
	scores := Matrix(b.temporary(2, e.count))
	e.Emission.LogDensities(scores, b.whole())
	for i, g := range e.groups {
		copy(dst.Row(i), scores.Row(g))
	}
}

func (e *tied) Accumulate(sums []float64, b *Batch, weights Matrix) {
	pooled := Matrix(b.temporary(2, e.count))
	poolRows(pooled, weights, e.groups)
	e.Emission.Accumulate(sums, b.whole(), pooled)
}

func (e *tied) Update(sums []float64, p Prior) (Family, []int) {
	shared, flooredGroups := e.Emission.Update(sums, p)
	floored := slices.DeleteFunc(nums.UpTo(len(e.groups)), func(i int) bool { return !slices.Contains(flooredGroups, e.groups[i]) })
	return Tied{slices.Clone(e.groups), Typed{shared}}, floored
}

func (e *tied) Sample(dst, past []float64, state int, rng *rand.Rand) {
	e.Emission.Sample(dst, past, e.groups[state], rng)
}

func (e *tied) Moments(state int) (mean, variance []float64) {
	return e.Emission.Moments(e.groups[state])
}

func (e *tied) CDF(state, column int, row, past []float64) float64 {
	return cdfOf(e.Emission, e.groups[state], column, row, past)
}

func cdfOf(e Emission, state, column int, row, past []float64) float64 {
	if cumulative, ok := e.(Cumulative); ok {
		return cumulative.CDF(state, column, row, past)
	}
	return math.NaN()
}

// tiedTable is a tied Tabular. Its statistics are per state, and are pooled only to update.
type tiedTable struct {
	*tied
	shared Tabular
	table  []float64
}

func newTiedTable(e *tied, shared Tabular) *tiedTable {
	t := &tiedTable{tied: e, shared: shared}
	for record := range slices.Chunk(shared.Table(), e.count) {
		for _, g := range e.groups {
			t.table = append(t.table, record[g])
		}
	}
	return t
}

func (e *tiedTable) Symbols() []string { return e.shared.Symbols() }
func (e *tiedTable) Table() []float64  { return e.table }

func (e *tiedTable) Size() Size {
	size := e.tied.Size()
	size.Statistics = len(e.table)
	return size
}

func (e *tiedTable) Accumulate(sums []float64, b *Batch, weights Matrix) {
	accumulateSymbols(sums, b, weights)
}

func (e *tiedTable) Update(sums []float64, p Prior) (Family, []int) {
	pooled, n := make([]float64, len(e.shared.Table())), len(e.groups)
	for k, sum := range sums {
		pooled[k/n*e.count+e.groups[k%n]] += sum
	}
	return e.tied.Update(pooled, p)
}
