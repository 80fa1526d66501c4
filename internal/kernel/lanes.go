package kernel

// These keep the books of the Lanes layout. Cells are in step order, and lane by lane within
// a step; the number of lanes is a multiple of Width.

// Ramp sets each cell to its lane's start plus the step, where from ≤ step < to, and else to idle.
func Ramp(cells, starts, from, to []int32, idle int32) {
	checkCells(cells, starts, 1)
	need(min(len(from), len(to)), len(starts))
	active.ramp(cells, starts, from, to, idle)
}

// Interleave sets each cell to one more than src at its lane's start plus the step.
// The number of steps is a multiple of Width.
func Interleave(cells, src, starts []int32) {
	checkRuns(cells, src, starts)
	active.interleave(cells, src, starts)
}

// Deinterleave copies each cell to dst at its lane's start plus the step.
// The number of steps is a multiple of Width.
func Deinterleave(cells, dst, starts []int32) {
	checkRuns(cells, dst, starts)
	active.deinterleave(cells, dst, starts)
}

// Trace follows the Pointers that Viterbi left: it fills all steps of cells but the last from
// that one. The caller vouches that the last holds states.
func Trace(cells, pointers []int32, lanes, states int) {
	if lanes <= 0 || lanes%Width != 0 || len(cells)%lanes != 0 || len(cells) < 2*lanes {
		panic("kernel: bad number of cells")
	}
	need(len(pointers), (len(cells)-lanes)*states)
	active.trace(cells, pointers, lanes, states)
}

// Prefetch asks for records [start+ahead, start+ahead+count) of each lane to be brought into the
// cache. They need not exist. The processor does not follow this many streams by itself.
func Prefetch(records []float64, stride int, starts []int32, ahead, count int) {
	if len(starts) > 0 && count*stride > 0 {
		active.prefetch(records, stride, starts, ahead, count)
	}
}

func checkCells(cells, starts []int32, stepsAtOnce int) {
	if len(cells) == 0 || len(starts)%Width != 0 || len(cells)%(len(starts)*stepsAtOnce) != 0 {
		panic("kernel: bad number of cells")
	}
}

func checkRuns(cells, runs, starts []int32) {
	checkCells(cells, starts, Width)
	last := len(runs) - len(cells)/len(starts)
	for _, start := range starts {
		need(int(start), 0)
		need(last, int(start))
	}
}

func rampGo(cells, starts, from, to []int32, idle int32) {
	for l, start := range starts {
		for cell, step := l, int32(0); cell < len(cells); cell, step = cell+len(starts), step+1 {
			if cells[cell] = idle; step >= from[l] && step < to[l] {
				cells[cell] = start + step
			}
		}
	}
}

func interleaveGo(cells, src, starts []int32) {
	for l, start := range starts {
		for step, x := range src[start:][:len(cells)/len(starts)] {
			cells[step*len(starts)+l] = x + 1
		}
	}
}

func deinterleaveGo(cells, dst, starts []int32) {
	for l, start := range starts {
		run := dst[start:][:len(cells)/len(starts)]
		for step := range run {
			run[step] = cells[step*len(starts)+l]
		}
	}
}

func traceGo(cells, pointers []int32, lanes, states int) {
	for first := len(cells) - lanes - Width; first >= 0; first -= Width {
		now, later, from := (*[Width]int32)(cells[first:]), (*[Width]int32)(cells[first+lanes:]), pointers[first*states:]
		for l := range Width {
			now[l] = from[int(later[l])*Width+l]
		}
	}
}

func prefetchGo([]float64, int, []int32, int, int) {}
