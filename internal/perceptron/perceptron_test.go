package perceptron

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gohmm/hmm/internal/pack"
)

// The reference keeps plain tables, and adds them up after every tick.
func TestAgainstPlainTables(t *testing.T) {
	const classes, features, ticks, step = 7, 90, 300, 0.5
	var now, mean [features][classes]float64
	var all []uint64
	for f := range features {
		all = append(all, Mix(Hash("feature"), uint64(f)))
	}
	random, trainer := rand.New(rand.NewPCG(1, 2)), NewTrainer(classes, step)
	for range ticks {
		f, good, bad := random.IntN(features), random.IntN(classes), random.IntN(classes)
		trainer.Update(all[f:f+1], good, bad)
		trainer.Tick()
		now[f][good] += step
		now[f][bad] -= step
		for f := range now {
			for class, weight := range now[f] {
				mean[f][class] += weight / ticks
			}
		}
	}
	check := func(w *Weights, table *[features][classes]float64, tolerance float64) {
		t.Helper()
		var got, want [classes]float64
		for n := range features {
			w.Sum(got[:], append(all[:n+1:n+1], Hash("unknown")))
			for class := range want {
				if want[class] += table[n][class]; math.Abs(got[class]-want[class]) > tolerance {
					t.Fatalf("%d features, class %d: got %v, want %v", n+1, class, got[class], want[class])
				}
			}
		}
	}
	check(&trainer.Weights, &now, 0)

	format, stored := pack.Format{Kind: "test", Version: 1}, new(bytes.Buffer)
	writer := format.NewWriter()
	trainer.Average(0).Put(writer, "w")
	if _, err := writer.WriteTo(stored); err != nil {
		t.Fatal(err)
	}
	file, err := format.Read(stored)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Get(file, "w", classes)
	if err != nil {
		t.Fatal(err)
	}
	check(loaded, &mean, 0.02)
	if _, err := Get(file, "w", 3*classes); err == nil {
		t.Error("rows of the wrong length passed")
	}
}

func TestWeightsStopAtTheLimit(t *testing.T) {
	trainer, feature := NewTrainer(3, 1), []uint64{Hash("x")}
	for range 3 * limit {
		trainer.Update(feature, 0, 1)
	}
	var got [3]float64
	if trainer.Sum(got[:], feature); got != [3]float64{limit, -limit, 0} {
		t.Errorf("got %v", got)
	}
}
