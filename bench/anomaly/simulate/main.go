// Simulate measures false alarms on normal streams, and how soon a slow drift is noticed, beside a
// fixed threshold. Each figure is over 20 seeds.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/sensor/anomaly"
)

const (
	seeds       = 20
	normalRows  = 5000
	driftRows   = 4000
	driftPerRow = 0.001 // in standard deviations of the noise
	stepSeconds = 300
)

// A stream gives the level at each row, to which noise of deviation 1 is added.
type stream struct {
	name  string
	level func(row int, last float64, r *rand.Rand) float64
}

func (s stream) draw(seed uint64, rows int) (d anomaly.Series) {
	r, level := rand.New(rand.NewPCG(seed, 0)), 0.0
	for row := range rows {
		level = s.level(row, level, r)
		d.Times = append(d.Times, float64(row*stepSeconds))
		d.Values = append(d.Values, level+r.NormFloat64()+driftPerRow*float64(max(row-normalRows, 0)))
	}
	return d
}

// A detector gives the rows of a stream that raise alarms. It may train on normal data first.
type detector func(normal, d anomaly.Series) []int

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func watcher(states int, trained bool) detector {
	o := anomaly.Options{States: states, Period: anomaly.Day}
	return func(normal, d anomaly.Series) (alarms []int) {
		w := must(anomaly.New(o))
		if trained {
			w = must(anomaly.Train(context.Background(), []anomaly.Series{normal}, anomaly.Training{Options: o})).NewWatcher()
		}
		for row, x := range d.Values {
			if must(w.Update(d.Times[row], x)).Alarm {
				alarms = append(alarms, row)
			}
		}
		return alarms
	}
}

// fixed is the tightest pair of thresholds that the normal data stays within.
func fixed(normal, d anomaly.Series) (alarms []int) {
	low, high := slices.Min(normal.Values), slices.Max(normal.Values)
	for row, x := range d.Values {
		if x < low || x > high {
			alarms = append(alarms, row)
		}
	}
	return alarms
}

func main() {
	fmt.Println("stream,detector,false_alarms_per_10000_rows,median_delay")
	for _, s := range []stream{
		{"steady", func(int, float64, *rand.Rand) float64 { return 0 }},
		{"daily cycle", func(row int, _ float64, _ *rand.Rand) float64 {
			return 10 * math.Sin(2*math.Pi*float64(row*stepSeconds)/anomaly.Day)
		}},
		{"two modes", func(_ int, last float64, r *rand.Rand) float64 {
			if r.Float64() < 0.02 {
				return 20 - last
			}
			return last
		}},
	} {
		report(s, "learning", watcher(0, false))
		report(s, "learning with one state", watcher(1, false))
		report(s, "trained", watcher(0, true))
		report(s, "trained with one state", watcher(1, true))
		report(s, "fixed threshold", fixed)
	}
}

func report(s stream, name string, detect detector) {
	var delays []int
	falseAlarms := 0
	for seed := range uint64(seeds) {
		alarms := append(detect(s.draw(seeds+seed, normalRows), s.draw(seed, normalRows+driftRows)), normalRows+driftRows)
		early, _ := slices.BinarySearch(alarms, normalRows)
		falseAlarms, delays = falseAlarms+early, append(delays, alarms[early]-normalRows)
	}
	slices.Sort(delays)
	fmt.Printf("%s,%s,%.1f,%d\n", s.name, name, float64(falseAlarms)*10000/(seeds*normalRows), delays[seeds/2])
}
