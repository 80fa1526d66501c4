package gene_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/gohmm/hmm/bio/gene"
)

// A whole genome teaches the model more than these 5,100 bases do.
func Example() {
	text, err := os.ReadFile("testdata/thr.fna")
	if err != nil {
		log.Fatal(err)
	}
	contigs, err := gene.ReadContigs(bytes.NewReader(text), "thr.fna")
	if err != nil {
		log.Fatal(err)
	}
	model, err := gene.Train(contigs, gene.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range model.Find(contigs, 1) {
		fmt.Printf("%d..%d %.10s\n", g.Left, g.Right, g.Protein())
	}
	// Output:
	// 337..2799 MRVLKFGGTS
	// 2801..3733 MVKVYAPASS
	// 3734..5020 MKLYNLKDHN
}
