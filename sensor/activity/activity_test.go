package activity_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/sensor/activity"
)

var names = []string{"rest", "walk", "run"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// record simulates bouts of so many rows. Walking and running differ only in their rhythm, so no
// single row tells them apart.
func record(seed uint64, rows int, bouts ...int32) (values []float64, labels []int32) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for _, bout := range bouts {
		phase, speed := 6*rng.Float64(), float64(bout)*0.25*(1+0.1*rng.Float64())
		for range rows {
			phase += speed
			swing := math.Min(float64(bout), 1)
			values = append(values, swing*math.Sin(phase)+0.2*rng.NormFloat64(), swing*math.Cos(phase)+0.2*rng.NormFloat64(), 1+0.2*rng.NormFloat64())
			labels = append(labels, bout)
		}
	}
	return values, labels
}

func training() (*hmm.Data, []int32) {
	values, labels := record(1, 400, 0, 1, 2, 1, 0, 2, 0, 1, 2)
	return must(hmm.Numbers(values, 3)), labels
}

func train(d *hmm.Data, labels []int32, workers int) *activity.Model {
	return must(activity.Train(context.Background(), d, labels, activity.Options{Labels: names, Workers: workers}))
}

var trained = sync.OnceValue(func() *activity.Model {
	d, labels := training()
	return train(d, labels, 1)
})

func agreement(got, want []int32) (share float64) {
	for i := range want {
		if got[i] == want[i] {
			share++
		}
	}
	return share / float64(len(want))
}

func expectAccuracy(t *testing.T, m *activity.Model, least float64, spoil func([]float64)) {
	t.Helper()
	values, want := record(2, 500, 2, 0, 1, 2, 1, 0)
	if spoil != nil {
		spoil(values)
	}
	if got := agreement(must(m.Label(must(hmm.Numbers(values, 3)), 2)), want); got < least {
		t.Errorf("the accuracy is %v, want %v", got, least)
	}
}

func TestLabelsANewRecording(t *testing.T) { expectAccuracy(t, trained(), 0.97, nil) }

func TestLabelsThroughMissingValuesAndGlitches(t *testing.T) {
	expectAccuracy(t, trained(), 0.93, func(values []float64) {
		for i := range values {
			if i%31 == 0 || i > 3*1150 && i < 3*1300 {
				values[i] = math.NaN()
			}
		}
		values[3*200] = 9999
	})
}

func TestLearnsFromFewLabels(t *testing.T) {
	for name, known := range map[string]func(row int) bool{
		"scattered": func(row int) bool { return row%10 == 0 },
		"far apart": func(row int) bool { return row%80 == 40 },
		"mid-bout":  func(row int) bool { return row%400 > 100 && row%400 < 300 },
	} {
		t.Run(name, func(t *testing.T) {
			d, labels := training()
			for row := range labels {
				if !known(row) {
					labels[row] = hmm.Missing
				}
			}
			expectAccuracy(t, train(d, labels, 1), 0.93, nil)
		})
	}
}

func TestLearnsFromOneLabelPerRecording(t *testing.T) {
	bouts := []int32{0, 1, 2, 0, 1, 2}
	values, firstRows := record(3, 300, bouts...)
	for row := range firstRows {
		if row%300 > 0 {
			firstRows[row] = hmm.Missing
		}
	}
	d := must(hmm.Numbers(values, 3, slices.Repeat([]int{300}, len(bouts))...))
	m := train(d, bouts, 1)
	expectAccuracy(t, m, 0.93, nil)
	if saved(train(d, firstRows, 1)) != saved(m) {
		t.Error("a label in the first row is not taken as the recording's")
	}
}

// Otherwise a scorer would learn that what lies around rest is always rest.
func TestExamplesOfClipsHaveOtherActivitiesAround(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a hundred copies")
	}
	bouts := []int32{0, 1, 2, 0, 1, 2}
	values, _ := record(3, 600, bouts...)
	d := must(hmm.Numbers(values, 3, slices.Repeat([]int{600}, len(bouts))...))
	m := train(d, bouts, 1)
	frames, states, err := m.Examples(d, bouts, activity.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	if _, again, _ := m.Examples(d, bouts, activity.Options{Workers: 3}); !slices.Equal(states, again) {
		t.Error("the examples depend on the workers")
	}
	const lastNeighbours, threshold = 2 * 4 * 2, -1.2 // the logarithm of a variance between those of rest and walking
	var resting, afterMoving float64
	for row, state := range states {
		if m.Activities()[state] == 0 {
			if resting++; frames.At(row, frames.Columns()-lastNeighbours+1) > threshold {
				afterMoving++
			}
		}
	}
	if share := afterMoving / resting; share < 0.15 || share > 0.6 {
		t.Errorf("a share of %v of rest comes four windows after movement", share)
	}
}

