package audio_test

import (
	"encoding/binary"
	"fmt"
	"log"
	"math"
	"os"
	"testing"

	"github.com/gohmm/hmm/audio"
)

// chirp is half a second of a rising tone that fades, and then a beep.
func chirp(gain float64) audio.Sound {
	s := audio.Sound{Rate: 8000}
	for i := range 4000 {
		t := float64(i) / 8000
		x := 0.5 * math.Sin(2*math.Pi*(200+3000*t)*t) * math.Exp(-12*t)
		if math.Abs(t-0.3) < 0.0501 {
			x += 0.2 * math.Sin(9000*t)
		}
		s.Samples = append(s.Samples, float32(gain*x))
	}
	return s
}

func TestFeaturesMatchLibrosaAtAnyGain(t *testing.T) {
	raw, err := os.ReadFile("testdata/reference.f64")
	check(t, err)
	want := make([]float64, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, want)
	check(t, err)
	for _, gain := range []float64{1, 1.0 / 64, 32768} {
		got, err := chirp(gain).Features()
		check(t, err)
		if d := furthest(t, got, want); !(d < 1e-6) {
			t.Errorf("at a gain of %v, off by %g", gain, d)
		}
	}
}

func ExampleExtractor() {
	e, err := audio.NewExtractor(16000)
	if err != nil {
		log.Fatal(err)
	}
	var features []float64
	for range 10 {
		features = e.Append(features, make([]float32, 1600)) // as from Reader.Next
	}
	fmt.Println(len(e.Flush(features))/audio.Dimensions, "frames")
	// Output: 100 frames
}
