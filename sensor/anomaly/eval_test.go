package anomaly_test

import (
	"math"
	"testing"

	"github.com/gohmm/hmm/sensor/anomaly"
)

func TestEvaluate(t *testing.T) {
	windows := []anomaly.Window{{First: 200, Last: 299}, {First: 800, Last: 899}}
	for _, c := range []struct {
		alarms []int
		points float64
	}{
		{nil, -2},
		{[]int{149}, -2}, // not scored yet
		{[]int{150}, -2.11},
		{[]int{200, 210, 800}, 2},
		{[]int{250}, math.Tanh(1.25)/math.Tanh(2.5) - 1}, // 2/(1+e^(5p)) - 1 is -tanh(2.5p)
		{[]int{398}, -2 - 0.11*math.Tanh(2.5)},
		{[]int{700, 800}, -0.11},
	} {
		e := anomaly.Evaluate(1000, c.alarms, windows)
		if math.Abs(e.Points-c.points) > 1e-12 || math.Abs(e.Score()-100*(c.points+2)/4) > 1e-9 {
			t.Errorf("%v: got %+v, want %v points", c.alarms, e, c.points)
		}
	}
}
