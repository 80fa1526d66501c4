package reps_test

import (
	"fmt"
	"log"
	"math"

	"github.com/gohmm/hmm/sensor/reps"
)

func ExampleCount() {
	var knee []float64 // in degrees; five squats of 48 frames
	for frame := range 5 * 48 {
		knee = append(knee, 130+40*math.Cos(2*math.Pi*float64(frame)/48))
	}
	found, err := reps.Count(knee, reps.Options{Width: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(found))
	// Output: 5
}
