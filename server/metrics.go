package server

import (
	"fmt"
	"net/http"

	// Prometheus's own client would add a sixth to the start of every other command.
	"github.com/VictoriaMetrics/metrics"
)

// meters is what /metrics gives, beside the figures of the process.
type meters struct {
	*metrics.Set
	reloads, failedReloads, failedSaves *metrics.Counter
}

func (s *Server) startMeters() {
	metrics.ExposeMetadata(true) // the type of each metric; the library has only this one switch, for the whole program
	set := metrics.NewSet()
	s.meters = meters{set, set.NewCounter("hmm_reloads_total"), set.NewCounter("hmm_reload_failures_total"), set.NewCounter("hmm_save_failures_total")}
	s.streams.restarted, s.streams.expired = set.NewCounter("hmm_streams_restarted_total"), set.NewCounter("hmm_streams_expired_total")
	set.NewGauge("hmm_streams", func() float64 { return float64(s.streams.count()) })
	set.NewGauge("hmm_stale_models", func() (stale float64) {
		for _, slot := range s.models {
			if slot.current.Load().problem != "" {
				stale++
			}
		}
		return stale
	})
}

// tally returns what counts a request for an operation.
func (m meters) tally(operation string) func(status int, seconds float64) {
	bounds := []float64{0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10}
	durations := m.GetOrCreatePrometheusHistogramExt(fmt.Sprintf("hmm_request_duration_seconds{operation=%q}", operation), bounds)
	counter := func(status int) *metrics.Counter {
		return m.GetOrCreateCounter(fmt.Sprintf(`hmm_requests_total{operation=%q,code="%d"}`, operation, status))
	}
	answered := counter(http.StatusOK)
	return func(status int, seconds float64) {
		if durations.Update(seconds); status == http.StatusOK {
			answered.Inc()
		} else {
			counter(status).Inc()
		}
	}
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
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	s.meters.WritePrometheus(w)
	metrics.WriteProcMetrics(w)
}
