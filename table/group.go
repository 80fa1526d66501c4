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
	g := Groups{order: make([]int, r.Len)}
	index := map[int32]int{}
	for start, end := range r.Runs() {
		i, seen := index[r.Sequence[start]]
		if !seen {
			i, index[r.Sequence[start]] = len(g.Lengths), len(g.Lengths)
			g.Sequences, g.Lengths = append(g.Sequences, r.Sequence[start]), append(g.Lengths, 0)
		}
		g.Lengths[i] += end - start
	}
	next := make([]int, len(g.Lengths))
	for i := 1; i < len(next); i++ {
		next[i] = next[i-1] + g.Lengths[i-1]
	}
	for start, end := range r.Runs() {
		place := &next[index[r.Sequence[start]]]
		for row := start; row < end; row++ {
			g.order[*place] = row
			*place++
		}
	}
	return g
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
