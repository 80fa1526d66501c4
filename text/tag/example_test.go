package tag_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/gohmm/hmm/text/tag"
)

func Example() {
	var corpus tag.Corpus
	for _, sentence := range []string{"the dog runs", "the cat sleeps", "a cat runs"} {
		corpus.Add(strings.Fields(sentence), []string{"D", "N", "V"})
	}
	model, err := tag.Train(context.Background(), &corpus, tag.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Tag([]string{"the", "wombat", "sleeps"}))
	// Output: [D N V]
}

func ExampleSpans() {
	words := []string{"Ada", "Lovelace", "left", "London"}
	for _, span := range tag.Spans([]string{"B-PER", "I-PER", "O", "B-LOC"}) {
		fmt.Println(span.Type, span.Text(words))
	}
	// Output:
	// PER Ada Lovelace
	// LOC London
}
