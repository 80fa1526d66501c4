package report_test

import (
	"fmt"
	"io"
	"log"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report"
)

func Example() {
	model, err := hmm.New(hmm.Params{
		States: []string{"calm", "wild"}, Start: []float64{1, 0}, Transitions: [][]float64{{0.98, 0.02}, {0.1, 0.9}},
		Emission: emit.Gaussian{Means: [][]float64{{0}, {0}}, Variances: [][]float64{{1}, {9}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	data, _, err := model.Sample(1, 500)
	if err != nil {
		log.Fatal(err)
	}
	file := io.Discard // or os.Create("page.html")
	if err := (report.Page{Title: "Regimes", Model: model, Data: data}).Write(file); err != nil {
		log.Fatal(err)
	}
	for _, sentence := range report.Sentences(hmm.Trained{Model: model}) {
		fmt.Println(sentence)
	}
	// Output:
	// calm lasts 50 steps on average, and then comes wild.
	// wild lasts 10 steps on average, and then comes calm.
}
