package dirichlet

import (
	"math"
	"slices"
	"testing"
)

// The counts and the estimates are those of the prosody example of Gale and Sampson (1995).
func TestGoodTuringGivesThePublishedEstimates(t *testing.T) {
	counts := []float64{
		0, 10, 15, 16, 19, 28, 33, 43, 46, 47, 50, 71, 84, 101, 105, 121, 124, 146, 162, 193, 199, 224, 226,
		254, 257, 339, 421, 456, 481, 483, 1140, 1256, 1322, 1530, 2131, 2395, 6925, 7846,
	}
	for count, times := range map[float64]int{
		1: 120, 2: 40, 3: 24, 4: 13, 5: 15, 6: 5, 7: 11, 8: 2, 9: 2, 12: 3, 14: 2, 17: 3, 20: 3, 21: 2,
		23: 3, 24: 3, 25: 3, 26: 2, 27: 2, 31: 2, 32: 2, 34: 2, 36: 2, 41: 3, 45: 3,
	} {
		counts = append(counts, slices.Repeat([]float64{count}, times)...)
	}
	probabilities := slices.Repeat([]float64{1}, len(counts))
	GoodTuring(probabilities, counts)
	for count, want := range map[float64]float64{0: 0.003883, 1: 2.468e-5, 2: 5.522e-5, 3: 8.672e-5} {
		if got := probabilities[slices.Index(counts, count)]; math.Abs(got/want-1) > 5e-4 {
			t.Errorf("a count of %v: got %v, want %v", count, got, want)
		}
	}
}

func TestFloorTakesFromTheOthersInProportion(t *testing.T) {
	// Raising the first pushes the second below the floor too. The last is ruled out.
	got, want := []float64{0, 0.1, 0.3, 0.6, 0}, []float64{0.1, 0.1, 0.8 / 3, 1.6 / 3, 0}
	Floor(got, []float64{1, 1, 1, 1, 0}, 0.1)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
