package audio

import (
	"math"
	"sync"
)

// Features describe the telephone band, which every microphone and file carries, so that a model
// suits sound of any rate.
const (
	FeatureRate = 8000 // the sampling rate that a Filterbank takes
	FrameRate   = 100  // frames per second; frame t stands for the time from t/100 to (t+1)/100
	Bands       = 24   // mel bands in a frame of a Filterbank
)

const (
	hop              = FeatureRate / FrameRate
	windowSize       = 200
	fftSize          = 256
	lowest, highest  = 180.0, 3400.0 // hertz
	preemphasis      = 0.97
	samplesBeforeHop = (windowSize - hop) / 2
)

// A Filterbank turns samples at FeatureRate into frames of the power in triangular mel bands.
// The zero value is ready.
type Filterbank struct {
	pending []float64 // emphasised samples, from the start of the next window
	last    float64
}

// Append takes in samples, and appends the frames that they complete to dst.
func (f *Filterbank) Append(dst []float64, samples []float32) []float64 {
	if f.pending == nil {
		f.pending = make([]float64, samplesBeforeHop, windowSize+min(len(samples), bufferSize)+windowSize)
	}
	a := analysers.Get().(*analyser)
	defer analysers.Put(a)
	for len(samples) > 0 {
		var added []float64
		f.pending, added = extend(f.pending, min(len(samples), bufferSize))
		last := f.last
		for i, x := range samples[:len(added)] {
			added[i], last = float64(x)-preemphasis*last, float64(x)
		}
		f.last, samples = last, samples[len(added):]
		frames := max(len(f.pending)-windowSize+hop, 0) / hop
		dst, added = extend(dst, frames*Bands)
		for t := range frames {
			a.analyse(added[t*Bands:][:Bands], f.pending[t*hop:][:windowSize])
		}
		f.pending = drop(f.pending, frames*hop)
	}
	return dst
}

// Flush appends the last frames, as if silence followed, and ends the stream.
// In all there is a frame for every whole 10 ms.
func (f *Filterbank) Flush(dst []float64) []float64 {
	var silence [samplesBeforeHop]float32
	return f.Append(dst, silence[:])
}

// analyser holds the tables and scratch for one goroutine.
type analyser struct {
	fft    fft
	window [windowSize]float64
	frame  [fftSize]float64
	power  [half]float64
	bands  [Bands]struct {
		first   int
		weights []float64
	}
}

var analysers = sync.Pool{New: func() any { return newAnalyser() }}

func newAnalyser() *analyser {
	a := new(analyser)
	a.fft.init()
	for i := range a.window { // Hamming's
		a.window[i] = 0.54 - 0.46*math.Cos(2*math.Pi*float64(i)/windowSize)
	}
	for b := range a.bands {
		left, centre, right, band := BandCentre(b-1), BandCentre(b), BandCentre(b+1), &a.bands[b]
		// Pre-emphasis keeps strong low bands from leaking upwards. This takes most of it back, so
		// that vowels set the level, and not hiss.
		gain := math.Pow(500/centre, 1.5)
		const step = float64(FeatureRate) / fftSize
		band.first = int(left/step) + 1
		for hz := float64(band.first) * step; hz < right; hz += step {
			band.weights = append(band.weights, min((hz-left)/(centre-left), (right-hz)/(right-centre))*gain)
		}
	}
	return a
}

// BandCentre is the frequency at which a band peaks, and its neighbours end.
func BandCentre(band int) float64 {
	return (700+lowest)*math.Pow((700+highest)/(700+lowest), float64(band+1)/(Bands+1)) - 700
}

func (a *analyser) analyse(dst, samples []float64) {
	for i, x := range samples[:windowSize] {
		a.frame[i] = x * a.window[i]
	}
	a.fft.power(&a.power, &a.frame)
	for b := range a.bands {
		band, sum := &a.bands[b], 0.0
		for k, p := range a.power[band.first:][:len(band.weights)] {
			sum += p * band.weights[k]
		}
		dst[b] = sum
	}
}
