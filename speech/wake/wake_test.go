package wake

import (
	"bytes"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/trellis"
	"github.com/gohmm/hmm/speech/internal/samples"
)

var (
	update = flag.Bool("update", false, "write testdata/head.hmm again")
	check  = samples.Check
)

func storedModel(t *testing.T) *Model {
	t.Helper()
	file, err := os.ReadFile("testdata/head.hmm")
	check(t, err)
	m, err := ReadModel(bytes.NewReader(file))
	check(t, err)
	return m
}

func hear(t *testing.T, m *Model, sound audio.Sound, sensitivity float64) []Detection {
	t.Helper()
	l, err := m.NewListener(sound.Rate, sensitivity)
	check(t, err)
	found := slices.Clone(l.Hear(sound.Samples))
	return append(found, l.Flush()...)
}

func examples(t *testing.T, m *Model, text string) []shape {
	t.Helper()
	power, err := samples.Say(text, 1).Power()
	check(t, err)
	return shapesOf(m.newSpotter().try(spread([]piece{wordIn(power)}, neighbours), rand.New(rand.NewPCG(1, 1))))
}

func TestTraining(t *testing.T) {
	var files [2]bytes.Buffer
	for i := range files {
		var clips []Clip
		for take := range 3 {
			clips = append(clips, Clip{Sound: samples.Say(" head ", take)})
		}
		m, err := Train(t.Context(), clips, Options{Others: []audio.Sound{samples.Say("heag", 1)}, Workers: 1 + 4*i})
		check(t, err)
		// Training would make a verifier only from far more sound, and too large to store here.
		m.verifier = verifier{examples(t, m, " head "), examples(t, m, " heag ")}
		_, err = m.WriteTo(&files[i])
		check(t, err)
		if found := hear(t, m, samples.Say("heag  head", 8), DefaultSensitivity); len(found) != 1 || found[0].Start < 0.5 {
			t.Errorf("got %v", found)
		}
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the model depends on the number of workers")
	}
	if *update {
		check(t, os.WriteFile("testdata/head.hmm", files[0].Bytes(), 0o600))
	}
}

func TestEachWordIsReportedOnceAndSoon(t *testing.T) {
	m := storedModel(t)
	t.Run("reviewed", func(t *testing.T) { reportsOnceAndSoon(t, m) })
	m.verifier = verifier{}
	t.Run("plain", func(t *testing.T) { reportsOnceAndSoon(t, m) })
}

func reportsOnceAndSoon(t *testing.T, m *Model) {
	sound := samples.Say("head headhead he   ad   cheadc    head", 5)
	l, err := m.NewListener(sound.Rate, DefaultSensitivity)
	check(t, err)
	ends, now := []float64{0.4, 0.9, 1.3, 2.9, 3.8}, 0.0
	var found []Detection
	for piece := range slices.Chunk(sound.Samples, 37) {
		now += float64(len(piece)) / float64(sound.Rate)
		for _, d := range l.Hear(piece) {
			if found = append(found, d); len(found) > len(ends) || now-ends[len(found)-1] > 0.3 {
				t.Fatalf("%v came at %.3f s", d, now)
			}
		}
	}
	found = append(found, l.Flush()...)
	if !slices.EqualFunc(found, ends, func(d Detection, end float64) bool { return math.Abs(d.End-end) < 0.06 }) {
		t.Errorf("got %v, want words that end at %v", found, ends)
	}
	if whole := hear(t, m, sound, DefaultSensitivity); !slices.Equal(found, whole) {
		t.Errorf("in pieces %v, but whole %v", found, whole)
	}
}

func TestListeningAllocatesNothing(t *testing.T) {
	sound := samples.Say(" head cage", 1)
	l, err := storedModel(t).NewListener(sound.Rate, DefaultSensitivity)
	check(t, err)
	for range 2 * precedents {
		l.Hear(sound.Samples)
	}
	if kept := len(l.features) / audio.Dimensions; len(l.review.recent) != precedents+1 || kept > 3*len(l.spotter.tokens)*longestStay {
		t.Errorf("it keeps %d candidates and %d frames", len(l.review.recent), kept)
	}
	if n := testing.AllocsPerRun(5, func() { l.Hear(sound.Samples) }); n > 0 && !testing.Short() { // the race detector empties pools
		t.Errorf("a second of sound takes %v allocations", n)
	}
}

