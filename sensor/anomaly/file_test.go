package anomaly_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gohmm/hmm/sensor/anomaly"
)

func saved(w *anomaly.Watcher) *bytes.Buffer {
	var file bytes.Buffer
	if err := anomaly.Save(&file, map[string]*anomaly.Watcher{"pump": w}); err != nil {
		panic(err)
	}
	return &file
}

func TestAResumedWatcherGoesOnExactly(t *testing.T) {
	cyclic, modes := daily(1), machine(1, 1)
	values := source(func(step int) []float64 { return append(cyclic(step), modes(step)...) }).with(900, 910, set(math.NaN())).series(1500)[0].Values
	r := random(1)
	var names []string // far more than a watcher keeps
	for range 1500 {
		names = append(names, strconv.Itoa(r.IntN(1+r.IntN(600))))
	}
	for symbols, update := range map[bool]func(*anomaly.Watcher, int) anomaly.Result{
		false: func(w *anomaly.Watcher, step int) anomaly.Result {
			return must(w.Update(float64(step*stepSeconds), values[2*step:][:2]...))
		},
		true: func(w *anomaly.Watcher, step int) anomaly.Result {
			result := must(w.UpdateSymbol(math.NaN(), names[step]))
			result.Expected = 0 // NaN equals nothing
			return result
		},
	} {
		o := anomaly.Options{Width: 2, Period: anomaly.Day, Policy: anomaly.Policy{FalseAlarms: 1e-3}}
		if symbols {
			o.Width, o.Symbols = 1, true
		}
		steady, broken := must(anomaly.New(o)), must(anomaly.New(o))
		for step := range 1500 {
			if slices.Contains([]int{0, 3, 170, 905, 1250}, step) {
				broken = must(anomaly.Resume(saved(broken)))["pump"]
			} else if step == 777 {
				if err := json.Unmarshal(must(json.Marshal(broken)), broken); err != nil {
					t.Fatal(err)
				}
			}
			if got, want := update(broken, step), update(steady, step); got != want && (got.Score > 0 || want.Score > 0) {
				t.Fatalf("step %d: got %+v, want %+v", step, got, want)
			}
		}
		if saved(broken).String() != saved(steady).String() {
			t.Error("the states differ at the end")
		}
	}
}

func TestWatchersOfAModelLeaveItAlone(t *testing.T) {
	var before, after bytes.Buffer
	m := trained(t, daily(1), anomaly.Options{})
	err := m.Save(&before)
	learning := m.NewWatcher()
	learning.Learn()
	fault := func() source { return daily(2).with(100, 2000, func(_ int, row []float64) { row[0] += 30 }) }
	if alarms := watch(t, learning, fault(), 2000); firstFrom(alarms, 1500).step < 2000 {
		t.Errorf("the new level never became normal: %+v", alarms)
	}
	if err := errors.Join(err, m.Save(&after)); err != nil || before.String() != after.String() {
		t.Fatalf("the model changed: %v", err)
	}
	if alarms := watch(t, must(anomaly.Load(&after)).NewWatcher(), fault(), 2000); firstFrom(alarms, 1500).step > 1600 {
		t.Errorf("the fault became normal: %+v", alarms)
	}
}

func TestAStoredModelOpens(t *testing.T) {
	text := string(must(os.ReadFile("testdata/model.json")))
	w := must(anomaly.Load(strings.NewReader(text))).NewWatcher()
	if must(w.Update(0, 20.5)).Alarm || !must(w.Update(1, 10)).Alarm {
		t.Error("the model does not tell 10 from its states at 0 and 20")
	}
	if _, err := anomaly.Resume(strings.NewReader(text)); !errors.Is(err, anomaly.ErrModel) {
		t.Error(err)
	}
	for _, change := range [][3]string{
		{`"weights": [`, `"weights": [1, `, "moves"}, {`"variances": [`, `"variances": [-`, "variances"},
		{`"width": 1`, `"width": 2`, "columns"}, {`"format": 1`, `"format": 2`, "format 2"},
	} {
		if _, err := anomaly.Load(strings.NewReader(strings.Replace(text, change[0], change[1], 1))); err == nil || !strings.Contains(err.Error(), change[2]) {
			t.Errorf("%s: got %v", change[1], err)
		}
	}
}

func FuzzResume(f *testing.F) {
	numbers, symbols := learner(1), must(anomaly.New(anomaly.Options{Symbols: true}))
	for step, event := range session(1, 60) {
		must(numbers.Update(float64(step), float64(step%7)))
		must(symbols.UpdateSymbol(0, event))
	}
	f.Add(saved(numbers).Bytes())
	f.Add(saved(symbols).Bytes())
	f.Fuzz(func(_ *testing.T, text []byte) {
		watchers, _ := anomaly.Resume(bytes.NewReader(text))
		for _, w := range watchers {
			for step := range 250 {
				_, _ = w.Update(float64(step), float64(step*step%17)) // it must not panic
				_, _ = w.UpdateSymbol(float64(step), strconv.Itoa(step%40))
			}
			_, _ = w.HMM()
		}
	})
}
