package audio

import (
	"cmp"
	"math"
	"sync"
	"sync/atomic"

	"github.com/gohmm/hmm/internal/kernel"
)

// The filter is a sinc under a Kaiser window. It is flat up to 90% of the lower rate's Nyquist
// frequency, and at least 90 dB down from that frequency on.
const (
	filterCutoff = 0.95
	filterReach  = 60 // to each side, in samples of the lower rate
	kaiserBeta   = 9.2
	// group is how many outputs are computed from one window of input: the side of the kernel's tile.
	group = 4
)

// A Resampler changes the rate of a stream, with no shift in time. It holds back 60 samples of the
// lower rate.
type Resampler struct {
	filter   *polyphase // nil if the rates are equal
	input    []float64  // from the window of group next
	next     int        // within the filter's period
	owed     int64      // outputs not yet given for the input so far, times filter.down
	products []float64
	dotter   kernel.Dotter
}

// NewResampler returns a Resampler between two rates.
func NewResampler(from, to int) (*Resampler, error) {
	if err := cmp.Or(checkRate(from), checkRate(to)); err != nil {
		return nil, err
	}
	if from == to {
		return new(Resampler), nil
	}
	f := filterFor(from, to)
	return &Resampler{filter: f, input: make([]float64, f.reach)}, nil
}

// Append takes in samples, and appends the output that they complete to dst.
func (r *Resampler) Append(dst, samples []float32) []float32 {
	if r.filter == nil {
		return append(dst, samples...)
	}
	r.owed += int64(len(samples)) * int64(r.filter.up)
	for len(samples) > 0 {
		var added []float64
		r.input, added = extend(r.input, min(len(samples), bufferSize))
		for i := range added {
			added[i] = float64(samples[i])
		}
		dst, samples = r.produce(dst), samples[len(added):]
	}
	return dst
}

// Flush appends the rest of the output, and ends the stream.
func (r *Resampler) Flush(dst []float32) []float32 {
	if r.filter == nil {
		return dst
	}
	down := int64(r.filter.down)
	length := len(dst) + int((r.owed+down/2)/down)
	r.input = append(r.input, make([]float64, 2*r.filter.taps)...)
	return r.produce(dst)[:length]
}

// produce computes every group whose window has arrived. Groups a period apart share their
// weights, so together they are a matrix product.
func (r *Resampler) produce(dst []float32) []float32 {
	f := r.filter
	origin, count, period := f.start(r.next), 0, len(f.weights)
	for f.start(r.next+count)-origin+f.taps <= len(r.input) {
		count++
	}
	dst, out := extend(dst, count*group)
	for g := range min(count, period) {
		windows := (count - g + period - 1) / period
		r.products, _ = extend(r.products[:0], group*windows)
		clear(r.products)
		r.dotter.Add(r.products,
			kernel.Strided{Values: f.weights[(r.next+g)%period](), Rows: group, RowStride: f.taps, VectorStride: kernel.Width},
			kernel.Strided{Values: r.input[f.start(r.next+g)-origin:], Rows: windows, RowStride: f.down, VectorStride: kernel.Width},
			f.taps/kernel.Width, false)
		for i := range group {
			for w, y := range r.products[i*windows:][:windows] {
				out[w*f.up+g*group+i] = float32(y)
			}
		}
	}
	r.input = drop(r.input, f.start(r.next+count)-origin)
	r.next, r.owed = (r.next+count)%period, r.owed-int64(len(out))*int64(f.down)
	return dst
}

// polyphase is a filter that makes up outputs, a whole number of groups, from every down inputs.
type polyphase struct {
	from, to    int
	up, down    int
	reach, taps int                // in input samples: to each side of an output, and in a group's window
	weights     []func() []float64 // for each group; made when first needed, as an odd rate has thousands
}

// lastFilter saves designing the same filter for each file of a collection.
var lastFilter atomic.Pointer[polyphase]

func filterFor(from, to int) *polyphase {
	if f := lastFilter.Load(); f != nil && f.from == from && f.to == to {
		return f
	}
	divisor := gcd(from, to)
	times := group / gcd(to/divisor, group)
	f := &polyphase{from: from, to: to, up: to / divisor * times, down: from / divisor * times}
	f.reach = (filterReach*from-1)/min(from, to) + 1
	f.taps = kernel.Pad(2*f.reach + (group-1)*from/to + 2)
	for g := range f.up / group {
		f.weights = append(f.weights, sync.OnceValue(func() []float64 { return f.design(g) }))
	}
	lastFilter.Store(f)
	return f
}

// start is where a group's window begins, in input that has reach zeros before it.
func (f *polyphase) start(g int) int { return int(int64(g) * group * int64(f.down) / int64(f.up)) }

func (f *polyphase) design(g int) []float64 {
	weights := make([]float64, group*f.taps)
	scale := float64(min(f.from, f.to)) / float64(f.from)
	gain := scale * filterCutoff / bessel(kaiserBeta)
	for i := range group {
		centre := float64(g*group+i)*float64(f.down)/float64(f.up) + float64(f.reach-f.start(g))
		for k := range f.taps {
			if x := (float64(k) - centre) * scale; math.Abs(x) < filterReach {
				weights[i*f.taps+k] = gain * sinc(filterCutoff*x) * bessel(kaiserBeta*math.Sqrt(1-x*x/(filterReach*filterReach)))
			}
		}
	}
	return weights
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// bessel is the modified Bessel function I₀.
func bessel(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > 1e-10*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
