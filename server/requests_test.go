package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const asTable = "Content-Type: text/csv"

func TestEachWayToSendRowsGivesTheSameAnswer(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	want := string(c.post("levels/posterior", `{"data": [[0, 1], [9, null]]}`).wants(t, 200, "smoothed").body)
	for _, got := range []reply{
		c.post("levels/posterior", "\ufeff "+`{"data": [{"b": 1, "a": 0, "device": "x"}, {"a": 9e0, "b": null}], "lengths": [2]}`+"\r\n"),
		c.post("levels/posterior", `{"Lengths": [2], "Data": [[0, 1], [9, null]]}`),
		c.post("levels/posterior", "b,a\n1,0\n,9\n", asTable),
		c.post("levels/posterior?columns=x,y&decimal=comma&skip=1", "title\nx;y;z\n0,0;1;5\n9;;5\n", "Content-Type: text/plain; charset=utf-8"),
	} {
		got.wants(t, 200, want)
	}
}

func TestTheShortCutForNumbersTakesWhatTheDecoderDoes(t *testing.T) {
	for _, list := range []string{
		`[1]`, "[ 1.5 ,\n-2e-3,0.30000000000000004, 1E+2\t]", `[[1], [2]]`, `[[1, 2], [ 3 , 4 ] ]`, `[[1, 2, 3]]`, `[[1], [2, 3]]`, `[[1, 2], [3], [4]]`,
		`[[1], 2]`, `[1, [2]]`, `[[1, 2], 3, 4]`, `[[[1], 2]]`, `[[1, [2]]]`, `[[], [1]]`, `["1,2"]`, `[{"a": 1, "b": 2}]`, `[true]`, `[1e999]`,
	} {
		for width := 1; width <= 3; width++ {
			var flat, want []float64
			var nested [][]float64
			if json.Unmarshal([]byte(list), &flat) == nil && width == 1 {
				want = flat
			} else if json.Unmarshal([]byte(list), &nested) == nil && !slices.ContainsFunc(nested, func(row []float64) bool { return len(row) != width }) {
				want = slices.Concat(nested...)
			}
			if got := plainNumbers([]byte(list), width, list[1] == '[', 10); !slices.Equal(got, want) {
				t.Errorf("%s in rows of %d: got %v, want %v", list, width, got, want)
			}
		}
	}
}

func TestAForecastTakesItsFutureStepByStep(t *testing.T) {
	got := start(t, Config{Models: someModels(t)}).post("sales/forecast?steps=2", `{"data": [[1, 2, 3]], "future": [[1, 2], [3, 4]]}`).wants(t, 200, "")
	for step, want := range []float64{21, 43} {
		if mean := gjson.GetBytes(got.body, fmt.Sprint("predictions.", step, ".columns.0.mean")).Num; math.Abs(mean-want) > 0.1 {
			t.Errorf("step %d has the mean %v, want %v", step+1, mean, want)
		}
	}
}

