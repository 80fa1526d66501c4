package audio_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/audio"
)

func resample(t *testing.T, samples []float32, from, to int) []float32 {
	t.Helper()
	r, err := audio.NewResampler(from, to)
	check(t, err)
	return r.Flush(r.Append(nil, samples))
}

func TestResamplingMatchesSox(t *testing.T) {
	for _, rates := range [][2]int{{16000, 8000}, {44100, 8000}, {48000, 16000}, {11127, 8000}, {8000, 22050}, {6000, 8000}} {
		from, to := rates[0], rates[1]
		// The filters may differ in the top tenth of the band, so the sweep stops below it.
		raw := sox(t, nil, fmt.Sprintf("-r %d -n -t f32 - synth 0.2 sine 50:%d vol 0.5 fade h 0.03 0.2", from, min(from, to)*44/100))
		want := floats(t, sox(t, raw, fmt.Sprintf("-t f32 -r %d -c 1 - -t f32 - rate -v %d", from, to)))
		if d := furthest(t, resample(t, floats(t, raw), from, to), want); !(d < 5e-5) {
			t.Errorf("%d to %d Hz: off by %g", from, to, d)
		}
	}
}

func TestResamplingDoesNotAlias(t *testing.T) {
	for _, hz := range []float64{4010, 4400, 7000, 15000} {
		tone := make([]float32, 4410)
		for i := range tone {
			tone[i] = float32(math.Sin(2 * math.Pi * hz * float64(i) / 44100))
		}
		if peak := slices.Max(resample(t, tone, 44100, 8000)[100:700]); !(20*math.Log10(float64(peak)) < -90) {
			t.Errorf("a tone of %v Hz leaves %g", hz, peak)
		}
	}
}

func TestPiecesGiveTheSameFeaturesAsTheWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, rate := range []int{8000, 16000, 44100} {
		for _, milliseconds := range []int{0, 4, 15, 35, 125, 2505} {
			samples := make([]float32, rate*milliseconds/1000)
			for i := range samples {
				samples[i] = float32(rng.NormFloat64() * math.Sin(float64(i)/900))
			}
			want, err := audio.Sound{Samples: samples, Rate: rate}.Features()
			check(t, err)
			e, err := audio.NewExtractor(rate)
			check(t, err)
			var got []float64
			for len(samples) > 0 {
				n := min(rng.IntN(1<<rng.IntN(12)+1), len(samples))
				got, samples = e.Append(got, samples[:n]), samples[n:]
			}
			if got = e.Flush(got); !slices.Equal(got, want) || len(got) != milliseconds/10*audio.Dimensions {
				t.Errorf("%d ms at %d Hz: %d values in pieces, %d whole", milliseconds, rate, len(got), len(want))
			}
		}
	}
}
