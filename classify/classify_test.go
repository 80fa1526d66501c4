package classify_test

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

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/classify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ramps alternates rising and falling lines of uneven length. Both have the same values, so only
// their order tells them apart.
func ramps(seed uint64, count int, noise float64) (*hmm.Data, []int32) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var values []float64
	var lengths []int
	var classes []int32
	for i := range count {
		length := 8 + rng.IntN(5)
		for t := range length {
			values = append(values, float64(1-i%2*2)*(float64(t)/float64(length-1)-0.5)+noise*rng.NormFloat64())
		}
		lengths, classes = append(lengths, length), append(classes, int32(i%2))
	}
	return must(hmm.Numbers(values, 1, lengths...)), classes
}

func train(count int, noise float64, workers int) *classify.Result {
	d, classes := ramps(1, count, noise)
	return must(classify.Train(context.Background(), d, classes, classify.Options{Labels: []string{"up", "down"}, Workers: workers}))
}

var trained = sync.OnceValue(func() *classify.Model { return train(20, 0.1, 1).Model })

func TestProbabilitiesMatchHowOftenTheyAreRight(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many cases")
	}
	d, classes := ramps(2, 2000, 1)
	var right, claimed, atypical float64
	for i, p := range must(train(300, 1, 2).Model.Classify(d, 2)) {
		if claimed += p.Probabilities[p.Class] / 2000; p.Class == int(classes[i]) {
			right += 1. / 2000
		}
		if p.Typicality < 0.05 {
			atypical += 1. / 2000
		}
	}
	// Knowing the lines, the best possible accuracy is about 0.84.
	if right < 0.8 || math.Abs(claimed-right) > 0.04 || atypical > 0.07 {
		t.Errorf("%.3f are right, %.3f are claimed to be, and %.3f have a typicality below 0.05", right, claimed, atypical)
	}
}

func TestNoneOfThese(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		values []float64
		known  bool
	}{
		"rising":      {[]float64{-0.5, -0.4, -0.2, -0.1, 0, 0.1, 0.3, 0.4, 0.5}, true},
		"with a gap":  {[]float64{-0.5, -0.4, -0.2, nan, nan, 0.1, 0.3, 0.4, 0.5}, true},
		"a zigzag":    {[]float64{1, -1, -1, 1, 1, -1, -1, 1, 1}, false},
		"huge":        {[]float64{1e100}, false},
		"all missing": {[]float64{nan, nan}, false},
	} {
		p := must(trained().Classify(must(hmm.Numbers(c.values, 1)), 1))[0]
		if (p.Typicality >= classify.DefaultReject) != c.known || c.known && p.Class != 0 || !(math.Abs(floats.Sum(p.Probabilities)-1) < 1e-12) {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestStillnessIsNoneOfTwoKindsOfNoise(t *testing.T) {
	rng, values, classes := rand.New(rand.NewPCG(1, 0)), make([]float64, 20*40), make([]int32, 20)
	for i := range values {
		classes[i/40] = int32(i / 400)
		values[i] = float64(1+2*(i/400)) * rng.NormFloat64()
	}
	d := must(hmm.Numbers(values, 1, slices.Repeat([]int{40}, 20)...))
	m := must(classify.Train(t.Context(), d, classes, classify.Options{Labels: []string{"soft", "loud"}, States: 1})).Model
	if p := must(m.Classify(must(hmm.Numbers(make([]float64, 40), 1)), 1))[0]; p.Typicality > 0.2 {
		t.Errorf("got %+v", p)
	}
}

func TestOneCaseOfEachClass(t *testing.T) {
	result := train(2, 0.05, 1)
	d, classes := ramps(2, 10, 0.05)
	for i, p := range must(result.Model.Classify(d, 1)) {
		if p.Class != int(classes[i]) || p.Typicality != 1 || result.Trials != nil {
			t.Errorf("case %d: %+v", i, p)
		}
	}
}

func TestSymbolsThatDifferOnlyInOrder(t *testing.T) {
	var symbols, classes []int32
	var lengths []int
	for i := range int32(10) {
		for t := range 6 + i {
			symbols = append(symbols, []int32{t % 2, 2 * t / (6 + i)}[i%2])
		}
		classes, lengths = append(classes, i%2), append(lengths, int(6+i))
	}
	o := classify.Options{Labels: []string{"alternating", "sorted"}, Symbols: []string{"a", "b"}}
	m := must(classify.Train(t.Context(), must(hmm.Symbols(symbols, lengths...)), classes, o)).Model
	m = must(classify.Load(strings.NewReader(saved(m))))
	got := must(m.Classify(must(hmm.Symbols([]int32{0, 0, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1}, 6, 6)), 1))
	if got[0].Class != 1 || got[1].Class != 0 {
		t.Errorf("got %+v", got)
	}
}

func saved(m *classify.Model) string {
	var text strings.Builder
	if err := m.Save(&text); err != nil {
		panic(err)
	}
	return text.String()
}

func TestSameModelForAnyWorkersAndAfterLoading(t *testing.T) {
	want := saved(trained())
	loaded := must(classify.Load(strings.NewReader(want)))
	if saved(train(20, 0.1, 3).Model) != want || saved(loaded) != want {
		t.Error("the saved models differ")
	}
	d, _ := ramps(2, 70, 0.3)
	if fmt.Sprint(must(loaded.Classify(d, 2))) != fmt.Sprint(must(trained().Classify(d, 1))) {
		t.Error("the predictions differ")
	}
}

func TestTrainRefuses(t *testing.T) {
	d, classes := ramps(1, 4, 0.1)
	for cause, o := range map[string]classify.Options{
		"from 2 to 1000 classes":    {Labels: []string{"a"}},
		`class "c" has no sequence`: {Labels: []string{"a", "b", "c"}},
		"number of states":          {Labels: []string{"a", "b"}, States: 1 << 20},
	} {
		if _, err := classify.Train(t.Context(), d, classes, o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzLoad(f *testing.F) {
	stored := must(os.ReadFile("testdata/format1.json"))
	must(classify.Load(bytes.NewReader(stored)))
	f.Add(stored)
	f.Fuzz(func(_ *testing.T, text []byte) {
		if m, err := classify.Load(bytes.NewReader(text)); err == nil {
			_, _ = m.Classify(must(hmm.Numbers([]float64{1, 2, 3}, 1)), 1) // it must not panic
		}
	})
}

func Example() {
	examples, classes := ramps(1, 12, 0.1) // a class for each sequence
	result, _ := classify.Train(context.Background(), examples, classes, classify.Options{Labels: []string{"up", "down"}})

	gesture, _ := hmm.Numbers([]float64{0.5, 0.4, 0.2, 0.1, 0, -0.2, -0.3, -0.5}, 1)
	predictions, _ := result.Model.Classify(gesture, 0)
	if p := predictions[0]; p.Typicality >= classify.DefaultReject {
		fmt.Println(result.Model.Labels()[p.Class])
	}
	// Output: down
}

func TestManyCasesAreAllHeldOutOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many cases")
	}
	const count = 400 // so that designs are compared on some of the folds only
	d, classes := ramps(1, count, 0.1)
	result := must(classify.Train(t.Context(), d, classes, classify.Options{Labels: []string{"up", "down"}, States: 1}))
	if held := result.Confusion.Tally(); held.Total != count || held.Accuracy() < 0.99 {
		t.Errorf("%d of %d cases were right", held.Correct, held.Total)
	}
}
