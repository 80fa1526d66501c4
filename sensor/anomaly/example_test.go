package anomaly_test

import (
	"fmt"
	"log"
	"math"

	"github.com/gohmm/hmm/sensor/anomaly"
)

// A pump rests and runs by turns. A current halfway between the two is in range, and still wrong.
func Example() {
	w, err := anomaly.New(anomaly.Options{Columns: []string{"current"}})
	if err != nil {
		log.Fatal(err)
	}
	for second := range 2000 {
		current := float64(second/30%2*8) + math.Sin(float64(second))/10
		if second == 1500 {
			current = 4
		}
		result, err := w.Update(float64(second), current)
		if err != nil {
			log.Fatal(err)
		}
		if result.Alarm {
			fmt.Println(second, result.Cause)
		}
	}
	// Output: 1500 surprise
}
