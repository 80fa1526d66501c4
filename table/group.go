package table

import (
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/spill"
)

// Groups arranges rows so that each sequence is in one piece, as a model takes them.
// Within a sequence the rows keep their order.
type Groups struct {
	Sequences []int32 // in order of appearance, as indexes into Reader.Sequences
	Lengths   []int

	// If any row moves:
	rows  *Rows
	index map[int32]int // into Sequences
	order func() []int  // the row at each place
}

// Group finds the sequences of some rows, which may be interleaved.
func (r *Rows) Group() Groups {
	var g Groups
	// Sequences are numbered as they appear, so while the numbers rise, each is new.
	for start, end := range r.Runs() {
		if start > 0 && r.Sequence[start] < r.Sequence[start-1] {
			return r.groupInterleaved()
		}
		g.Sequences, g.Lengths = append(g.Sequences, r.SequenceOf(start)), append(g.Lengths, end-start)
	}
	return g
}

func (r *Rows) groupInterleaved() Groups {
	g := Groups{rows: r, index: map[int32]int{}}
	for start, end := range r.Runs() {
		i, seen := g.index[r.Sequence[start]]
		if !seen {
			i, g.index[r.Sequence[start]] = len(g.Lengths), len(g.Lengths)
			g.Sequences, g.Lengths = append(g.Sequences, r.Sequence[start]), append(g.Lengths, 0)
		}
		g.Lengths[i] += end - start
	}
	g.order = sync.OnceValue(func() []int {
		rows := spill.Make[int](r.Len)
		defer spill.Free(rows)
		for row := range rows {
			rows[row] = row
		}
		return Gather(g, rows)
	})
	return g
}

// places yields the place of each row, in the order of the file.
func (g Groups) places(yield func(int) bool) {
	next := make([]int, len(g.Lengths))
	for i := 1; i < len(next); i++ {
		next[i] = next[i-1] + g.Lengths[i-1]
	}
	for start, end := range g.rows.Runs() {
		place := &next[g.index[g.rows.Sequence[start]]]
		for range end - start {
			if *place++; !yield(*place - 1) {
				return
			}
		}
	}
}

// Row returns the row that is at a place in the grouped order.
func (g Groups) Row(place int) int {
	if g.rows == nil {
		return place
	}
	return g.order()[place]
}

// Gather puts numbers, so many to a row, in the grouped order. It copies them only if it must.
func Gather[T int | int32 | float32 | float64](g Groups, values []T) []T {
	if g.rows == nil || values == nil {
		return values
	}
	return spill.Permute(values, g.rows.Len, g.places)
}

// Scatter undoes Gather: it puts results back in the order of the file.
func Scatter[T int | int32 | float32 | float64](g Groups, grouped []T) []T {
	if g.rows == nil {
		return grouped
	}
	return spill.Permute(grouped, g.rows.Len, slices.Values(g.order()))
}
