package activity

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
)

// How far copies differ from their originals, as standard deviations.
const (
	tiltSpread   = 0.15 // radians about each axis
	vigourSpread = 0.15 // the logarithm of a factor
	paceSpread   = 0.1  // likewise
)

// Examples gives what another [Scorer] can learn from: frames as from [Model.Features], and their
// states as from [Model.Align]. They are taken, half a window apart, from the recordings and from
// copies in which the sensors are tilted, and movements are of another size and pace.
// Of the options, it heeds Seed and Workers.
func (m *Model) Examples(recordings *hmm.Data, labels []int32, o Options) (*hmm.Data, []int32, error) {
	const enoughFrames, fewestCopies, mostCopies = 400_000, 2, 50
	aligned, err := m.Align(recordings, labels, o.Workers)
	if err != nil {
		return nil, nil, err
	}
	sparse, count, firsts := m.framing, recordings.Sequences(), []int{0}
	sparse.Hop = max(sparse.Window/2, 1)
	for i, rows := range recordings.Lengths() {
		firsts = append(firsts, firsts[i]+m.framing.frames(rows))
	}
	jobs := count * min(max(enoughFrames/sparse.frames(recordings.Rows()), fewestCopies), mostCopies)
	features, states, lengths := make([][]float64, jobs), make([][]int32, jobs), make([]int, jobs)
	parallel.For(jobs, parallel.Workers(o.Workers), func(_, job int) {
		values, origins := sparse.distort(sequence(recordings, job%count), job >= count, rand.New(rand.NewPCG(o.Seed, uint64(job))))
		features[job], lengths[job] = sparse.features(values, 1), sparse.frames(len(origins))
		for frame := range lengths[job] {
			row := origins[min(frame*sparse.Hop+sparse.Hop/2, len(origins)-1)]
			states[job] = append(states[job], aligned[firsts[job%count]+row/m.Hop()])
		}
	})
	frames, err := hmm.Numbers(slices.Concat(features...), sparse.width(), lengths...)
	return frames, slices.Concat(states...), err
}

// manner is the tilt about three axes, the vigour and the pace, in standard deviations.
type manner [5]float64

// distort returns a copy of a recording, and the row that each of its rows comes from. The manner
// drifts from one draw to the next.
func (f *framing) distort(values []float64, changed bool, rng *rand.Rand) (copied []float64, origins []int) {
	const windowsPerDraw = 32
	width, period := len(f.Scales), windowsPerDraw*f.Window
	rows, level := len(values)/width, slices.Clone(values[:width])
	var draws []manner
	for range rows/period + 2 {
		var draw manner
		for i := 0; changed && i < len(draw); i++ {
			draw[i] = rng.NormFloat64()
		}
		draws = append(draws, draw)
	}
	var now manner
	for time := 0.0; time < float64(rows); time += math.Exp(paceSpread * now[4]) {
		row := int(time)
		sin, cos := math.Sincos(math.Pi / 2 * float64(row%period) / float64(period))
		for i := range now {
			now[i] = cos*draws[row/period][i] + sin*draws[row/period+1][i]
		}
		gain := math.Exp(vigourSpread * now[3])
		for c, x := range values[row*width:][:width] {
			if math.IsNaN(level[c]) {
				level[c] = x
			}
			level[c] += (x - level[c]) * min(4/float64(f.Window), 1)
			copied = append(copied, level[c]+gain*(x-level[c]))
		}
		origins = append(origins, row)
		tilt(copied[len(copied)-f.sensors()*axes:], r3.Scale(tiltSpread, r3.Vec{X: now[0], Y: now[1], Z: now[2]}))
	}
	return copied, origins
}

// tilt turns each sensor's three values about an axis, by its length.
func tilt(sensors []float64, axis r3.Vec) {
	for v := range slices.Chunk(sensors, axes) {
		turned := r3.Rotate(r3.Vec{X: v[0], Y: v[1], Z: v[2]}, r3.Norm(axis), axis)
		v[0], v[1], v[2] = turned.X, turned.Y, turned.Z
	}
}
