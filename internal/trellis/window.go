package trellis

import "github.com/gohmm/hmm/internal/kernel"

// Window is a block of steps of a tile. Its cells are in step order, and lane by lane within
// a step. Lanes that are idle show some other valid row, and get no weight.
type Window struct {
	lanes       []lane
	width       int // cells per step
	first, size int // steps
	ahead       int // from this window to the next, in steps
	rows        int // in the whole data

	index []int32
	// Per lane: the row of the first step, and a range of the steps.
	starts, from, to [maxLanes]int32
}

// move puts the window on some steps.
func (w *Window) move(first, size, ahead int) {
	w.first, w.size, w.ahead = first, size, ahead
	for l := range w.lanes {
		w.starts[l] = int32(min(w.lanes[l].row+first, w.rows))
	}
	clear(w.starts[len(w.lanes):w.width])
}

// Cells is the number of cells, padded to whole vectors.
func (w *Window) Cells() int { return kernel.Pad(w.size * w.width) }

// Origin is the first row of the sequence that a cell belongs to.
func (w *Window) Origin(cell int) int {
	if l := cell % w.width; l < len(w.lanes) {
		return w.lanes[l].origin
	}
	return 0
}

// Prefetch asks for the next window's part of a table that has a record per row.
func (w *Window) Prefetch(records []float64, stride int) {
	if w.width > 1 && w.ahead != 0 {
		kernel.Prefetch(records, stride, w.starts[:len(w.lanes)], w.ahead, w.size)
	}
}

// Rows gives the row of each cell.
func (w *Window) Rows() []int32 {
	for l, start := range w.starts[:w.width] {
		w.from[l], w.to[l] = 0, int32(w.rows)-start
	}
	return w.ramp(0)
}

// ownedRows gives the row of each cell that its lane is responsible for, and -1 elsewhere.
func (w *Window) ownedRows() []int32 {
	w.own()
	return w.ramp(-1)
}

// own sets from and to to the steps that each lane is responsible for, and tells whether
// that is all of them.
func (w *Window) own() (all bool) {
	owned := 0
	for l := range w.lanes {
		from, to := min(max(w.lanes[l].from-w.first, 0), w.size), min(max(w.lanes[l].to-w.first, 0), w.size)
		w.from[l], w.to[l], owned = int32(from), int32(to), owned+to-from
	}
	clear(w.to[len(w.lanes):w.width])
	return owned == w.size*w.width
}

func (w *Window) ramp(idle int32) []int32 {
	w.index = resize(w.index, w.Cells())
	if w.width > 1 {
		kernel.Ramp(w.index, w.starts[:w.width], w.from[:], w.to[:], idle)
		return w.index
	}
	for step := range w.size { // a lone lane is never idle
		w.index[step] = w.starts[0] + int32(step)
	}
	fill(w.index[w.size:], idle)
	return w.index
}

// records gives each cell's key plus one.
func (w *Window) records(keys []int32) []int32 {
	steps, latest := kernel.Pad(w.size), int32(0)
	for _, start := range w.starts[:w.width] {
		latest = max(latest, start)
	}
	if int(latest)+steps <= len(keys) {
		w.index = resize(w.index, steps*w.width)
		kernel.Interleave(w.index, keys, w.starts[:w.width])
		return w.index[:w.Cells()]
	}
	index := w.Rows()
	for cell, row := range index {
		index[cell] = keys[row] + 1
	}
	return index
}

// writeStates copies the cells that the lanes are responsible for to their rows.
func (w *Window) writeStates(path, cells []int32) {
	if w.own() && w.width > 1 && w.size%kernel.Width == 0 {
		kernel.Deinterleave(cells[:w.Cells()], path, w.starts[:w.width])
		return
	}
	if w.width == 1 {
		copy(path[w.starts[0]+w.from[0]:], cells[w.from[0]:w.to[0]])
		return
	}
	for l := range w.lanes {
		if from, to := w.from[l], w.to[l]; from < to {
			out, states, width := path[w.starts[l]+from:][:to-from], cells[int(from)*w.width+l:], w.width
			for i := range out {
				out[i] = states[i*width]
			}
		}
	}
}