func TestADecodingWritesItselfAsTheEncoderWould(t *testing.T) {
	const name = "a\"<b>\n"
	for _, notes := range [][]string{nil, {"a guess", name}} {
		type plain struct {
			Path    []string `json:"path"`
			LogProb float64  `json:"logprob"`
			remarks
		}
		got := must(encode(&decoding{[]quoted{quote("x"), quote(name)}, -1.5, remarks{notes}}))
		if want := must(json.Marshal(plain{[]string{"x", name}, -1.5, remarks{notes}})); string(got) != string(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRowsOfMixedSequencesKeepTheirPlaces(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	const mixed = "who,speed\nann,slow\nbob,slow\nann,fast\nbob,slow\nann,fast\n"
	c.post("walk/decode?sequence=who", mixed, asTable).wants(t, 200, `["walk","walk","run","walk","run"]`)
	c.post("walk/filter?sequence=who", mixed, asTable).wants(t, 200, `[[1,0],[1,0],[0,1],[1,0],[0,1]]`)
	bob := decoded[scores](c.post("walk/score?sequence=who", mixed, asTable)).Sequences[1]
	if bob.Sequence != "bob" || bob.Steps != 2 || math.Abs(float64(bob.LogLik)-math.Log(0.8*0.9*0.8)) > 1e-12 {
		t.Errorf("got %+v", bob)
	}
	c.post("walk/score", `{"data": ["fast"]}`).wants(t, 200, `"loglik":null`)
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	for _, bad := range []struct {
		path, body string
		status     int
		cause      string
	}{
		{"none/decode", `{}`, 404, `no model "none"; there are acts, anomaly`},
		{"walk/segment", `{}`, 404, "has no segment; it has decode"},
		{"seg/streams/a", `{}`, 404, "has no streams"},
		{"walk/encode", `{}`, 404, "no such path"},
		{"walk/streams", `{}`, 405, "takes GET, not POST"},
		{"walk/decode", ``, 400, "empty"},
		{"walk/decode", "speed\nslow\n", 400, "text/csv"},
		{"walk/decode", "\x1f\x8b\x08", 415, "gzipped"},
		{"walk/decode", `{"data": ["slow"`, 400, "broken at byte 16"},
		{"walk/decode", `{"data": ["slow"]} {}`, 400, "broken at byte 20"},
		{"walk/decode", "{\"data\": [\"\xff\"]}", 400, "not UTF-8"},
		{"walk/decode", `{"data": ` + strings.Repeat("[", 20000), 400, "depth"},
		{"walk/decode", `{"data": []}`, 400, "at least one row"},
		{"walk/decode", `{"data": "slow"}`, 400, "must be a list"},
		{"walk/forecast", `{"data": ["slow"], "steps": 3}`, 400, `unknown key "steps"`},
		{"walk/forecast?step=3", `{"data": ["slow"]}`, 400, `unknown option "step"; forecast has steps`},
		{"walk/forecast?steps=0", `{"data": ["slow"]}`, 400, "from 1 up"},
		{"walk/forecast?level=90", `{"data": ["slow"]}`, 400, "between 0 and 1"},
		{"walk/forecast?steps=1&steps=2", `{"data": ["slow"]}`, 400, "more than once"},
		{"walk/forecast?steps=501", `{"data": ["slow", "slow"], "lengths": [1, 1]}`, 413, "at most 1000 steps"},
		{"walk/decode?sequence=who", `{"data": ["slow"]}`, 400, "is for a table"},
		{"walk/decode", `{"data": ["slow", "quick"]}`, 422, `data[1], column 1: unknown symbol "quick"`},
		{"walk/decode", `{"data": ["slow", "fast"], "lengths": [1, 1]}`, 422, "data[1]: the model gives this observation probability 0"},
		{"walk/filter", `{"data": ["slow", "fast"], "lengths": [1, 1]}`, 422, "data[1]: the model gives this observation probability 0"},
		{"walk/decode", `{"data": ["slow"], "lengths": [9223372036854775807, 9223372036854775807, 3]}`, 422, "add up to the 1 rows"},
		{"levels/decode", `{"data": [1, 2]}`, 422, "data[0]: the row 1 does not have one value for each column; there are 2"},
		{"levels/decode", `{"data": [[1, "2"]]}`, 422, `data[0], column 2: "2" is text`},
		{"levels/decode", `{"data": [[1, 1e999]]}`, 422, "too large"},
		{"levels/decode", `{"data": [[[1, 2], [3, 4]]]}`, 422, `"lengths" separates`},
		{"levels/decode", `{"data": [{"a": 1, "B": 2}]}`, 422, `the key "b" is absent`},
		{"anomaly/watch", `{"data": [1, 2], "times": [1]}`, 422, "each of the 2 rows"},
		{"anomaly/watch", `{"data": [1, 2], "times": [1, "2026-01-01"]}`, 422, "times[1]"},
		{"anomaly/watch", `{"data": [1], "times": ["20260101"]}`, 422, "times[0]"},
		{"levels/decode", `{"data": [[1, 2], [3], [4, 5, 6]]}`, 422, "data[1]: the row [3]"},
		{"sales/forecast", `{"data": [[1, 2, 3]]}`, 422, `"future", in a JSON body, must have`},
		{"sales/forecast?steps=2", `{"data": [[1, 2, 3]], "future": [[1, 2]]}`, 422, "each of the 2 steps"},
		{"sales/forecast?steps=2", `{"data": [[1, 2, 3]], "future": [[1, 2, 3], [4]]}`, 422, "future[0] must have a value for each"},
		{"sales/forecast?steps=2", `{"data": [[1, 2, 3]], "future": [[1, 2], [3, null]]}`, 422, "future[1]: a future covariate is missing"},
		{"classes/classify?reject=1", `{"data": [1]}`, 400, "below 1"},
		{"seg/segment", `{}`, 400, `"text" is absent`},
		{"seg/segment?tags=maybe", `{"text": "a"}`, 400, "true or false"},
		{"pos/tag", `{}`, 400, "either"},
		{"pos/tag", `{"sentences": [[]]}`, 422, "empty"},
		{"pos/tag", `{"sentences": ["the wombat"]}`, 400, "sentences"},
	} {
		c.post(bad.path, bad.body).wants(t, bad.status, bad.cause)
	}
	c.post("walk/decode", "speed\nslow\nquick\n", asTable).wants(t, 422, "line 3")
	c.post("walk/decode?header=perhaps", "slow\n", asTable).wants(t, 400, "one of no, yes")
	c.post("seg/segment", "\xce\xd2", asTable).wants(t, 400, "not UTF-8")
}

func TestLimits(t *testing.T) {
	c := start(t, Config{Models: someModels(t), MaxBody: 2 << 20})
	c.post("walk/decode", strings.Repeat(" ", 2<<20+1)).wants(t, 413, "more than 2097152 bytes")
	c.post("seg/segment", strings.Repeat("a", longestText+1), asTable).wants(t, 413, "1048576 bytes")
	c.models["walk"].current.Load().model.(*chain).shape.maxRows = 2
	c.post("walk/decode", `{"data": ["slow", "slow"]}`).wants(t, 200, "path")
	c.post("walk/decode", `{"data": ["slow", "slow", "slow"]}`).wants(t, 413, "at most 2 rows")
	c.post("walk/decode", "slow\nslow\nslow\n", asTable).wants(t, 413, "at most 2 rows")
	c.models["levels"].current.Load().model.(*chain).shape.maxRows = 1
	c.post("levels/decode", `{"data": [[1, 2]]}`).wants(t, 200, "path")
	c.post("levels/decode", `{"data": [[1, 2], [3, 4]]}`).wants(t, 413, "at most 1 rows")
}

func TestALargeModelTakesFewerRows(t *testing.T) {
	stays := strings.Repeat("0.0005, ", 1999) + "0.0005"
	slow := strings.Replace(levels, `"columns"`, `"durations": [[`+stays+`], [1]], "columns"`, 1)
	c := start(t, Config{Models: map[string]string{"levels": newFile(t, levels), "slow": newFile(t, slow)}})
	if small, large := c.models["levels"].description().MaxRows, c.models["slow"].description().MaxRows; small != mostRows || large > small/5 {
		t.Errorf("the limits are %d and %d rows", small, large)
	}
	wide := ladder(2, 500)
	start(t, Config{Models: map[string]string{"wide": newFile(t, wide)}}).
		post("wide/forecast?steps=1000", dataOf([][]float64{make([]float64, 500)})).wants(t, 413, "steps in a request")
}

func TestOnlyLoopbackIsAllowedWithoutAToken(t *testing.T) {
	for address, open := range map[string]bool{"127.0.0.1:1": false, "[::1]:1": false, "LocalHost:1": false, ":1": true, "0.0.0.0:1": true, "[::]:1": true, "name.invalid:1": true} {
		if _, err := allowedAddress(address, ""); errors.Is(err, ErrNeedsToken) != open {
			t.Errorf("%s: %v", address, err)
		}
		if _, err := allowedAddress(address, secret); err != nil {
			t.Errorf("%s with a token: %v", address, err)
		}
	}
	if _, err := New(Config{Token: "short"}); err == nil {
		t.Error("a short token was taken")
	}
}

func TestOtherOriginsAreRefused(t *testing.T) {
	c := start(t, Config{})
	const path, body = "seg/segment", `{"text": "a"}`
	c.post(path, body, "Origin: http://localhost:8466").wants(t, 200, "tokens")
	c.post(path, body, "Host: [::1]:8466", "Sec-Fetch-Site: same-origin").wants(t, 200, "tokens")
	c.post(path, body, "Origin: http://localhost:3000").wants(t, 403, "another origin")
	c.post(path, body, "Sec-Fetch-Site: same-site").wants(t, 403, "another origin")
	c.do("GET", "/v1/models", "", "Host: name.invalid:8466", "Sec-Fetch-Site: same-origin").wants(t, 403, "only to localhost")
	if got := c.do("GET", "/v1/models", "", "Origin: http://localhost:3000").header.Get("Access-Control-Allow-Origin"); got != "" {
		t.Errorf("%s may read the answer", got)
	}
}

func TestATokenGuardsAllButThePagesAndTheHealthCheck(t *testing.T) {
	c := start(t, Config{Models: someModels(t), Token: secret})
	for _, e := range examples {
		if e.name != "health" {
			c.do(e.method, e.path, e.body).wants(t, 401, "Bearer TOKEN")
			c.do(e.method, e.path, e.body, "Authorization: Bearer "+secret[1:]).wants(t, 401, "wrong")
		}
		c.do(e.method, e.path, e.body, "Authorization: Bearer "+secret, "Host: name.invalid").wants(t, 200, "")
	}
	c.do("GET", "/metrics", "").wants(t, 401, "")
	c.do("GET", "/healthz", "").wants(t, 200, "ok")
	c.do("GET", "/", "").wants(t, 200, "<title>")
}

func TestMetricsCountRequests(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	for _, body := range []string{`{"data": ["slow"]}`, `{"data": ["slow"]}`, `{`} {
		c.post("walk/streams/a", body)
	}
	for _, line := range []string{
		`hmm_requests_total{operation="feed",code="200"} 2`, `hmm_requests_total{operation="feed",code="400"} 1`,
		`hmm_request_duration_seconds_bucket{operation="feed",le="+Inf"} 3`, `hmm_request_duration_seconds_count{operation="feed"} 3`,
		"# TYPE hmm_streams gauge\nhmm_streams 1",
	} {
		c.do("GET", "/metrics", "").wants(t, 200, "\n"+line+"\n")
	}
}

func FuzzBody(f *testing.F) {
	c := start(f, Config{Models: someModels(f)})
	for i, e := range examples {
		f.Add(uint8(i), e.body, false)
		f.Add(uint8(i), "a,b\n1,2\n", true)
	}
	f.Fuzz(func(t *testing.T, example uint8, body string, isText bool) {
		e := examples[int(example)%len(examples)]
		got := c.do(e.method, e.path, body, map[bool]string{true: asTable, false: "Content-Type: " + jsonType}[isText])
		taken := got.status == 200 && e.body != "" && !isText
		if got.status >= 500 || !json.Valid(got.body) || taken && !json.Valid([]byte(strings.TrimSpace(strings.TrimPrefix(body, "\ufeff")))) {
			t.Errorf("%s: got %d %s", got.asked, got.status, got.body)
		}
	})
}
