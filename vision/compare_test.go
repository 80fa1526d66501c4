package vision

import (
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/gohmm/hmm/metrics"
)

func TestCompare(t *testing.T) {
	row := func(pix ...uint8) image.Image {
		return &image.Gray{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix), 1)}
	}
	match := func(truth, region, correct, predicted, reference int) Match {
		return Match{truth, region, metrics.Matches{Correct: correct, Predicted: predicted, Reference: reference}}
	}
	for _, c := range []struct {
		labels, truth image.Image
		want          Comparison
	}{
		{row(1, 1, 1, 0, 0), row(0, 0, 4, 4, 7), Comparison{[]Match{match(0, 1, 2, 3, 2), match(1, 0, 2, 2, 3)}, metrics.Tally{Correct: 4, Total: 5}, true}},
		{row(0, 0, 0), row(5, 9, 9), Comparison{[]Match{match(5, -1, 0, 0, 1), match(9, 0, 2, 3, 2)}, metrics.Tally{Correct: 2, Total: 3}, false}},
		{row(0, 1, 1, 2), row(5, 5, 5, 9), Comparison{[]Match{match(5, 1, 2, 2, 3), match(9, 2, 1, 1, 1)}, metrics.Tally{Correct: 3, Total: 4}, false}},
	} {
		if got := must(Compare(c.labels, c.truth)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
	truth := shapes(60, 60, 3)
	if _, err := Compare(noisy(truth, 1), truth); err == nil {
		t.Error("a photograph passed for labels")
	}
}

func TestBestPairsMatchesEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 200 {
		gains, most := make([][]int, 1+trial%5), 1<<random.IntN(27)
		for i := range gains {
			for range gains {
				gains[i] = append(gains[i], random.IntN(most)*random.IntN(2))
			}
		}
		total := func(columns []int) (sum int) {
			for row, column := range columns {
				sum += gains[row][column]
			}
			return sum
		}
		all, got := combin.Permutations(len(gains), len(gains)), bestPairs(gains)
		if slices.ContainsFunc(all, func(p []int) bool { return total(p) > total(got) }) ||
			!slices.ContainsFunc(all, func(p []int) bool { return slices.Equal(p, got) }) {
			t.Fatalf("%v for %v", got, gains)
		}
	}
}
