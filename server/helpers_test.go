package server

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const (
	// walk starts walking, and never walks fast.
	walk = `{"states": ["walk", "run"], "start": [1, 0], "transitions": [[0.9, 0.1], [0.2, 0.8]], "columns": ["speed"],
		"emission": {"type": "categorical", "symbols": ["slow", "medium", "fast"], "probabilities": [[0.8, 0.2, 0], [0, 0.3, 0.7]]}}`
	levels = `{"start": [0.5, 0.5], "transitions": [[0.9, 0.1], [0.1, 0.9]], "columns": ["a", "b"],
		"emission": {"type": "gaussian_diag", "means": [[0, 0], [10, -10]], "variances": [[1, 1], [1, 4]]}}`
	// sales is price + 10 × adverts.
	sales = `{"start": [1], "transitions": [[1]], "columns": ["sales", "price", "adverts"],
		"emission": {"type": "regression", "covariates": 2, "intercepts": [[0]], "coefficients": [[[1, 10]]], "variances": [[1]]}}`
	secret = "0123456789abcdef"
)

var otherWalk = strings.Replace(walk, "[0.9, 0.1]", "[0.5, 0.5]", 1)

func someModels(t testing.TB) map[string]string {
	return map[string]string{
		"walk": newFile(t, walk), "levels": newFile(t, levels), "sales": newFile(t, sales), "classes": "../classify/testdata/format1.json",
		"normal": "../sensor/anomaly/testdata/model.json", "pos": "../text/tag/testdata/trigram.tag", "acts": "../text/tag/testdata/acts.tag",
	}
}

// examples has a good request for each operation, in an order in which all succeed.
var examples = []struct{ name, method, path, body string }{
	{"score", "POST", "/v1/models/walk/score", `{"data": ["slow", "fast", "fast"], "lengths": [2, 1]}`},
	{"decode", "POST", "/v1/models/walk/decode", `{"data": ["slow", null, "fast"]}`},
	{"posterior", "POST", "/v1/models/levels/posterior", `{"data": [[0, 1], {"a": 9, "b": null}]}`},
	{"filter", "POST", "/v1/models/levels/filter", `{"data": [[0, 1]]}`},
	{"forecast", "POST", "/v1/models/levels/forecast?steps=2", `{"data": [[0, 1]]}`},
	{"forecast", "POST", "/v1/models/walk/forecast", `{"data": ["slow"]}`},
	{"classify", "POST", "/v1/models/classes/classify", `{"data": [0.1, 0.2, 0.4]}`},
	{"watch", "POST", "/v1/models/anomaly/watch", `{"data": [1, 2], "times": ["2026-01-01", "2026-01-02"]}`},
	{"segment", "POST", "/v1/models/seg/segment?tags&confidence=true", `{"text": "我爱自然语言处理"}`},
	{"tag", "POST", "/v1/models/pos/tag", `{"sentences": [["the", "wombat"]]}`},
	{"feed", "POST", "/v1/models/walk/streams/a", `{"data": ["slow"]}`},
	{"feed", "POST", "/v1/models/anomaly/streams/a", `{"data": ["login", "logout"]}`},
	{"stream", "GET", "/v1/models/walk/streams/a", ""},
	{"streams", "GET", "/v1/models/walk/streams", ""},
	{"close", "DELETE", "/v1/models/walk/streams/a", ""},
	{"model", "GET", "/v1/models/walk", ""},
	{"models", "GET", "/v1/models", ""},
	{"health", "GET", "/healthz", ""},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFile(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "model.json")
	replace(t, path, text)
	return path
}

// replace gives the file a new identity, as "hmm fit" does, since two writes may fall in one tick of the clock.
func replace(t testing.TB, path, text string) {
	check(t, os.WriteFile(path+".new", []byte(text), 0o666))
	check(t, os.Rename(path+".new", path))
}

// A client calls a server without a socket.
type client struct{ *Server }

func start(t testing.TB, c Config) client {
	t.Helper()
	c.Log = log.New(io.Discard, "", 0)
	s, err := New(c)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return client{s}
}

// listen serves on loopback until stop is called, or the test ends.
func (c client) listen(t testing.TB) (url string, stop func()) {
	l := must(c.Listen("127.0.0.1:0"))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- c.Serve(ctx, l) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return "http://" + l.Addr().String(), stop
}

type reply struct {
	asked  string
	status int
	header http.Header
	body   []byte
}

// do takes headers as "Name: value".
func (c client) do(method, path, body string, headers ...string) reply {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	r.Host = "localhost:8466"
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		}
	}
	c.ServeHTTP(w, r)
	return reply{method + " " + path + " " + body[:min(len(body), 80)], w.Code, w.Header(), w.Body.Bytes()}
}

func (c client) post(path, body string, headers ...string) reply {
	return c.do("POST", "/v1/models/"+path, body, headers...)
}

// wants checks the status, and for some text in the answer or its error.
func (r reply) wants(t testing.TB, status int, text string) reply {
	t.Helper()
	got := string(r.body)
	if r.status >= 400 {
		got = decoded[fault](r).Error
	}
	if r.status != status || !strings.Contains(got, text) {
		t.Errorf("%s: got %d %.300s, want %d with %q", r.asked, r.status, got, status, text)
	}
	return r
}

func decoded[T any](r reply) (value T) {
	if err := json.Unmarshal(r.body, &value); err != nil {
		panic(r.asked + ": " + string(r.body))
	}
	return value
}
