package emit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// An empty family asks Fit to learn its parameters.
func Example() {
	data, err := hmm.Numbers([]float64{1, 0, 2, 1, 1, 19, 22, 18, 21, 20}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fit, err := hmm.Fit(context.Background(), data, hmm.Spec{States: 2, Emission: emit.Poisson{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", fit.Model.Emission().(emit.Poisson).Rates)
	// Output: [[1] [20]]
}

// Each row has a temperature and a count of faults.
func ExampleColumns() {
	model, err := hmm.New(hmm.Params{
		Start:       []float64{0.5, 0.5},
		Transitions: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
		Emission: emit.Columns(
			emit.Gaussian{Means: [][]float64{{60}, {80}}, Variances: [][]float64{{25}, {25}}},
			emit.Poisson{Rates: [][]float64{{0.2}, {3}}},
		),
	})
	if err != nil {
		log.Fatal(err)
	}
	data, err := hmm.Numbers([]float64{61, 0, 70, 0, 70, 5, 83, 2}, 2)
	if err != nil {
		log.Fatal(err)
	}
	path, err := model.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.States)
	// Output: [0 0 1 1]
}
