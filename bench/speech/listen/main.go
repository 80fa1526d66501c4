// Command listen is the least program that listens for a wake word, as a device would have it.
// It takes a model's file, and WAV on standard input.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/wake"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: listen MODEL < SOUND")
	}
	if err := listen(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func listen(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	model, err := wake.ReadModel(file)
	if err != nil {
		return err
	}
	sound, err := audio.NewReader(os.Stdin)
	if err != nil {
		return err
	}
	return model.Listen(sound, wake.DefaultSensitivity, func(d wake.Detection) error {
		_, err := fmt.Println(d.Start, d.End, d.Score)
		return err
	})
}
