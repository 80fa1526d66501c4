package metrics_test

import (
	"fmt"
	"testing"

	"github.com/gohmm/hmm/metrics"
)

func ExampleMatches() {
	m := metrics.Matches{Correct: 1, Predicted: 3, Reference: 2}
	m.Add(metrics.Matches{Correct: 2, Predicted: 3, Reference: 2})
	fmt.Println(m.Precision(), m.Recall(), m.F1())
	// Output: 0.5 0.75 0.6
}

func ExampleTally() {
	var t metrics.Tally
	t.Count(true)
	t.Count(false)
	t.Add(metrics.Tally{Correct: 2, Total: 2})
	fmt.Println(t.Accuracy())
	// Output: 0.75
}

func TestNothingToCountIsZero(t *testing.T) {
	var m metrics.Matches
	if got := [...]float64{m.Precision(), m.Recall(), m.F1(), metrics.Tally{}.Accuracy()}; got != [4]float64{} {
		t.Errorf("got %v", got)
	}
}