func saved(m *activity.Model) string {
	var text strings.Builder
	if err := m.Save(&text); err != nil {
		panic(err)
	}
	return text.String()
}

func TestSameModelForAnyWorkersAndAfterLoading(t *testing.T) {
	d, labels := training()
	want := saved(trained())
	loaded := must(activity.Load(strings.NewReader(want)))
	if saved(train(d, labels, 3)) != want || saved(loaded) != want {
		t.Error("the saved models differ")
	}
	if !slices.Equal(must(loaded.Label(d, 1)), must(trained().Label(d, 3))) {
		t.Error("the labels differ")
	}
}

func TestTrackerIsRightAWindowAfterEachChange(t *testing.T) {
	values, want := record(4, 500, 1, 0, 2, 1)
	tracker := trained().NewTracker()
	for row, label := range want {
		if got := must(tracker.Update(values[3*row:][:3]...)); got != label && row%500 > 80 {
			t.Fatalf("row %d is %s, want %s", row, names[got], names[label])
		}
	}
}

// oracle scores by an alignment, as a network that had learnt it perfectly would.
type oracle struct {
	alignment []int32
	states    int
}

func (o oracle) Scores(frames *hmm.Data) ([]float64, error) {
	scores := make([]float64, frames.Rows()*o.states)
	for frame, state := range o.alignment {
		scores[frame*o.states+int(state)] = 20
	}
	return scores, nil
}

func TestAnotherScorerTakesThePlaceOfTheMixtures(t *testing.T) {
	m := trained()
	d, labels := training()
	slices.Reverse(labels) // so that the sensors say otherwise
	alignment := must(m.Align(d, labels, 1))
	if frames := must(m.Features(d, 1)).Rows(); len(alignment) != frames || frames != d.Rows()/m.Hop() {
		t.Fatalf("%d states for %d frames", len(alignment), frames)
	}
	if got := must(m.WithScorer(oracle{alignment, m.Chain().States()}).Label(d, 1)); !slices.Equal(got, labels) {
		t.Errorf("the labels agree by %v", agreement(got, labels))
	}
}

func TestTinyAndConstantData(t *testing.T) {
	d := must(hmm.Numbers([]float64{0, 7, 0, 7, 0, 7, 5, 7, 5, 7, 5, 7}, 2))
	want := []int32{0, 0, 0, 1, 1, 1}
	m := must(activity.Train(t.Context(), d, want, activity.Options{Labels: names[:2]}))
	if got := must(m.Label(d, 1)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTrainRefuses(t *testing.T) {
	d, labels := training()
	for cause, o := range map[string]activity.Options{
		"at least two activities": {Labels: names[:1]},
		"not one of the 2":        {Labels: names[:2]},
		`"fly" has too few rows`:  {Labels: append(slices.Clone(names), "fly")},
		"the window must be":      {Labels: names, Window: 1 << 30},
	} {
		if _, err := activity.Train(t.Context(), d, labels, o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzLoad(f *testing.F) {
	stored := must(os.ReadFile("testdata/format1.json"))
	must(activity.Load(bytes.NewReader(stored)))
	f.Add(stored)
	f.Fuzz(func(_ *testing.T, text []byte) {
		if m, err := activity.Load(bytes.NewReader(text)); err == nil {
			_, _ = m.Label(must(hmm.Numbers(make([]float64, 9*m.Width()), m.Width())), 1) // it must not panic
		}
	})
}

func Example() {
	values, labels := record(1, 400, 0, 1, 2, 1, 0) // rows of x, y and z, and an activity for each
	recording, _ := hmm.Numbers(values, 3)
	m, _ := activity.Train(context.Background(), recording, labels, activity.Options{Labels: []string{"rest", "walk", "run"}})

	values, _ = record(2, 400, 2, 0)
	today, _ := hmm.Numbers(values, 3)
	found, _ := m.Label(today, 0)
	fmt.Println(m.Labels()[found[200]], m.Labels()[found[600]])
	// Output: run rest
}
