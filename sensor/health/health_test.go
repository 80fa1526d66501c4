package health_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/sensor/health"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const sensors = 3

// fleet simulates units with their own baselines and lives. Wear shows in the first sensor, upwards
// or, in the second mode, downwards. The second sensor is noise, and the third is constant.
type fleet struct {
	seed         uint64
	units, modes int
	life         float64            // the median
	seen         func(life int) int // the rows of a history; all by default
}

func (f fleet) simulate() (d *hmm.Data, left []float64) {
	rng := rand.New(rand.NewPCG(f.seed, 0))
	var values []float64
	var lengths []int
	for unit := range f.units {
		life, baseline, sign := int(f.life*math.Exp(0.2*rng.NormFloat64())), 100+5*rng.NormFloat64(), float64(1-unit%f.modes*2)
		rows := life
		if f.seen != nil {
			rows = min(f.seen(life), life)
		}
		for row := range rows {
			values = append(values, baseline+sign*20*math.Pow(float64(row+1)/float64(life), 3)+0.5*rng.NormFloat64(), rng.NormFloat64(), 7)
		}
		lengths, left = append(lengths, rows), append(left, float64(life-rows))
	}
	return must(hmm.Numbers(values, sensors, lengths...)), left
}

func train(f fleet, o health.Options) *health.Model {
	d, left := f.simulate()
	for _, rows := range left {
		o.Censored = append(o.Censored, rows > 0)
	}
	return must(health.Train(context.Background(), d, o)).Model
}

var (
	usual   = fleet{seed: 1, units: 18, modes: 1, life: 40}
	trained = sync.OnceValue(func() *health.Model { return train(usual, health.Options{Workers: 1}) })
)

// expectSkill predicts new units at three quarters of their lives. Their age alone would miss by a
// fifth of a life.
func expectSkill(t *testing.T, m *health.Model, f fleet) {
	t.Helper()
	f.seed, f.units, f.seen = 2, 40, func(life int) int { return life * 3 / 4 }
	d, left := f.simulate()
	var squares, covered float64
	for i, o := range must(m.Predict(d, 2)) {
		if squares += math.Pow(o.Remaining(0.5)-left[i], 2) / 40; o.Remaining(0.05) <= left[i] && left[i] <= o.Remaining(0.95) {
			covered++
		}
		if sum := floats.Sum(o.Stages); math.Abs(sum-1) > 1e-9 {
			t.Errorf("the stages add up to %v", sum)
		}
	}
	if !(math.Sqrt(squares) < 0.06*f.life) || covered < 33 {
		t.Errorf("the RMSE is %v of %v, and %v of 40 intervals hold the truth", math.Sqrt(squares), f.life, covered)
	}
}

func TestPredictsNewUnits(t *testing.T) { expectSkill(t, trained(), usual) }

func TestLongHistories(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many rows")
	}
	f := fleet{seed: 1, units: 12, modes: 1, life: 3000}
	expectSkill(t, train(f, health.Options{}), f)
}

func TestFindsTwoWaysToFail(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many units")
	}
	f := fleet{seed: 1, units: 30, modes: 2, life: 50}
	m := train(f, health.Options{})
	if len(m.Modes()) != 2 || len(trained().Modes()) != 1 {
		t.Fatalf("found %d modes for 2, and %d for 1", len(m.Modes()), len(trained().Modes()))
	}
	expectSkill(t, m, f)
}

func TestUnitsThatHaveNotFailedLengthenTheLife(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs many units")
	}
	// The mean life is 51. That of the units that fail before the study ends is 41.
	f := fleet{seed: 1, units: 60, modes: 1, life: 50, seen: func(int) int { return 46 }}
	m := train(f, health.Options{})
	if life := floats.Sum(m.Modes()[0].Dwells); math.Abs(life-51) > 4 {
		t.Errorf("the mean life is %v", life)
	}
	expectSkill(t, m, f)
}

