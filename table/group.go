package table

// Groups arranges rows so that each sequence is in one piece, as a model takes them.
// Within a sequence the rows keep their order.
type Groups struct {
	Sequences []int32 // in order of appearance, as indexes into Reader.Sequences
	Lengths   []int

	order []int // the row at each place; nil if no row moves
}

// Group finds the sequences of some rows, which may be interleaved.
func (r *Rows) Group() Groups {
	if r.Sequence == nil {
		return Groups{Sequences: []int32{0}, Lengths: []int{r.Len}}
	}
	var g Groups
	index := map[int32]int{}
	interleaved := false
	r.eachRun(func(sequence int32, start, end int) {
		i, seen := index[sequence]
		if !seen {
			i, index[sequence] = len(g.Lengths), len(g.Lengths)
			g.Sequences, g.Lengths = append(g.Sequences, sequence), append(g.Lengths, 0)
		}
		interleaved = interleaved || seen
		g.Lengths[i] += end - start
	})
	if !interleaved {
		return g
	}
	next := make([]int, len(g.Lengths))
	for i := 1; i < len(next); i++ {
		next[i] = next[i-1] + g.Lengths[i-1]
	}
	g.order = make([]int, r.Len)
	r.eachRun(func(sequence int32, start, end int) {
		place := &next[index[sequence]]
		for row := start; row < end; row++ {
			g.order[*place] = row
			*place++
		}
	})
	return g
}

func (r *Rows) eachRun(visit func(sequence int32, start, end int)) {
	start := 0
	for row := 1; row <= r.Len; row++ {
		if row == r.Len || r.Sequence[row] != r.Sequence[start] {
			visit(r.Sequence[start], start, row)
			start = row
		}
	}
}

// Row returns the row that is at a place in the grouped order.
func (g Groups) Row(place int) int {
	if g.order == nil {
		return place
	}
	return g.order[place]
}

// Gather puts values, so many to a row, in the grouped order. It copies them only if it must.
func Gather[T any](g Groups, values []T) []T {
	if g.order == nil || values == nil {
		return values
	}
	width := len(values) / len(g.order)
	grouped := make([]T, len(values))
	for place, row := range g.order {
		copy(grouped[place*width:(place+1)*width], values[row*width:])
	}
	return grouped
}

// Scatter undoes Gather: it puts results back in the order of the file.
func Scatter[T any](g Groups, grouped []T) []T {
	if g.order == nil {
		return grouped
	}
	width := len(grouped) / len(g.order)
	values := make([]T, len(grouped))
	for place, row := range g.order {
		copy(values[row*width:(row+1)*width], grouped[place*width:])
	}
	return values
}
