package hmmtest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm"
)

// The family ar1, of autoregressive_test.go, is registered and passes a test that calls Run:
//
//	func TestConformance(t *testing.T) { hmmtest.Run(t, ar1{States: ...}) }
//
// It then serves wherever a family of package emit does.
func Example() {
	truth, err := hmm.New(hmm.Params{
		Start:       []float64{0.5, 0.5},
		Transitions: [][]float64{{0.95, 0.05}, {0.05, 0.95}},
		Emission:    ar1{[]regression{{-1, 0.6, 0.5}, {3, -0.4, 0.5}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	data, _, err := truth.Sample(1, 5000)
	if err != nil {
		log.Fatal(err)
	}
	fit, err := hmm.Fit(context.Background(), data, hmm.Spec{States: 2, Emission: ar1{}, Restarts: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, state := range fit.Model.Emission().(ar1).States {
		fmt.Printf("level %.0f, slope %.1f\n", state.Level, state.Slope)
	}
	// Output:
	// level -1, slope 0.6
	// level 3, slope -0.4
}
