package activity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// neighbourWindows is how far before and after a frame its neighbours lie. They tell a change of
// posture from an odd posture, and where a change began and ended.
var neighbourWindows = [...]int{1, 2, 4}

// fullWidth counts a frame's features, their distances from the habit, and two for each signal of each neighbour.
func (f *framing) fullWidth() int {
	return 2*f.width() + 2*len(neighbourWindows)*2*(len(f.Scales)+f.sensors())
}

// appendNeighbours appends how far each signal's level is from the frame's, and its variance, in the
// neighbours of a frame. The first and last frames stand in for those beyond them. Live, the later ones are missing.
func (f *framing) appendNeighbours(dst, features []float64, frame int, live bool) []float64 {
	width := f.width()
	own, last := features[frame*width:], len(features)/width-1
	for _, windows := range neighbourWindows {
		distance := windows * f.Window / f.Hop
		for _, neighbour := range [...]int{frame - distance, frame + distance} {
			other := features[min(max(neighbour, 0), last)*width:]
			for signal := range len(f.Scales) + f.sensors() {
				if at := signal * signalFeatures; live && neighbour > frame {
					dst = append(dst, math.NaN(), math.NaN())
				} else {
					dst = append(dst, other[at+levelFeature]-own[at+levelFeature], other[at+varianceFeature])
				}
			}
		}
	}
	return dst
}

// appendSurrounded appends each frame of a recording at its full width, from what lies on both sides of it.
func (f *framing) appendSurrounded(dst, features []float64) []float64 {
	width, full, past, future := f.width(), f.fullWidth(), f.newHabit(), f.newHabit()
	first, frames := len(dst), len(features)/width
	dst = slices.Grow(dst, frames*full)[:first+frames*full]
	for frame := range frames {
		past.add(features[frame*width:][:width])
		place := dst[first+frame*full:] // holds the past until the way back
		copy(place, past.sums)
		copy(place[width:], past.weights)
	}
	for frame := frames - 1; frame >= 0; frame-- {
		own, place := features[frame*width:][:width], dst[first+frame*full:]
		future.add(own)
		floats.AddTo(past.sums, future.sums, place[:width])
		floats.AddTo(past.weights, future.weights, place[width:2*width])
		f.appendNeighbours(past.appendContrasted(place[:0], own), features, frame, false)
	}
	return dst
}

// history is what live use keeps of a recording's frames.
type history struct {
	habit
	recent []float64 // back to the farthest neighbour
}

func (f *framing) newHistory() *history { return &history{habit: f.newHabit()} }

// appendLive takes in some frames, and appends each at its full width, from what came before it.
func (h *history) appendLive(dst, features []float64) []float64 {
	width := h.width()
	kept := neighbourWindows[len(neighbourWindows)-1] * h.Window / h.Hop * width
	for frame := range slices.Chunk(features, width) {
		h.add(frame)
		h.recent = append(slices.Delete(h.recent, 0, max(len(h.recent)-kept, 0)), frame...)
		dst = h.appendNeighbours(h.appendContrasted(dst, frame), h.recent, len(h.recent)/width-1, true)
	}
	return dst
}
