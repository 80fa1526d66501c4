package anomaly_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/sensor/anomaly"
)

// A source makes the row of each step. Steps are five minutes apart.
type source func(step int) []float64

const stepSeconds, stepsPerDay = 300, 288

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func noise(seed uint64) source {
	r := random(seed)
	return func(int) []float64 { return []float64{r.NormFloat64()} }
}

// machine idles at 0 and works at 20, for about 50 steps at a time, in every column.
func machine(seed uint64, columns int) source {
	r, level := random(seed), 0.0
	return func(int) (row []float64) {
		if r.Float64() < 0.02 {
			level = 20 - level
		}
		for range columns {
			row = append(row, level+r.NormFloat64())
		}
		return row
	}
}

func daily(seed uint64) source {
	return noise(seed).with(0, math.MaxInt, func(step int, row []float64) {
		row[0] += 10 * math.Sin(2*math.Pi*float64(step)/stepsPerDay)
	})
}

// with changes the rows from one step up to another.
func (s source) with(from, to int, change func(step int, row []float64)) source {
	return func(step int) []float64 {
		row := s(step)
		if from <= step && step < to {
			change(step, row)
		}
		return row
	}
}

func set(x float64) func(int, []float64) { return func(_ int, row []float64) { row[0] = x } }

func (s source) series(steps int) []anomaly.Series {
	var d anomaly.Series
	for step := range steps {
		d.Values, d.Times = append(d.Values, s(step)...), append(d.Times, float64(step*stepSeconds))
	}
	return []anomaly.Series{d}
}

