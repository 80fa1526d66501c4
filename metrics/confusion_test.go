package metrics_test

import (
	"math"
	"testing"

	"github.com/gohmm/hmm/metrics"
)

func TestConfusion(t *testing.T) {
	c := metrics.NewConfusion(3)
	c[0][0], c[0][1], c[1][1], c[1][2] = 3, 1, 1, 1
	if got := c.Tally(); got != (metrics.Tally{Correct: 4, Total: 6}) {
		t.Errorf("tally: %v", got)
	}
	if got := c.Matches(0); got != (metrics.Matches{Correct: 3, Predicted: 3, Reference: 4}) {
		t.Errorf("class 0: %v", got)
	}
	if got, want := c.MacroF1(), (6./7+0.5)/2; math.Abs(got-want) > 1e-15 {
		t.Errorf("macro F1 is %v, want %v", got, want)
	}
}