func TestGlitchesAndGapsHardlyMatter(t *testing.T) {
	d, _ := fleet{seed: 3, units: 1, modes: 1, life: 40, seen: func(life int) int { return life - 12 }}.simulate()
	want := must(trained().Predict(d, 1))[0].Remaining(0.5)
	for _, row := range []int{0, 3, 15, d.Rows() - 1} {
		for _, x := range []float64{-9999, 1e100, math.NaN()} {
			values := append([]float64(nil), d.Values()...)
			values[sensors*row] = x
			if got := must(trained().Predict(must(hmm.Numbers(values, sensors)), 1))[0].Remaining(0.5); !(math.Abs(got-want) < 3) {
				t.Errorf("%v in row %d changes the life from %v to %v", x, row, want, got)
			}
		}
	}
}

func TestFailsWithinInvertsRemaining(t *testing.T) {
	o := must(trained().Predict(must(hmm.Numbers([]float64{100, 0, 7}, sensors)), 1))[0]
	for _, p := range []float64{0.05, 0.5, 0.95} {
		if got := o.FailsWithin(o.Remaining(p) - 0.5); math.Abs(got-p) > 1e-3 {
			t.Errorf("got %v, want %v", got, p)
		}
	}
	if life := o.Remaining(0.5); math.Abs(life-39) > 5 || o.Stages[0] < 0.99 {
		t.Errorf("a new unit has %v rows left, and stages %v", life, o.Stages)
	}
}

func saved(m *health.Model) string {
	var text strings.Builder
	if err := m.Save(&text); err != nil {
		panic(err)
	}
	return text.String()
}

func TestSameModelForAnyWorkersAndAfterLoading(t *testing.T) {
	want := saved(trained())
	loaded := must(health.Load(strings.NewReader(want)))
	if saved(train(usual, health.Options{Workers: 3})) != want || saved(loaded) != want {
		t.Error("the saved models differ")
	}
	d, _ := fleet{seed: 3, units: 2, modes: 1, life: 40}.simulate()
	if fmt.Sprint(must(loaded.Predict(d, 2))) != fmt.Sprint(must(trained().Predict(d, 1))) {
		t.Error("the predictions differ")
	}
}

func TestTrainRefuses(t *testing.T) {
	nan := math.NaN()
	for cause, c := range map[string]struct {
		values []float64
		o      health.Options
	}{
		"no unit has failed":     {[]float64{1, 2, 3, 4}, health.Options{Censored: []bool{true, true}}},
		"no sensor ever changes": {values: []float64{1, 1, 1, 1}},
		"no value at all":        {values: []float64{1, 2, nan, nan}},
		"number of stages":       {[]float64{1, 2, 3, 4}, health.Options{Stages: 1000}},
	} {
		if _, err := health.Train(t.Context(), must(hmm.Numbers(c.values, 1, 2, 2)), c.o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzLoad(f *testing.F) {
	stored := must(os.ReadFile("testdata/format1.json"))
	must(health.Load(bytes.NewReader(stored)))
	f.Add(stored)
	f.Fuzz(func(_ *testing.T, text []byte) {
		if m, err := health.Load(bytes.NewReader(text)); err == nil {
			_, _ = m.Predict(must(hmm.Numbers(make([]float64, 3*m.Width()), m.Width())), 1) // it must not panic
		}
	})
}

func Example() {
	histories, _ := fleet{units: 9, modes: 1, life: 30}.simulate() // a sequence for each unit, up to its failure
	result, _ := health.Train(context.Background(), histories, health.Options{})

	inService, _ := fleet{seed: 1, units: 1, modes: 1, life: 30, seen: func(life int) int { return life - 3 }}.simulate()
	outlooks, _ := result.Model.Predict(inService, 0)
	fmt.Println("replace it within ten cycles:", outlooks[0].FailsWithin(10) > 0.9)
	// Output: replace it within ten cycles: true
}
