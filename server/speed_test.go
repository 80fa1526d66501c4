package server

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// ladder is a model whose states have the means 0, 1, 2 and so on.
func ladder(states, columns int) string {
	p, e := hmm.Params{Start: slices.Repeat([]float64{1 / float64(states)}, states)}, emit.Gaussian{}
	for state := range states {
		row := slices.Repeat([]float64{0.1 / float64(states)}, states)
		row[state] += 0.9
		p.Transitions = append(p.Transitions, row)
		e.Means = append(e.Means, slices.Repeat([]float64{float64(state)}, columns))
		e.Variances = append(e.Variances, slices.Repeat([]float64{1}, columns))
	}
	p.Emission = e
	var file strings.Builder
	if err := must(hmm.New(p)).Save(&file); err != nil {
		panic(err)
	}
	return file.String()
}

// joined formats so many random numbers, each with its index, and puts a mark between them.
func joined(count int, format, mark string) string {
	rng, items := rand.New(rand.NewPCG(1, 2)), make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, float64(rng.IntN(4000))/1000, i)
	}
	return strings.Join(items, mark)
}

// A sink keeps nothing of an answer, so that only the server is timed.
type sink struct {
	header http.Header
	status int
}

func (s *sink) Header() http.Header          { return s.header }
func (s *sink) WriteHeader(status int)       { s.status = status }
func (*sink) Write(text []byte) (int, error) { return len(text), nil }

// BenchmarkEndpoints times the handler alone. The time of a row should not grow with the rows.
func BenchmarkEndpoints(b *testing.B) {
	models := someModels(b)
	models["m4"], models["m16"] = newFile(b, ladder(4, 1)), newFile(b, ladder(16, 1))
	c := start(b, Config{Models: models})
	numbers := func(rows int) string { return `{"data":[` + joined(rows, "%[1]v", ",") + `]}` }
	for _, e := range []struct {
		name, path, kind string
		body             func(rows int) string
	}{
		{"score", "m16/score", jsonType, numbers},
		{"decode", "m16/decode", jsonType, numbers},
		{"decode-lengths", "m16/decode", jsonType, func(n int) string { return fmt.Sprintf(`{"lengths":[%d],%s`, n, numbers(n)[1:]) }},
		{"decode-lists", "levels/decode", jsonType, func(n int) string { return `{"data":[` + joined(n, "[%v,%d]", ",") + `]}` }},
		{"decode-objects", "levels/decode", jsonType, func(n int) string { return `{"data":[` + joined(n, `{"a":%v,"b":%d}`, ",") + `]}` }},
		{"decode-symbols", "walk/decode", jsonType, func(n int) string { return dataOf(slices.Repeat([]string{"slow", "medium"}, n/2)) }},
		{"decode-table", "m16/decode", "text/csv", func(n int) string { return "x\n" + joined(n, "%[1]v", "\n") }},
		{"posterior", "m4/posterior", jsonType, numbers},
		{"filter", "m4/filter", jsonType, numbers},
		{"forecast", "m16/forecast?steps=10", jsonType, numbers},
		{"classify", "classes/classify", jsonType, numbers},
		{"watch", "anomaly/watch", jsonType, numbers},
		{"watch-times", "anomaly/watch", jsonType, func(n int) string { return `{"times":[` + joined(n, "%[2]d", ",") + `],` + numbers(n)[1:] }},
		{"feed-filter", "m4/streams/a", jsonType, numbers},
		{"feed-alarm", "anomaly/streams/a", jsonType, numbers},
		{"segment", "seg/segment", jsonType, func(n int) string { return `{"text":"` + strings.Repeat("我爱自然语言处理啊。", n/10) + `"}` }},
		{"tag", "pos/tag", jsonType, func(n int) string {
			return `{"sentences":[` + strings.Repeat(`,["the","dog","saw","the","cat"]`, n/5)[1:] + `]}`
		}},
	} {
		for _, rows := range []int{10, 100, 10_000, 100_000} {
			b.Run(fmt.Sprint(e.name, "/", rows), func(b *testing.B) {
				body := []byte(e.body(rows))
				r, w := httptest.NewRequest("POST", "http://localhost/v1/models/"+e.path, bytes.NewReader(body)), &sink{header: http.Header{}}
				r.Header.Set("Content-Type", e.kind)
				b.ReportAllocs()
				for b.Loop() {
					r.Body = io.NopCloser(bytes.NewReader(body))
					if c.ServeHTTP(w, r); w.status != http.StatusOK {
						b.Fatal("the status is ", w.status)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
