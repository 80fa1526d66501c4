package activity

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/discriminant"
	"github.com/gohmm/hmm/internal/kernel"
)

// projection maps features to the few directions that best tell states apart (Fisher's linear
// discriminants). Along each, the frames of a state have a variance of about 1.
type projection struct {
	Centre     []float64   `json:"centre"`
	Directions [][]float64 `json:"directions"`
}

const (
	mostDirections = 16
	blockFrames    = 256 // go through the kernels at once
)

// learnProjection looks at the frames that have a state. Rare states count as much as common ones.
func learnProjection(frames *hmm.Data, states []int32, count int) (projection, error) {
	width := frames.Columns()
	means, sizes := stateMeans(frames, states, count)
	var used [][]float64
	for state, size := range sizes {
		if size > 0 {
			used = append(used, means[state])
		}
	}
	count = len(used)
	p := projection{Centre: make([]float64, width)}
	for _, mean := range used {
		floats.AddScaled(p.Centre, 1/float64(count), mean)
	}
	between := mat.NewDense(count, width, slices.Concat(used...))
	for state := range count {
		floats.Sub(between.RawRowView(state), p.Centre)
	}

	within, total := scatter(frames, states, means), floats.Sum(sizes)
	// Overlapping windows repeat each other, so few frames need the covariance pulled to its diagonal.
	shrink := 1.01 + hopsPerWindow*float64(width)/total
	for i := range width {
		gap := mat.Norm(between.ColView(i), 2)
		within.SetSym(i, i, shrink*within.At(i, i)+1e-4*gap*gap/float64(count)+quiet)
	}
	directions, _, ok := discriminant.Directions(between, within)
	if !ok {
		return p, errTooWide
	}
	p.Directions = directions[:min(mostDirections, max(count-1, 1), width)]
	return p, nil
}

var errTooWide = errors.New("the values span too many orders of magnitude; look for a code that stands for a missing value")

func stateMeans(frames *hmm.Data, states []int32, count int) (means [][]float64, sizes []float64) {
	width := frames.Columns()
	means, seen := zeros(count, width), zeros(count, width)
	sizes = make([]float64, count)
	for frame, state := range states {
		if state == hmm.Missing {
			continue
		}
		sizes[state]++
		for i, x := range frames.Values()[frame*width:][:width] {
			if !math.IsNaN(x) {
				means[state][i] += x
				seen[state][i]++
			}
		}
	}
	for state, mean := range means {
		for i := range mean {
			mean[i] /= max(seen[state][i], 1)
		}
	}
	return means, sizes
}

// scatter is the covariance of frames around the means of their states.
func scatter(frames *hmm.Data, states []int32, means [][]float64) *mat.SymDense {
	width, used := frames.Columns(), 0
	sums := make([]float64, width*width)
	var block kernel.Matrix
	var dotter kernel.Dotter
	block.Resize(width, blockFrames)
	flush := func() {
		dotter.Add(sums, block.Strided(), block.Strided(), blockFrames/kernel.Width, false)
		clear(block.Values)
	}
	for frame, state := range states {
		if state == hmm.Missing {
			continue
		}
		centreInto(block, used%blockFrames, frames.Values()[frame*width:][:width], means[state])
		if used++; used%blockFrames == 0 {
			flush()
		}
	}
	flush()
	floats.Scale(1/float64(used), sums)
	return mat.NewSymDense(width, sums)
}

// centreInto sets a column of a block to a frame's distance from a centre, which is 0 for a
// missing feature. It reports whether any was there.
func centreInto(block kernel.Matrix, column int, features, centre []float64) (present bool) {
	for i, x := range features {
		distance := 0.0
		if !math.IsNaN(x) {
			distance, present = x-centre[i], true
		}
		block.Values[i*block.Stride+column] = distance
	}
	return present
}

// projector applies a projection for one goroutine.
type projector struct {
	projection
	params  []float64 // for kernel.Affine
	in, out kernel.Matrix
}

func (p projection) newProjector() *projector {
	r := &projector{projection: p}
	for _, direction := range p.Directions {
		r.params = append(append(r.params, 0), direction...)
	}
	return r
}

// project returns a column for each frame, valid until the next call. That of a frame with no
// features is NaN. Frames begin stride values apart.
func (r *projector) project(features []float64, stride int) kernel.Matrix {
	width := len(r.Centre)
	frames := len(features) / stride
	r.in.Resize(width, kernel.Pad(frames))
	r.out.Resize(len(r.Directions), r.in.Cols)
	for frame := range frames {
		if !centreInto(r.in, frame, features[frame*stride:][:width], r.Centre) {
			r.in.Values[frame] = math.NaN()
		}
	}
	kernel.Affine(r.out, r.in, r.params)
	return r.out
}

// appendColumns appends the first columns of a block, one after the other.
func appendColumns(dst []float64, block kernel.Matrix, columns int) []float64 {
	for j := range columns {
		for i := range block.Rows {
			dst = append(dst, block.Values[i*block.Stride+j])
		}
	}
	return dst
}

func zeros(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}
