package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

const slow = `{"data": ["slow"]}`

func dataOf[T any](rows []T) string { return `{"data": ` + string(must(json.Marshal(rows))) + `}` }

func TestStreamsGoOnExactlyAfterEachRestart(t *testing.T) {
	config, rng := Config{Models: someModels(t), State: t.TempDir()}, rand.New(rand.NewPCG(1, 2))
	var rows [][]float64
	for range 400 {
		rows = append(rows, []float64{5 + rng.NormFloat64(), -4 + rng.NormFloat64()})
	}
	rows[350][1] = 60
	var filtered [][]float64
	var judged []verdict
	for from := 0; from < len(rows); from += 80 {
		c := start(t, config)
		for _, part := range [][][]float64{rows[from:][:1], rows[from+1 : from+80]} {
			filtered = append(filtered, decoded[progress](c.post("levels/streams/pump%2F7", dataOf(part)).wants(t, 200, "")).Filtered...)
			judged = append(judged, decoded[progress](c.post("anomaly/streams/pump%2F7", dataOf(part)).wants(t, 200, "")).Verdicts...)
		}
		check(t, c.Close())
	}
	c := start(t, config)
	c.do("GET", "/v1/models/levels/streams", "").wants(t, 200, `{"name":"pump/7","rows":400,`)
	if !reflect.DeepEqual(filtered, decoded[filtering](c.post("levels/filter", dataOf(rows))).Filtered) {
		t.Error("the filter differs from an unbroken one")
	}
	if !reflect.DeepEqual(judged, decoded[verdicts](c.post("anomaly/watch", dataOf(rows))).Verdicts) || !judged[350].Alarm {
		t.Errorf("the alarm differs from an unbroken one, or missed row 350: %+v", judged[350])
	}
}

func TestARefusedRequestLeavesItsStreamAsItWas(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	c.post("walk/streams/a", `{"data": ["fast"]}`).wants(t, 422, "data[0]")
	c.do("GET", "/v1/models/walk/streams/a", "").wants(t, 404, "no stream")
	for _, s := range []struct{ model, good, bad string }{
		{"levels", `[[5, -4]]`, `[[0, 0], [1e300, 0]]`},
		{"anomaly", `[1]`, `[2, 1e300]`},
		{"anomaly", `["on"]`, `["off", "` + strings.Repeat("x", longestName+1) + `"]`},
	} {
		var states [2][]byte
		for i, name := range []string{"disturbed" + s.good[1:2], "calm" + s.good[1:2]} {
			path := s.model + "/streams/" + strings.ReplaceAll(name, `"`, "")
			if c.post(path, `{"data": `+s.good+`}`).wants(t, 200, `"rows":1`); i == 0 {
				c.post(path, `{"data": `+s.bad+`}`).wants(t, 422, "data[1]")
			}
			c.post(path, `{"data": `+s.good+`}`).wants(t, 200, `"rows":2`)
			states[i] = must(c.streams.open[streamKey{s.model, filepath.Base(path)}].state())
		}
		if string(states[0]) != string(states[1]) {
			t.Errorf("%s: part of %.20s was taken in", s.model, s.bad)
		}
	}
}

func TestAChangedModelRestartsItsStreamsAndSaysSo(t *testing.T) {
	config := Config{Models: someModels(t), State: t.TempDir()}
	trained := string(must(os.ReadFile(config.Models["normal"])))
	config.Models["normal"] = newFile(t, trained)
	c := start(t, config)
	row := dataOf([][]float64{make([]float64, c.models["normal"].current.Load().model.(*alarm).shape.Width)})
	c.post("walk/streams/a", slow).wants(t, 200, `"rows":1,"states"`)
	c.post("normal/streams/a", row).wants(t, 200, `"rows":1,"verdicts"`)

	replace(t, config.Models["walk"], walk+"\n\n")
	replace(t, config.Models["normal"], strings.Replace(trained, `"rows": `, `"rows": 1`, 1))
	c.Reload()
	c.post("walk/streams/a", slow).wants(t, 200, `"rows":2,"states"`)
	c.post("normal/streams/a", row).wants(t, 200, `"rows":1,"restarted":"the model has changed`)
	check(t, c.Close())

	replace(t, config.Models["walk"], otherWalk)
	c = start(t, config)
	c.post("walk/streams/a", `{}`).wants(t, 400, "")
	c.post("walk/streams/a", slow).wants(t, 200, `"rows":1,"restarted":"the model has changed, so the 2 earlier rows`)
	c.post("walk/streams/a", slow).wants(t, 200, `"rows":2,"states"`)
}

func TestStreamsOutlastARunWithoutTheirModel(t *testing.T) {
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "streams.jsonl"), must(os.ReadFile("testdata/streams-1.jsonl")), 0o666))
	c := start(t, Config{State: folder})
	c.post("anomaly/streams/a", `{"data": [3]}`).wants(t, 200, `"rows":3,"verdicts"`)
	if _, err := New(Config{State: folder}); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second server on the folder: %v", err)
	}
	check(t, c.Close())
	start(t, Config{Models: someModels(t), State: folder}).post("walk/streams/a", slow).wants(t, 200, `"rows":2,"states"`)
}

func TestADamagedStateFileIsLeftAlone(t *testing.T) {
	path, saved := filepath.Join(t.TempDir(), "streams.jsonl"), must(os.ReadFile("testdata/streams-1.jsonl"))
	check(t, os.WriteFile(path, saved[:len(saved)-9], 0o666))
	if _, err := New(Config{State: filepath.Dir(path)}); err == nil || !strings.Contains(err.Error(), "streams.jsonl: line 3") {
		t.Errorf("got %v", err)
	}
	if len(must(os.ReadFile(path))) != len(saved)-9 {
		t.Error("the file was changed")
	}
}

func FuzzStateFile(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/streams-1.jsonl"))))
	c := start(f, Config{Models: someModels(f)})
	f.Fuzz(func(t *testing.T, file string) {
		if clear(c.streams.open); c.streams.read(strings.NewReader(file)) == nil {
			c.post("walk/streams/a", slow).wants(t, 200, "filtered")
		}
	})
}

func TestStreamsAreLimitedInNumberAndIdleTime(t *testing.T) {
	c := start(t, Config{Models: someModels(t), MaxStreams: 3})
	for i := range 3 {
		c.post(fmt.Sprint("walk/streams/", i), slow).wants(t, 200, "")
	}
	c.post("walk/streams/3", slow).wants(t, 429, "3 streams are open")
	c.post("walk/streams/"+strings.Repeat("x", longestName+1), slow).wants(t, 400, "256 bytes")
	c.do("DELETE", "/v1/models/walk/streams/0", "").wants(t, 200, `"rows":1`)
	c.post("walk/streams/3", slow).wants(t, 200, "")

	c.streams.open[streamKey{"walk", "1"}].used = time.Now().Add(-DefaultStreamIdle - time.Second)
	c.tidy()
	c.do("GET", "/v1/models/walk/streams/1", "").wants(t, 404, "idle")
	c.post("walk/streams/2", slow).wants(t, 200, `"rows":2`)
}
