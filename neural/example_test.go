package neural_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
)

func ExampleFit() {
	// A classifier's probability of the second state, which flickers twice.
	outputs, err := hmm.Numbers([]float64{0.1, 0.2, 0.7, 0.1, 0.2, 0.9, 0.8, 0.4, 0.9, 0.9}, 1)
	if err != nil {
		log.Fatal(err)
	}
	m, err := neural.Fit(context.Background(), outputs, neural.ChainOptions{Stay: 0.9})
	if err != nil {
		log.Fatal(err)
	}
	path, err := m.Decode(outputs, 1)
	fmt.Println(path.States, err)
	// Output: [0 0 0 0 0 1 1 1 1 1] <nil>
}
