package wake_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gohmm/hmm/speech/internal/samples"
	"github.com/gohmm/hmm/speech/wake"
)

func Example() {
	// Whistles stand in for sounds from audio.ReadFile, and from a microphone.
	var clips []wake.Clip
	for take := range 3 {
		clips = append(clips, wake.Clip{Sound: samples.Say(" head ", take)})
	}
	model, err := wake.Train(context.Background(), clips, wake.Options{})
	if err != nil {
		log.Fatal(err)
	}
	stream := samples.Say("cage bed  head   fade", 7)
	listener, err := model.NewListener(stream.Rate, wake.DefaultSensitivity)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range listener.Hear(stream.Samples) {
		fmt.Printf("heard from %.1f to %.1f s\n", d.Start, d.End)
	}
	// Output: heard from 1.0 to 1.4 s
}
