package hmm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// Find where a series changes level.
func Example() {
	data, err := hmm.Numbers([]float64{10.2, 9.7, 10.1, 9.9, 15.3, 14.8, 15.1, 14.6, 10.3, 9.8}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fit, err := hmm.Fit(context.Background(), data, hmm.Spec{States: 2, Emission: emit.Gaussian{}})
	if err != nil {
		log.Fatal(err)
	}
	path, err := fit.Model.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.States, fit.Stopped)
	// Output: [0 0 0 0 1 1 1 1 0 0] converged
}

func walkOrRun() *hmm.Model {
	model, err := hmm.New(hmm.Params{
		States:      []string{"walk", "run"},
		Start:       []float64{0.8, 0.2},
		Transitions: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
		Emission: emit.Categorical{
			Symbols:       []string{"slow", "medium", "fast"},
			Probabilities: [][]float64{{0.7, 0.25, 0.05}, {0.1, 0.3, 0.6}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	return model
}

const (
	slow = iota
	medium
	fast
)

func ExampleModel_Decode() {
	model := walkOrRun()
	data, _ := hmm.Symbols([]int32{slow, slow, fast, slow, slow, medium, fast, fast, medium, fast})
	path, _ := model.Decode(data)
	for _, state := range path.States {
		fmt.Print(model.StateNames()[state], " ")
	}
	// Output: walk walk walk walk walk run run run run run
}

func ExampleFilter() {
	filter := walkOrRun().NewFilter()
	for _, speed := range []int32{slow, fast, fast} {
		belief, _ := filter.UpdateSymbol(speed)
		fmt.Printf("running: %.2f\n", belief[1])
	}
	// Output:
	// running: 0.03
	// running: 0.64
	// running: 0.95
}

// Let BIC choose the number of states.
func ExampleChoose() {
	data, _, _ := walkOrRun().Sample(1, 2000)
	choice, err := hmm.Choose(context.Background(), data, hmm.Spec{States: 1}, 3, hmm.BIC)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(choice.Best.Model.States(), "of", len(choice.Candidates))
	// Output: 2 of 3
}
