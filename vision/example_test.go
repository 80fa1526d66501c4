package vision_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/gohmm/hmm/vision"
)

func ExampleSegment() {
	img := &image.Gray{Rect: image.Rect(0, 0, 6, 3), Stride: 6, Pix: []uint8{
		20, 31, 90, 99, 25, 22,
		28, 85, 97, 88, 93, 30,
		24, 19, 27, 95, 33, 21,
	}}
	s, err := vision.Segment(context.Background(), img, vision.Options{States: 2})
	if err != nil {
		log.Fatal(err)
	}
	for y := range 3 {
		fmt.Printf("%d\n", s.Labels.Pix[6*y:][:6])
	}
	// Output:
	// [0 0 1 1 0 0]
	// [0 1 1 1 1 0]
	// [0 0 0 1 0 0]
}
