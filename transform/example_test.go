package transform_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/transform"
)

// A model of changes finds when a series rises and when it falls. It keeps the transform, so it takes levels.
func Example() {
	levels, err := hmm.Numbers([]float64{10, 11.1, 12, 13.2, 14.1, 13, 12.1, 10.9, 10}, 1)
	if err != nil {
		log.Fatal(err)
	}
	changes, err := levels.Transformed(transform.Transform{{Change: transform.Diff}})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := hmm.Fit(context.Background(), changes, hmm.Spec{States: 2, Emission: emit.Gaussian{}})
	if err != nil {
		log.Fatal(err)
	}
	path, err := fit.Model.Decode(levels)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.States[1:]) // the first row has no change
	// Output: [1 1 1 1 0 0 0 0]
}

func ExampleQuantiles() {
	column := transform.Column{Edges: transform.Quantiles([]float64{1, 2, 4, 6, 8, 9}, 3)}
	bin, err := column.Apply(5, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(column.Edges, column.Bins()[int(bin)])
	// Output: [3 7] (3,7]
}
