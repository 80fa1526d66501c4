package words_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm/speech/internal/samples"
	"github.com/gohmm/hmm/speech/words"
)

func Example() {
	// Whistles stand in for sounds from audio.ReadFile.
	model, err := words.Train(context.Background(), []words.Recording{
		{Sound: samples.Say(" ad ", 1), Text: "up"},
		{Sound: samples.Say(" hb ", 2), Text: "down"},
	}, words.Options{Components: 1})
	if err != nil {
		log.Fatal(err)
	}
	recogniser, err := model.NewRecogniser(words.Grammar{Connected: true})
	if err != nil {
		log.Fatal(err)
	}
	transcript, err := recogniser.Recognise(samples.Say(" hb hb   ad", 3))
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range transcript.Words {
		fmt.Printf("%.1f s: %s\n", word.Start, word.Text)
	}
	// Output:
	// 0.1 s: down
	// 0.4 s: down
	// 0.9 s: up
}
