package wake

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm/audio"
)

func TestASkippedPartBorrowsAFrame(t *testing.T) {
	var features []float64
	for frame := range 6 {
		features = append(features, slices.Repeat([]float64{float64(frame)}, audio.Dimensions)...)
	}
	got := timing{2, 0, 1, 2, 1, 0}.outline(features)
	for part, want := range []float64{0.5, 2, 2, 3.5, 5, 5} {
		if got[part][7] != want {
			t.Errorf("part %d has %v, want %v", part, got[part][7], want)
		}
	}
}

// turned gives the features of a steady sound. The likeness of two is the cosine of the angle between them.
func turned(angle float64) []float64 {
	frame := make([]float64, audio.Dimensions)
	frame[0], frame[1], frame[2] = -30, math.Cos(angle), math.Sin(angle)
	return slices.Repeat(frame, parts)
}

func TestNearnessIsTheMeanOfTheBestCosines(t *testing.T) {
	rng, examples := rand.New(rand.NewPCG(1, 1)), make([]shape, 30)
	var s shape
	s.measure(turned(0), evenTiming(parts))
	var cosines []float64
	for i := range examples {
		angle := math.Pi * rng.Float64()
		examples[i].measure(turned(angle), evenTiming(parts))
		cosines = append(cosines, math.Cos(angle))
	}
	slices.Sort(cosines)
	if got, want := nearness(&s, examples), stat.Mean(cosines[len(cosines)-neighbours:], nil); !(math.Abs(got-want) < 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyLikeCandidatesMoveAScore(t *testing.T) {
	// Nothing is like these examples, so the verifier says the same of every sound.
	v := &verifier{make([]shape, neighbours), make([]shape, neighbours)}
	after := func(count int, angle float64) float64 {
		r, c := review{verifier: v}, candidate{end: parts, score: -2, timing: evenTiming(parts)}
		for range count {
			r.score(c, turned(angle))
			c.start, c.end = c.end, c.end+parts
		}
		c.score = 2
		return r.score(c, turned(0)) - v.opinion(new(shape))
	}
	for _, c := range []struct {
		name           string
		count          int
		likeness, want float64
	}{{"alone", 0, 1, 2}, {"after many near misses", 500, 0.69, 2}, {"after one like it", 1, 0.8, -1}} {
		if got := after(c.count, math.Acos(c.likeness)); !(math.Abs(got-c.want) < 1e-4) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestASoundCountsOnce(t *testing.T) {
	r, c := review{verifier: &storedModel(t).verifier}, candidate{end: parts, timing: evenTiming(parts)}
	first := r.score(c, turned(0))
	c.score--
	worse := r.score(c, turned(0))
	c.score += 2
	if better := r.score(c, turned(0)); !math.IsInf(worse, -1) || !(math.Abs(better-first-1) < 1e-9) {
		t.Errorf("got %v, then %v for a worse candidate and %v for one that is better by 1", first, worse, better)
	}
}

func TestADamagedExampleIsRefused(t *testing.T) {
	for _, value := range []float64{math.NaN(), math.Inf(-1), 2} {
		m := storedModel(t)
		m.verifier.others = slices.Clone(m.verifier.others)
		m.verifier.others[3][5] = float32(value)
		var file bytes.Buffer
		_, err := m.WriteTo(&file)
		check(t, err)
		if _, err = ReadModel(&file); err == nil || !strings.Contains(err.Error(), "an example") {
			t.Errorf("%v gives %v", value, err)
		}
	}
}
