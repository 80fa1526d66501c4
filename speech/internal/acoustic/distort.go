package acoustic

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gohmm/hmm/audio"
)

const bands = audio.Bands

// frame is the power in each band.
type frame = [bands]float64

// How far copies differ from their originals.
const (
	colourSpread      = 3      // decibels
	leastSNR, mostSNR = 15, 55 // decibels, against the loudest frame
	mostPause         = 6      // frames added at an end
)

// CopiesFor says how many distorted copies to make of each recording, if there are so many frames in all.
func CopiesFor(frames int) int {
	const enough, most = 60_000, 20
	return min(1+enough/max(frames, 1), most)
}

// A distorter makes a recording sound as if another person had said it, through another microphone,
// in another room. It works on the power in each band, which costs far less than working on samples.
type distorter struct {
	rng      *rand.Rand
	copies   int // of each recording
	power    []float64
	cepstrum audio.Cepstrum
}

// plan picks the timing of a copy of so many frames: for each of its frames, the one that it is
// taken from, or -1 in a pause.
func plan(rng *rand.Rand, frames int) (origins []int32) {
	pause := func() {
		if rng.IntN(2) == 0 {
			origins = append(origins, slices.Repeat([]int32{-1}, 1+rng.IntN(mostPause))...)
		}
	}
	pause()
	for t := range int32(frames) {
		origins = append(origins, t)
	}
	pause()
	return origins
}

// distort appends the features of a copy of a recording to dst.
func (d *distorter) distort(dst, power []float64, origins []int32) []float64 {
	sources, shares := d.warp()
	gains, peak := d.colour(colourSpread), 0.0
	d.power = append(d.power[:0], make([]float64, len(origins)*bands)...)
	for t, origin := range origins {
		if origin < 0 {
			continue
		}
		in, out, total := (*frame)(power[int(origin)*bands:]), (*frame)(d.power[t*bands:]), 0.0
		for b, source := range sources {
			out[b] = gains[b] * (in[source] + shares[b]*(in[source+1]-in[source]))
			total += out[b]
		}
		peak = max(peak, total)
	}
	if d.rng.IntN(4) > 0 {
		d.addNoise(peak * math.Pow(10, -(leastSNR+(mostSNR-leastSNR)*d.rng.Float64())/10))
	}
	return d.cepstrum.Flush(d.cepstrum.Append(dst, d.power))
}

// warp stretches the frequencies, as a longer or shorter throat would. Each band becomes a mix of
// two: the source, and a share of the next.
func (d *distorter) warp() (sources [bands]int, shares frame) {
	// Many copies mean few recordings, whose voices need to be spread further.
	mostWarp := min(0.08+0.01*float64(d.copies), 0.18)
	centres, factor := bandCentres(), math.Exp(mostWarp*(2*d.rng.Float64()-1))
	for b, centre := range centres {
		above, _ := slices.BinarySearch(centres[:], centre*factor)
		i := min(max(above-1, 0), bands-2)
		sources[b], shares[b] = i, min(max((centre*factor-centres[i])/(centres[i+1]-centres[i]), 0), 1)
	}
	return sources, shares
}

var bandCentres = sync.OnceValue(func() (centres frame) {
	for b := range centres {
		centres[b] = audio.BandCentre(b)
	}
	return centres
})

// colour draws a smooth frequency response, whose tilt varies by so many decibels.
func (d *distorter) colour(decibels float64) (gains frame) {
	for k := 1.0; k <= 6; k++ {
		size := decibels * d.rng.NormFloat64() / math.Sqrt(k)
		for b := range gains {
			gains[b] += size * math.Cos(math.Pi*k*(float64(b)+0.5)/bands)
		}
	}
	for b := range gains {
		gains[b] = math.Exp(gains[b] * math.Ln10 / 10)
	}
	return gains
}

// addNoise adds noise of some colour, with so much power in a frame.
func (d *distorter) addNoise(level float64) {
	gains, slope, total := d.colour(3), -1.5-2.5*d.rng.Float64(), 0.0
	noise, mean := whiteNoise()
	for b, centre := range bandCentres() {
		gains[b] *= math.Pow(centre, slope)
		total += gains[b] * mean[b]
	}
	for b := range gains {
		gains[b] *= level / total
	}
	frames := len(noise) / bands
	first := d.rng.IntN(frames)
	for t := range len(d.power) / bands {
		in, out := (*frame)(noise[(first+t)%frames*bands:]), (*frame)(d.power[t*bands:])
		for b := range out {
			out[b] += gains[b] * in[b]
		}
	}
}

var whiteNoise = sync.OnceValues(func() (power []float64, mean frame) {
	const seconds = 20
	rng, samples := rand.New(rand.NewPCG(1, 1)), make([]float32, seconds*audio.FeatureRate)
	for i := range samples {
		samples[i] = float32(rng.NormFloat64())
	}
	power = new(audio.Filterbank).Append(nil, samples)
	for i, p := range power {
		mean[i%bands] += p * bands / float64(len(power))
	}
	return power, mean
})

// background appends the features of so many frames of noise alone.
func (d *distorter) background(dst []float64, frames int) []float64 {
	d.power = append(d.power[:0], make([]float64, frames*bands)...)
	d.addNoise(math.Pow(10, -12*d.rng.Float64()))
	return d.cepstrum.Flush(d.cepstrum.Append(dst, d.power))
}

// Distorted returns the features of a recording as it might have been made elsewhere.
func Distorted(power []float64, rng *rand.Rand) []float64 {
	d := distorter{rng: rng, copies: 2}
	return d.distort(nil, power, plan(rng, len(power)/bands))
}
