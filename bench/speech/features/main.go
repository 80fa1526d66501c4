// Command features writes the features of each sound file beside it, as raw float64 values, so that
// a peer can be trained on the same numbers.
package main

import (
	"encoding/binary"
	"log"
	"os"

	"github.com/gohmm/hmm/audio"
)

func main() {
	for _, path := range os.Args[1:] {
		if err := convert(path); err != nil {
			log.Fatal(err)
		}
	}
}

func convert(path string) error {
	sound, err := audio.ReadFile(path, 0)
	if err != nil {
		return err
	}
	features, err := sound.Features()
	if err != nil {
		return err
	}
	raw, err := binary.Append(nil, binary.LittleEndian, features)
	if err != nil {
		return err
	}
	return os.WriteFile(path+".f64", raw, 0o600)
}