type alarm struct {
	step int
	anomaly.Result
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func learner(width int) *anomaly.Watcher {
	return must(anomaly.New(anomaly.Options{Width: width, Period: anomaly.Day}))
}

func trained(t *testing.T, s source, o anomaly.Options) *anomaly.Model {
	o.Width, o.Period, o.States = len(s(0)), anomaly.Day, 3
	return must(anomaly.Train(t.Context(), s.series(3000), anomaly.Training{Options: o}))
}

func watch(t *testing.T, w *anomaly.Watcher, s source, steps int) (alarms []alarm) {
	t.Helper()
	for step := range steps {
		r := must(w.Update(float64(step*stepSeconds), s(step)...))
		if !(r.Score >= 0 && r.Score <= 1000) {
			t.Fatalf("step %d scores %v", step, r.Score)
		}
		if r.Alarm {
			alarms = append(alarms, alarm{step, r})
		}
	}
	return alarms
}

func firstFrom(alarms []alarm, step int) alarm {
	if i := slices.IndexFunc(alarms, func(a alarm) bool { return a.step >= step }); i >= 0 {
		return alarms[i]
	}
	return alarm{step: math.MaxInt}
}

func TestFaultsAreFoundAndNamed(t *testing.T) {
	skipIfShort(t)
	const onset = 2000 + stepsPerDay/4 + 16 // the top of a daily cycle
	r := random(9)
	for name, c := range map[string]struct {
		normal      func(seed uint64) source
		rows, delay int
		fault       func(int, []float64)
		causes      []anomaly.Cause
		column      int
	}{
		"spike":               {noise, 1, 0, set(9), []anomaly.Cause{anomaly.Range, anomaly.Surprise}, 0},
		"between the states":  {func(seed uint64) source { return machine(seed, 1) }, 1, 0, set(10), []anomaly.Cause{anomaly.Surprise}, 0},
		"night value at noon": {daily, 1, 0, set(-5), []anomaly.Cause{anomaly.Cycle, anomaly.Surprise}, 0},
		"a low day":           {daily, 100, 50, func(_ int, row []float64) { row[0] -= 2 }, []anomaly.Cause{anomaly.Cycle}, 0},
		"stuck":               {noise, 400, 51, set(0.1), []anomaly.Cause{anomaly.Stuck}, 0},
		"more noise": {
			func(seed uint64) source { return machine(seed, 1) }, 400, 300,
			func(_ int, row []float64) { row[0] += 2*r.Float64()*math.Sqrt(3) - math.Sqrt(3) }, []anomaly.Cause{anomaly.Likelihood, anomaly.Surprise}, 0,
		},
		"one column out of step": {
			func(seed uint64) source { return machine(seed, 4) }, 1, 0,
			func(_ int, row []float64) { row[2] = 20 - row[2] }, []anomaly.Cause{anomaly.Surprise}, 2,
		},
	} {
		for mode, w := range map[string]*anomaly.Watcher{
			"learning": learner(len(c.normal(1)(0))), "trained": trained(t, c.normal(1), anomaly.Options{}).NewWatcher(),
		} {
			alarms := watch(t, w, c.normal(2).with(onset, onset+c.rows, c.fault), 3000)
			a, early := firstFrom(alarms, onset), slices.IndexFunc(alarms, func(a alarm) bool { return a.step >= onset })
			if a.step > onset+c.delay || !slices.Contains(c.causes, a.Cause) || a.Column != c.column || early > 3 {
				t.Errorf("%s, %s: got %+v", name, mode, alarms)
			}
		}
	}
}

func TestSlowDriftIsSeenBeforeAFixedThresholdIsCrossed(t *testing.T) {
	skipIfShort(t)
	const onset, steps = 3000, 6000
	drifting := func(s source) source {
		return s.with(onset, steps, func(step int, row []float64) { row[0] += 0.001 * float64(step-onset) })
	}
	for name, normal := range map[string]func(uint64) source{
		"noise": noise, "daily": daily, "machine": func(seed uint64) source { return machine(seed, 1) },
	} {
		// The tightest fixed threshold that the normal rows stay under.
		values := drifting(normal(2)).series(steps)[0].Values
		highest := slices.Max(values[:onset])
		crossed := onset + slices.IndexFunc(values[onset:], func(x float64) bool { return x > highest+0.5 })
		for mode, w := range map[string]*anomaly.Watcher{"learning": learner(1), "trained": trained(t, normal(1), anomaly.Options{}).NewWatcher()} {
			a := firstFrom(watch(t, w, drifting(normal(2)), steps), onset)
			if t.Logf("%s, %s: %s after %d rows, the threshold after %d", name, mode, a.Cause, a.step-onset, crossed-onset); a.step >= crossed {
				t.Fail()
			}
		}
	}
}

func TestAwkwardStreamsGiveFewAlarms(t *testing.T) {
	for name, c := range map[string]struct {
		rows source
		most int
	}{
		"constant":        {noise(1).with(0, 5000, set(0.1)), 0},
		"constant start":  {noise(1).with(0, 1000, set(0)), 3},
		"constant middle": {noise(1).with(1000, 4000, set(0)), 2},
		"late start":      {noise(1).with(0, 1000, set(math.NaN())), 1},
		"missing stretch": {daily(1).with(2000, 2130, set(math.NaN())), 2},
		"far from zero":   {noise(1).with(0, 5000, func(_ int, row []float64) { row[0] += 1e9 }), 1},
		"new level":       {noise(1).with(2000, 5000, func(_ int, row []float64) { row[0] += 30 }), 3},
		"extremes":        {noise(1).with(0, 500, set(0)).with(500, 501, set(1e100)).with(900, 901, set(-1e100)), 5},
	} {
		if alarms := watch(t, learner(1), c.rows, 5000); len(alarms) > c.most {
			t.Errorf("%s: got %+v", name, alarms)
		}
	}
}

func TestAGlitchHidesNothingLater(t *testing.T) {
	for _, at := range []int{0, 20, 1000} {
		rows := noise(1).with(at, at+1, set(3.4e38)).with(2000, 2001, set(10))
		if alarms := watch(t, learner(1), rows, 2500); firstFrom(alarms, 2000).step != 2000 || len(alarms) > 4 {
			t.Errorf("glitch at %d: got %+v", at, alarms)
		}
	}
}

func TestAGapInTimeIsNoSurprise(t *testing.T) {
	w, rows := learner(1), daily(3)
	watch(t, w, rows, 3000)
	for step := 3000 + stepsPerDay/2; step < 3300; step++ {
		if r := must(w.Update(float64(step*stepSeconds), rows(step)...)); r.Alarm {
			t.Fatalf("step %d: %+v", step, r)
		}
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains many models")
	}
}

func TestTheBudgetIsKept(t *testing.T) {
	skipIfShort(t)
	const steps = 30_000
	skewed := func(seed uint64) source {
		return noise(seed).with(0, math.MaxInt, func(_ int, row []float64) { row[0] = math.Exp(row[0]) })
	}
	for name, normal := range map[string]func(uint64) source{"noise": noise, "skewed": skewed} {
		for _, rate := range []float64{1e-3, 1e-5} {
			o := anomaly.Options{Policy: anomaly.Policy{FalseAlarms: rate}}
			for mode, w := range map[string]*anomaly.Watcher{"learning": must(anomaly.New(o)), "trained": trained(t, normal(1), o).NewWatcher()} {
				const settled = 2000 // a learner needs some scores to go by
				alarms := slices.DeleteFunc(watch(t, w, normal(2), settled+steps), func(a alarm) bool { return a.step < settled })
				got, want := float64(len(alarms)), rate*steps
				if t.Logf("%s, %s: %v alarms for a budget of %v", name, mode, got, want); got > 1.5*want+2 || got < want/3-1 {
					t.Fail()
				}
			}
		}
	}
}

// session gives the events of a door that is opened, used and closed.
func session(seed uint64, steps int) (events []string) {
	r := random(seed)
	for len(events) < steps {
		events = append(events, "open")
		for r.Float64() < 0.7 {
			events = append(events, []string{"read", "write"}[r.IntN(2)])
		}
		events = append(events, "close")
	}
	return events
}

func TestSymbols(t *testing.T) {
	o := anomaly.Options{Symbols: true}
	model := must(anomaly.Train(t.Context(), []anomaly.Series{{Symbols: session(1, 2000)}}, anomaly.Training{Options: o}))
	first, second := session(2, 1000), session(3, 500)
	events := slices.Concat(first, []string{"write", "close"}, second, []string{"", "read", "format", "close"}, second)
	want := []int{len(first), len(first) + len(second) + 4}
	for mode, w := range map[string]*anomaly.Watcher{"learning": must(anomaly.New(o)), "trained": model.NewWatcher()} {
		var got []int
		for step, event := range events {
			if must(w.UpdateSymbol(math.NaN(), event)).Alarm {
				got = append(got, step)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: alarms at %v, want %v", mode, got, want)
		}
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	w, rows := learner(2), machine(1, 2)
	watch(t, w, rows, 3000)
	values := rows.series(1000)[0].Values
	if n := testing.AllocsPerRun(1, func() {
		for row := range slices.Chunk(values, 2) {
			must(w.Update(math.NaN(), row...))
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkUpdate(b *testing.B) {
	w, values := learner(1), daily(1).series(100 * stepsPerDay)[0].Values
	for step := 0; b.Loop(); step++ {
		must(w.Update(float64(step*stepSeconds), values[step%len(values)]))
	}
}
