package activity

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestContrastIsTheDistanceFromAWeightedMean(t *testing.T) {
	const frames = 40
	f, rng := &framing{Window: 2, Hop: 1, Scales: []float64{1}}, rand.New(rand.NewPCG(1, 1))
	width := f.width()
	features := make([]float64, frames*width)
	for i := range features {
		features[i] = rng.Float64()
	}
	features[0] = math.NaN()
	for live, got := range map[bool][]float64{true: f.newHistory().appendLive(nil, features), false: f.appendSurrounded(nil, features)} {
		for frame := 1; frame < frames; frame++ {
			var sum, total float64
			for other := 1; other < frames && (!live || other <= frame); other++ {
				step := features[other*width+stepFeature]
				weight := (quiet + step*step) * math.Pow(1-0.5/habitWindows, math.Abs(float64(other-frame)))
				if other == frame && !live {
					weight *= 2 // it is on both sides
				}
				sum, total = sum+weight*features[other*width], total+weight
			}
			x, row := features[frame*width], got[frame*f.fullWidth():]
			if row[0] != x || !(math.Abs(row[width]-(x-sum/total)) < 1e-12) {
				t.Fatalf("live %v, frame %d: got %v and %v, want %v and %v", live, frame, row[0], row[width], x, x-sum/total)
			}
		}
	}
}

func TestNeighboursLieWholeWindowsAway(t *testing.T) {
	const frames = 30
	f := &framing{Window: 4, Hop: 2, Scales: []float64{1}}
	features := make([]float64, frames*f.width())
	for frame := range frames {
		features[frame*f.width()+levelFeature], features[frame*f.width()+varianceFeature] = float64(frame), float64(100+frame)
	}
	whole, live, none := f.appendSurrounded(nil, features), f.newHistory().appendLive(nil, features), math.NaN()
	for _, c := range []struct {
		all   []float64
		frame int
		want  []float64
	}{
		{whole, 3, []float64{-2, 101, 2, 105, -3, 100, 4, 107, -3, 100, 8, 111}},
		{whole, 26, []float64{-2, 124, 2, 128, -4, 122, 3, 129, -8, 118, 3, 129}},
		{live, 3, []float64{-2, 101, none, none, -3, 100, none, none, -3, 100, none, none}},
		{live, 26, []float64{-2, 124, none, none, -4, 122, none, none, -8, 118, none, none}},
	} {
		if got := c.all[c.frame*f.fullWidth():][2*f.width() : f.fullWidth()]; slices.Compare(got, c.want) != 0 {
			t.Errorf("frame %d: got %v, want %v", c.frame, got, c.want)
		}
	}
}
