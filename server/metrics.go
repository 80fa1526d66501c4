package server

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The metrics are written here in Prometheus's text format, because its client libraries do work
// at the start of the program, which every other command would pay for.

// buckets has the upper bounds of the histogram of durations, in seconds.
var buckets = [...]float64{0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10}

type metrics struct {
	tallies                             map[string]*tally // by operation; complete before the first request
	reloads, failedReloads, failedSaves atomic.Int64
}

func (m *metrics) of(operation string) *tally {
	if m.tallies == nil {
		m.tallies = map[string]*tally{}
	}
	if m.tallies[operation] == nil {
		m.tallies[operation] = &tally{counts: counts{statuses: map[int]int64{}}}
	}
	return m.tallies[operation]
}

type tally struct {
	sync.Mutex
	counts
}

type counts struct {
	statuses map[int]int64
	within   [len(buckets)]int64
	requests int64
	seconds  float64
}

func (t *tally) add(status int, took time.Duration) {
	t.Lock()
	defer t.Unlock()
	t.statuses[status]++
	t.requests++
	t.seconds += took.Seconds()
	first, _ := slices.BinarySearch(buckets[:], took.Seconds())
	for i := first; i < len(buckets); i++ {
		t.within[i]++
	}
}

func (t *tally) snapshot() counts {
	t.Lock()
	defer t.Unlock()
	c := t.counts
	c.statuses = maps.Clone(c.statuses)
	return c
}

// A recorder notes the status of an answer.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (s *Server) writeMetrics(w http.ResponseWriter, _ *http.Request) {
	var text []byte
	family := func(name, kind, help string) {
		text = fmt.Appendf(text, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	single := func(name, kind, help string, value int64) {
		family(name, kind, help)
		text = fmt.Appendln(text, name, value)
	}
	operations := slices.Sorted(maps.Keys(s.metrics.tallies))
	family("hmm_requests_total", "counter", "Requests that were answered.")
	for _, name := range operations {
		statuses := s.metrics.tallies[name].snapshot().statuses
		for _, status := range slices.Sorted(maps.Keys(statuses)) {
			text = fmt.Appendf(text, "hmm_requests_total{operation=%q,code=\"%d\"} %d\n", name, status, statuses[status])
		}
	}
	family("hmm_request_duration_seconds", "histogram", "Time from a request's headers to its answer.")
	for _, name := range operations {
		text = s.metrics.tallies[name].snapshot().appendHistogram(text, name)
	}
	var stale int64
	for _, slot := range s.models {
		if slot.current.Load().problem != "" {
			stale++
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	single("hmm_streams", "gauge", "Streams that are open.", int64(s.streams.count()))
	single("hmm_streams_restarted_total", "counter", "Streams that had to begin afresh.", s.streams.restarted.Load())
	single("hmm_streams_expired_total", "counter", "Streams that were dropped when idle.", s.streams.expired.Load())
	single("hmm_save_failures_total", "counter", "Times that the streams could not be saved.", s.metrics.failedSaves.Load())
	single("hmm_reloads_total", "counter", "Changed models that were taken up.", s.metrics.reloads.Load())
	single("hmm_reload_failures_total", "counter", "Changed models that were refused.", s.metrics.failedReloads.Load())
	single("hmm_stale_models", "gauge", "Models whose file is now bad, so that an older version is served.", stale)
	single("go_goroutines", "gauge", "Goroutines that exist.", int64(runtime.NumGoroutine()))
	single("go_memstats_heap_alloc_bytes", "gauge", "Bytes of the heap that are in use.", int64(memory.HeapAlloc))
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(text) // the client may have gone
}

func (c counts) appendHistogram(text []byte, operation string) []byte {
	const series = "hmm_request_duration_seconds_%s{operation=%q%s} %v\n"
	for i, bound := range buckets {
		text = fmt.Appendf(text, series, "bucket", operation, fmt.Sprintf(`,le="%g"`, bound), c.within[i])
	}
	text = fmt.Appendf(text, series, "bucket", operation, `,le="+Inf"`, c.requests)
	text = fmt.Appendf(text, series, "sum", operation, "", c.seconds)
	return fmt.Appendf(text, series, "count", operation, "", c.requests)
}
