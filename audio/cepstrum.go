package audio

import (
	"math"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
)

// Dimensions is the length of a feature vector: the cepstra, their deltas, and the deltas of those.
const Dimensions = 3 * cepstra

const (
	cepstra    = 13
	deltaReach = 2
	// quietest is the lowest level: about that of the rounding noise of 16 bits.
	quietest = 1e-6
	// lookahead is how many frames early the level rises, and release how much of it is left a frame later.
	lookahead, release = 8, 0.955
	// floor is added to each band, as a share of the level: 54 dB below it.
	floor = 4e-6
)

// A Cepstrum turns the frames of a Filterbank into feature vectors. The zero value is ready.
//
// It divides each frame by the level, which is the power of the loudest frame nearby, so that the
// gain of a recording does not matter. A floor under each band then hides the difference between
// one kind of quiet and another.
type Cepstrum struct {
	power, totals []float64 // of the frames that wait for their lookahead
	level         float64
	vectors       []float64 // the last few that were given, and those that wait for deltas
	// How many of vectors have been given, and how many have their first deltas.
	given, sloped int
	logs, cosines kernel.Matrix
}

// Append takes in frames of Bands values, and appends the vectors that they complete to dst.
func (c *Cepstrum) Append(dst, power []float64) []float64 {
	const most = 128 * Bands
	for len(power) > 0 {
		piece := power[:min(len(power), most)]
		for t := 0; t < len(piece); t += Bands {
			total := 0.0
			for _, p := range piece[t:][:Bands] {
				total += p
			}
			c.totals = append(c.totals, total)
		}
		c.power, power = append(c.power, piece...), power[len(piece):]
		c.transform(len(c.totals) - lookahead)
		dst = c.differentiate(dst, deltaReach)
	}
	return dst
}

// Flush appends the last vectors, and makes c ready for another stream.
func (c *Cepstrum) Flush(dst []float64) []float64 {
	c.transform(len(c.totals))
	dst = c.differentiate(dst, 0)
	c.level, c.vectors, c.given, c.sloped = 0, c.vectors[:0], 0, 0
	return dst
}

// transform makes the cepstra of so many waiting frames.
func (c *Cepstrum) transform(frames int) {
	if frames <= 0 {
		return
	}
	c.logs.Resize(Bands, kernel.Pad(frames))
	c.cosines.Resize(cepstra, c.logs.Cols)
	for t := range frames {
		c.level = max(c.level*release, quietest)
		for _, total := range c.totals[t:min(t+lookahead+1, len(c.totals))] {
			if total > c.level {
				c.level = total
			}
		}
		gain := 1 / c.level
		for b, p := range c.power[t*Bands:][:Bands] {
			c.logs.Values[b*c.logs.Stride+t] = p*gain + floor
		}
	}
	for b := range Bands {
		row := c.logs.Row(b)
		clear(row[frames:])
		kernel.Log(row)
	}
	kernel.Affine(c.cosines, c.logs, cosineTransform())
	var added []float64
	c.vectors, added = extend(c.vectors, frames*Dimensions)
	for k := range cepstra {
		for t, x := range c.cosines.Row(k)[:frames] {
			added[t*Dimensions+k] = x
		}
	}
	c.power, c.totals = drop(c.power, frames*Bands), drop(c.totals, frames)
}

// cosineTransform is the orthonormal DCT-II, laid out for kernel.Affine.
var cosineTransform = sync.OnceValue(func() (params []float64) {
	for k := range cepstra {
		params = append(params, 0)
		for b := range Bands {
			params = append(params, math.Sqrt(float64(min(k+1, 2))/Bands)*math.Cos(math.Pi*float64(k)*(float64(b)+0.5)/Bands))
		}
	}
	return params
})

// differentiate fills in deltas, except where so many frames after them are still to come.
func (c *Cepstrum) differentiate(dst []float64, wait int) []float64 {
	frames, first := len(c.vectors)/Dimensions, c.given
	for ; c.sloped < frames-wait; c.sloped++ {
		c.slope(c.sloped, 0, frames-1)
	}
	for ; c.given < c.sloped-wait; c.given++ {
		c.slope(c.given, cepstra, frames-1)
	}
	dst, added := extend(dst, (c.given-first)*Dimensions)
	for t := range c.given - first {
		in, out := c.vectors[(first+t)*Dimensions:], added[t*Dimensions:]
		out[0] = in[0]
		squash(out[1:cepstra], in[1:], 8)
		squash(out[cepstra:2*cepstra], in[cepstra:], 5)
		squash(out[2*cepstra:3*cepstra], in[2*cepstra:], 2.5)
	}
	old := max(c.given-deltaReach, 0)
	c.vectors, c.given, c.sloped = drop(c.vectors, old*Dimensions), c.given-old, c.sloped-old
	return dst
}

// squash lifts the later coefficients, which are smaller, and then shrinks the vector to a length below 1:
// one much longer than knee keeps just its direction. Voices, rooms and noise change the length most.
func squash(dst, x []float64, knee float64) {
	const lift = 0.7
	sum := knee * knee
	for k := range dst {
		dst[k] = x[k] * (1 + lift*float64(k))
		sum += dst[k] * dst[k]
	}
	scale := 1 / math.Sqrt(sum)
	for k := range dst {
		dst[k] *= scale
	}
}

// slope fits a line through five frames of one part of the vectors, and stores it in the next part.
// The first and last frames stand in for those beyond them.
func (c *Cepstrum) slope(t, part, last int) {
	at := func(t int) *[cepstra]float64 {
		return (*[cepstra]float64)(c.vectors[min(max(t, 0), last)*Dimensions+part:])
	}
	early, before, after, late := at(t-2), at(t-1), at(t+1), at(t+2)
	out := (*[cepstra]float64)(c.vectors[t*Dimensions+part+cepstra:])
	for k := range out {
		out[k] = 0.1*(after[k]-before[k]) + 0.2*(late[k]-early[k])
	}
}