// With a state 0 that stands for the background, the word is a chain for the trellis.
func TestTheWordsRecursionIsViterbi(t *testing.T) {
	s, rng := storedModel(t).newSpotter(), rand.New(rand.NewPCG(1, 1))
	n := len(s.tokens)
	edges := []trellis.Edge{{Weight: 1}, {To: 1, Weight: 1}}
	for i, m := range s.moves {
		for step, weight := range []float64{m.Stay, m.Next, m.Skip - skipCost}[:min(3, n-i)] {
			edges = append(edges, trellis.Edge{From: int32(1 + i), To: int32(1 + i + step), Weight: math.Exp(weight)})
		}
	}
	start, end := make([]float64, 1+n), make([]float64, 1+n)
	start[0], start[1], end[n] = 1, 1, 1
	records, keys, scores := slices.Repeat([]float64{1}, 1+n), make([]int32, 3*n), make([]float64, n)
	for frame := range keys {
		keys[frame], records = int32(frame), append(records, math.Exp(-3))
		for i := range scores {
			scores[i] = -6*rng.Float64() - math.Abs(float64(frame-n-2*i)) // so that no stay is too long
			records = append(records, math.Exp(scores[i]))
		}
		s.step(-3*float64(frame), scores)
	}
	path, source := make([]int32, len(keys)), &trellis.Lookup{Table: trellis.NewTable(1+n, records), Keys: keys}
	want, err := trellis.Job{Chain: trellis.NewChain(start, end, edges), Source: source, Ends: []int{len(keys)}}.Decode(t.Context(), path)
	check(t, err)
	var spent timing
	for _, state := range path[slices.Index(path, 1):] {
		spent[int(state-1)*parts/n]++
	}
	if got := s.tokens[n-1]; !(math.Abs(got.score-want[0]) < 1e-9) || got.timing != spent || int(got.start) != slices.Index(path, 1) {
		t.Errorf("got %+v, want %v on %v", got, want[0], path)
	}
}

func TestComputer(t *testing.T) {
	var computer []Clip
	var jarvis []audio.Sound
	for _, clip := range samples.Archive(t, "wakeword/clips.tar.gz") {
		if strings.HasPrefix(clip.Name, "computer") {
			computer = append(computer, Clip{clip.Name, clip.Sound})
		} else {
			jarvis = append(jarvis, clip.Sound)
		}
	}
	m, err := Train(t.Context(), computer[:15], Options{})
	check(t, err)
	found, strictly, alarms := 0, 0, 0
	for _, clip := range computer[15:] {
		found += min(len(hear(t, m, clip.Sound, DefaultSensitivity)), 1)
		strictly += len(hear(t, m, clip.Sound, 0))
	}
	for _, sound := range jarvis {
		alarms += len(hear(t, m, sound, DefaultSensitivity))
	}
	if found < 27 || strictly >= found || alarms > 1 || len(jarvis) != 15 {
		t.Errorf("found %d of 30, and %d at the least sensitivity, with %d false alarms", found, strictly, alarms)
	}

	rng, noise := rand.New(rand.NewPCG(1, 1)), audio.Sound{Rate: 8000}
	for _, memory := range []float64{0, 0.9, 0.999} {
		for _, volume := range []float64{0, 1e-4, 0.1} {
			x := 0.0
			for range 10 * noise.Rate {
				x = memory*x + volume*rng.NormFloat64()
				noise.Samples = append(noise.Samples, float32(x))
			}
		}
	}
	if got := hear(t, m, noise, 1); len(got) > 0 {
		t.Errorf("noise gives %v", got)
	}
}
