package reps_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/sensor/reps"
)

// A workout is how deep into its movement a body is at each frame, from 0 to about 1.
type workout struct {
	*rand.Rand
	depths []float64
	truth  []reps.Repetition
}

func newWorkout(seed uint64) *workout { return &workout{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (w *workout) rest(frames int) *workout {
	w.depths = append(w.depths, make([]float64, frames)...)
	return w
}

// set adds repetitions that differ in length and depth.
func (w *workout) set(count, period int) *workout {
	for range count {
		frames, depth := int(float64(period)*(0.85+0.3*w.Float64())), 0.85+0.3*w.Float64()
		w.truth = append(w.truth, reps.Repetition{Start: len(w.depths), End: len(w.depths) + frames})
		for t := range frames {
			w.depths = append(w.depths, depth*(1-math.Cos(2*math.Pi*float64(t)/float64(frames)))/2)
		}
	}
	return w
}

// angle is a knee's, with jitter, lost frames and wild ones.
func (w *workout) angle() (frames []float64, o reps.Options) {
	for _, depth := range w.depths {
		x := 170 - 80*depth + 3*w.NormFloat64()
		if chance := w.Float64(); chance < 0.08 {
			x = math.NaN()
		} else if chance < 0.09 {
			x = 0
		}
		frames = append(frames, x)
	}
	return frames, reps.Options{Width: 1}
}

// keypoints has only the wrists move, while the camera wanders and points go astray.
func (w *workout) keypoints() (frames []float64, o reps.Options) {
	var panX, panY float64
	for _, depth := range w.depths {
		panX, panY = panX+2*w.NormFloat64(), panY+w.NormFloat64()
		for point := range 17 {
			x, y, confidence := 300+panX+float64(point%2*60), 100+panY+float64(point*20), 0.9
			if point == 9 || point == 10 {
				y -= 90 * depth
			}
			if w.Float64() < 0.1 {
				x, y, confidence = 640*w.Float64(), 480*w.Float64(), 0.05
			}
			frames = append(frames, x+2*w.NormFloat64(), y+2*w.NormFloat64(), confidence)
		}
	}
	return frames, reps.Options{Width: 51, Keypoints: reps.FindKeypoints(nil, 51)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func matches(got, want []reps.Repetition) bool {
	return slices.EqualFunc(got, want, func(a, b reps.Repetition) bool {
		return 4*max(a.Start-b.Start, b.Start-a.Start, a.End-b.End, b.End-a.End) <= b.End-b.Start
	})
}

func TestCount(t *testing.T) {
	for name, w := range map[string]*workout{
		"steady":          newWorkout(1).set(12, 40),
		"fast":            newWorkout(2).rest(20).set(30, 14).rest(20),
		"slow":            newWorkout(3).rest(100).set(4, 400).rest(50),
		"two sets":        newWorkout(4).rest(60).set(8, 50).rest(500).set(6, 60).rest(90),
		"two tempos":      newWorkout(5).set(20, 20).rest(100).set(6, 110),
		"amid long rests": newWorkout(6).rest(1500).set(10, 45).rest(1500),
		"two":             newWorkout(7).rest(30).set(2, 60).rest(30),
		"one":             newWorkout(8).rest(30).set(1, 60).rest(30),
		"none":            newWorkout(9).rest(600),
		"two frames":      newWorkout(10).rest(2),
	} {
		if got := must(reps.Count(w.angle())); !matches(got, w.truth) {
			t.Errorf("%s, by an angle: got %v, want %v", name, got, w.truth)
		}
		if got := must(reps.Count(w.keypoints())); !matches(got, w.truth) {
			t.Errorf("%s, by keypoints: got %v, want %v", name, got, w.truth)
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	frames, o := newWorkout(1).rest(30).set(9, 40).angle()
	want := must(reps.Count(frames, o))
	for i := range frames {
		frames[i] = 1e6 - frames[i]/100
	}
	if got := must(reps.Count(frames, o)); len(want) != 9 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCounterReportsEachSoon(t *testing.T) {
	if testing.Short() {
		t.Skip("it counts afresh some hundreds of times")
	}
	const period = 40
	w := newWorkout(1).rest(100).set(10, period).rest(900).set(8, period).rest(10)
	frames, o := w.angle()
	counter := must(reps.NewCounter(o))
	var got []reps.Repetition
	for now, x := range frames {
		for _, r := range must(counter.Add(x)) {
			if got = append(got, r); len(got)%10 > 4 && now-r.End > period/2 {
				t.Errorf("%v is reported at frame %d", r, now)
			}
		}
	}
	if got = append(got, must(counter.Flush())...); !matches(got, w.truth) {
		t.Errorf("got %v, want %v", got, w.truth)
	}
}

func TestFindKeypoints(t *testing.T) {
	for _, c := range []struct {
		names []string
		want  []reps.Keypoint
	}{
		{[]string{"l_wrist_x", "l_wrist_y", "l_wrist_score", "angle_hip"}, []reps.Keypoint{{X: 0, Y: 1, Confidence: 2}}},
		{[]string{"x0", "x1", "y0", "y1", "conf0", "conf1"}, []reps.Keypoint{{X: 0, Y: 2, Confidence: 4}, {X: 1, Y: 3, Confidence: 5}}},
		{[]string{"noseY", "noseX", "Left Eye.x", "Left Eye.y"}, []reps.Keypoint{{X: 1, Y: 0, Confidence: -1}, {X: 2, Y: 3, Confidence: -1}}},
		{[]string{"knee", "hip_x"}, nil},
		{[]string{"acc_x", "acc_y", "acc_z"}, []reps.Keypoint{{X: 0, Y: 1, Confidence: -1}}},
	} {
		if got := reps.FindKeypoints(c.names, len(c.names)); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.names, got, c.want)
		}
	}
}

func BenchmarkCount(b *testing.B) {
	frames, o := newWorkout(1).set(20, 50).keypoints()
	for b.Loop() {
		must(reps.Count(frames, o))
	}
}
