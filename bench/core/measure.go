package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/gohmm/hmm"
)

// line has the fields of the peers' script.
type line struct {
	Workload   string   `json:"workload"`
	Op         string   `json:"op"`
	Peer       string   `json:"peer"`
	Seconds    float64  `json:"seconds"`
	LogLik     *float64 `json:"loglik"`
	Steps      int      `json:"steps"`
	NsPerStep  float64  `json:"ns_per_step"`
	CPUSeconds float64  `json:"cpu_seconds"`
}

// stopwatch keeps the best of several runs.
type stopwatch struct {
	began         time.Time
	cpuBegan      time.Duration
	best, bestCPU time.Duration
}

func (s *stopwatch) start() { s.cpuBegan, s.began = cpuTime(), time.Now() }

func (s *stopwatch) stop() {
	s.best, s.bestCPU = min(s.best, time.Since(s.began)), min(s.bestCPU, cpuTime()-s.cpuBegan)
}

// measure repeats an operation by the rule that the peers' script uses.
func (w *workload) measure(op string, workers int) (line, error) {
	const minRuns, maxRuns, patience = 2, 15, 700 * time.Millisecond
	watch := stopwatch{best: math.MaxInt64, bestCPU: math.MaxInt64}
	logLik, err := w.run(op, workers, &watch)
	deadline := time.Now().Add(patience)
	for runs := 1; err == nil && (runs < minRuns || runs < maxRuns && time.Now().Before(deadline)); runs++ {
		logLik, err = w.run(op, workers, &watch)
	}
	l := line{Op: op, Peer: "hmm", Seconds: watch.best.Seconds(), CPUSeconds: watch.bestCPU.Seconds(), Steps: w.data.Rows()}
	l.NsPerStep = math.Round(l.Seconds/float64(l.Steps)*1e11) / 100
	if !math.IsInf(logLik, 0) {
		l.LogLik = &logLik
	}
	return l, err
}

func (w *workload) run(op string, workers int, watch *stopwatch) (logLik float64, err error) {
	if op == "fit" {
		return w.fit(workers, watch)
	}
	watch.start()
	defer watch.stop()
	switch op {
	case "score":
		return w.model.Score(w.data, hmm.Workers(workers))
	case "decode":
		path, err := w.model.Decode(w.data, hmm.Workers(workers))
		return path.LogProb, err
	case "posterior":
		posterior, err := w.model.Posterior(w.data, hmm.Workers(workers))
		return posterior.LogLik, err
	case "filter":
		return w.filter()
	}
	return 0, fmt.Errorf("there is no operation %q", op)
}

// fit times one iteration, E and M step, from one report to the next as is done for hmmlearn.
// It returns the log-likelihood after the first update.
func (w *workload) fit(workers int, watch *stopwatch) (float64, error) {
	result, err := hmm.Fit(context.Background(), w.data, hmm.Spec{
		Init: w.model, Plain: true, Iterations: 2, Tolerance: new(0.0), Workers: workers,
		Progress: func(p hmm.Progress) {
			if p.Iteration == 1 {
				watch.start()
			} else {
				watch.stop()
			}
		},
	})
	if err != nil {
		return 0, err
	}
	return result.History[1], nil
}

// filter feeds the observations one at a time.
func (w *workload) filter() (logLik float64, err error) {
	f, columns := w.model.NewFilter(), len(w.model.Input().Columns)
	for sequence := range w.data.Sequences() {
		f.Reset()
		for row, end := w.data.Bounds(sequence); row < end && err == nil; row++ {
			if w.symbols != nil {
				_, err = f.UpdateSymbol(w.symbols[row])
			} else {
				_, err = f.Update(w.values[row*columns:][:columns]...)
			}
		}
		logLik += f.LogLik()
	}
	return logLik, err
}
