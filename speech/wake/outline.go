package wake

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/gohmm/hmm/audio"
)

// parts is how many a sound is cut into, to compare it with another of any length.
const parts = 6

// A timing gives the frames in each part of a sound.
type timing [parts]uint16

func evenTiming(frames int) (t timing) {
	for part := range t {
		t[part] = uint16((part+1)*frames/parts - part*frames/parts)
	}
	return t
}

// outline gives the mean features in each part. One that was skipped borrows a frame.
func (t timing) outline(features []float64) (means [parts][audio.Dimensions]float64) {
	first := 0
	for part, length := range t {
		from, frames := min(first, len(features)/audio.Dimensions-1), max(int(length), 1)
		for frame := range slices.Chunk(features[from*audio.Dimensions:][:frames*audio.Dimensions], audio.Dimensions) {
			for d, x := range frame {
				means[part][d] += x / float64(frames)
			}
		}
		first += int(length)
	}
	return means
}

// A shape is an outline of the cepstra and their first deltas, without the energy, scaled to length 1.
type shape [parts * (2*audio.Dimensions/3 - 1)]float32

func (s *shape) measure(features []float64, t timing) {
	const width = len(s) / parts
	for part, means := range t.outline(features) {
		for d, mean := range means[1:][:width] {
			s[part*width+d] = float32(mean)
		}
	}
	blas32.Scal(1/(1e-9+blas32.Nrm2(s.vector())), s.vector())
}

func (s *shape) vector() blas32.Vector { return blas32.Vector{N: len(s), Inc: 1, Data: s[:]} }

// likeness is the cosine between two shapes.
func (s *shape) likeness(other *shape) float64 {
	return float64(blas32.Dot(s.vector(), other.vector()))
}
