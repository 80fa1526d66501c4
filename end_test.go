package hmm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
)

func TestEndWeightsHoldWithoutObservations(t *testing.T) {
	p := modelW().Params()
	p.End = []float64{0, 1}
	m := must(hmm.New(p))
	// The paths of two steps are 0 1 and 1 1.
	const switched, stayed, count = 0.6 * 0.1, 0.4 * 0.8, 2000
	within(t, 1e-12, "score", must(m.Scores(letters(".."))), math.Log(switched+stayed))

	_, states, err := m.Sample(1, slices.Repeat([]int{2}, count)...)
	shares := make([]float64, 2)
	for row, state := range must(states, err) {
		shares[row%2] += float64(state) / count
	}
	within(t, 0.03, "first state", shares[:1], stayed/(switched+stayed))
	within(t, 1e-9, "last state", shares[1:], 1)

	p.Start = []float64{1, 0}
	_, _, err = must(hmm.New(p)).Sample(1, 2, 1)
	refused(t, err, "no sequence end at step 1")
}
