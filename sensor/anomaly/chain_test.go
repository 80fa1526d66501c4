package anomaly

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The watcher takes its own forward step, which must agree with the core's.
func TestBeliefsMatchTheFilter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	row := func(step int) []float64 {
		x := []float64{float64(step/7%3) + r.NormFloat64()/2, 100 * r.ExpFloat64()}
		if step%11 == 10 {
			x[step%2] = math.NaN()
		}
		return x
	}
	w, _ := New(Options{Width: 2})
	for step := range 1000 {
		_, _ = w.Update(math.NaN(), row(step)...)
	}
	w.state.Frozen = true
	w.state.restart()
	m, err := w.HMM()
	if err != nil || m.States() < 3 {
		t.Fatal(m, err)
	}
	filter := m.NewFilter()
	for step := range 200 {
		x := row(step)
		_, _ = w.Update(math.NaN(), x...)
		want, _ := filter.Update(x...)
		for j, got := range w.state.Chain.Belief {
			// The two start from slightly different beliefs, and soon forget them.
			if step > 50 && !(math.Abs(got-want[j]) < 1e-9) {
				t.Fatalf("step %d, state %d: got %v, want %v", step, j, got, want[j])
			}
		}
	}
}
