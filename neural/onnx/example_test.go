package onnx_test

import (
	"fmt"
	"log"
	"os"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural/onnx"
)

// The network takes three numbers, and gives a score for each class.
func Example() {
	file, err := os.ReadFile("testdata/mlp.onnx")
	if err != nil {
		log.Fatal(err)
	}
	network, err := onnx.Open(file, "")
	if err != nil {
		log.Fatal(err)
	}
	rows, err := hmm.Numbers([]float64{0.5, -1, 2, 0, 0.25, 1}, 3)
	if err != nil {
		log.Fatal(err)
	}
	scores, err := network.Run(rows)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d rows: %.2f\n", scores.Rows(), scores.Values())
	// Output: 2 rows: [-1.77 -1.01 -1.67 -1.28 -1.81 -1.07 -1.57 -1.25]
}
