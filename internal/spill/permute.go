package spill

import "iter"

// Permute returns a copy of values, of so many rows, with each row at its place. No two have the same.
//
// Rows that went straight there would each touch another page, which on disk takes a thousand times as long.
// So they first go in batches to the right stretch of the result, and are then put in order within it.
func Permute[T any](values []T, rows int, places iter.Seq[int]) []T {
	const leastRows, mostStretches, batchValues = 1 << 16, 256, 4096
	type batch struct {
		values  []T
		offsets []int32 // of its rows' places, in the stretch
		sent    int     // rows before it
	}
	width, length := len(values)/rows, min(max(rows/mostStretches+1, leastRows), rows)
	moved, offsets := Make[T](len(values)), Make[int32](rows)
	defer Free(offsets)
	batches := make([]batch, (rows+length-1)/length)
	send := func(stretch int) {
		Jump()
		b := &batches[stretch]
		first := stretch*length + b.sent
		copy(moved[first*width:], b.values)
		b.sent += copy(offsets[first:], b.offsets)
		b.values, b.offsets = b.values[:0], b.offsets[:0]
	}
	for place := range places {
		b := &batches[place/length]
		b.values, b.offsets = append(b.values, values[:width]...), append(b.offsets, int32(place%length))
		if values = values[width:]; len(b.values) >= batchValues {
			send(place / length)
		}
	}

	ordered := make([]T, length*width)
	for stretch := range batches {
		send(stretch)
		first, count := stretch*length, batches[stretch].sent
		arrived := moved[first*width:][:count*width]
		for i, offset := range offsets[first:][:count] {
			copy(ordered[int(offset)*width:][:width], arrived[i*width:])
		}
		copy(arrived, ordered)
	}
	return moved
}
