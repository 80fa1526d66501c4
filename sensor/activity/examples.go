package activity

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
)

// How far copies differ from their originals, as standard deviations.
const (
	tiltSpread   = 0.2  // radians about each axis
	tiltTail     = 0.9  // the logarithm of a factor on a whole copy's tilt, since a few people wear a sensor quite another way
	vigourSpread = 0.2  // the logarithm of a factor
	paceSpread   = 0.13 // likewise
	driftShare   = 0.3  // of each spread, for the changes within a copy
)

// Examples gives what another [Scorer] can learn from: frames as from [Model.Features], and their
// states as from [Model.Align]. They are the labelled frames, half a window apart, of the recordings
// and of copies in which the sensors are tilted, and movements are of another size and pace. They come
// as one sequence, whose order means nothing. Of the options, it heeds Seed and Workers.
func (m *Model) Examples(recordings *hmm.Data, labels []int32, o Options) (*hmm.Data, []int32, error) {
	const enoughFrames, enoughValues, fewestCopies, mostCopies = 400_000, 100_000_000, 2, 50
	aligned, err := m.Align(recordings, labels, o.Workers)
	if err != nil {
		return nil, nil, err
	}
	sparse, count, firsts := m.framing, recordings.Sequences(), []int{0}
	sparse.Hop = max(sparse.Window/2, 1)
	for i, rows := range recordings.Lengths() {
		firsts = append(firsts, firsts[i]+m.framing.frames(rows))
	}
	width := sparse.fullWidth()
	jobs := count * min(max(min(enoughFrames, enoughValues/width)/sparse.frames(recordings.Rows()), fewestCopies), mostCopies)
	takes, workers := make([]take, jobs), parallel.Workers(o.Workers)
	random := func(stream int) *rand.Rand { return rand.New(rand.NewPCG(o.Seed, uint64(stream))) }
	parallel.For(jobs, workers, func(_, job int) {
		values, origins := sparse.distort(sequence(recordings, job%count), job >= count, random(job))
		takes[job].features = sparse.features(values, 1)
		for frame := range sparse.frames(len(origins)) {
			row := origins[min(frame*sparse.Hop+sparse.Hop/2, len(origins)-1)]
			takes[job].states = append(takes[job].states, aligned[firsts[job%count]+row/m.Hop()])
		}
	})
	takes = m.mingle(takes, random(jobs))
	features, states := make([][]float64, len(takes)), make([][]int32, len(takes))
	parallel.For(len(takes), workers, func(_, i int) {
		takes[i] = m.surround(&sparse, takes[i], random(jobs+1+i))
		features[i], states[i] = takes[i].features, takes[i].states
	})
	frames, err := hmm.Numbers(slices.Concat(features...), width)
	return frames, slices.Concat(states...), err
}

// manner is the tilt about three axes, the vigour and the pace, in standard deviations.
type manner [5]float64

func drawManner(spread float64, rng *rand.Rand) (m manner) {
	for i := range m {
		m[i] = spread * rng.NormFloat64()
	}
	return m
}

// distort returns a copy of a recording, and the row that each of its rows comes from. The manner is
// one wearer's, and drifts a little from one draw to the next.
func (f *framing) distort(values []float64, changed bool, rng *rand.Rand) (copied []float64, origins []int) {
	const windowsPerDraw = 32
	width, period := len(f.Scales), windowsPerDraw*f.Window
	rows, level := len(values)/width, slices.Clone(values[:width])
	draws := make([]manner, rows/period+2)
	var wearer, now manner
	if changed {
		for i := range draws {
			draws[i] = drawManner(driftShare, rng)
		}
		wearer = drawManner(1, rng)
		floats.Scale(math.Exp(tiltTail*rng.NormFloat64()), wearer[:axes])
	}
	for time := 0.0; time < float64(rows); time += math.Exp(paceSpread * now[4]) {
		row := int(time)
		sin, cos := math.Sincos(math.Pi / 2 * float64(row%period) / float64(period))
		for i := range now {
			now[i] = wearer[i] + cos*draws[row/period][i] + sin*draws[row/period+1][i]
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
