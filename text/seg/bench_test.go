//go:build unix

package seg_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gohmm/hmm/text/seg"
)

// benchText is the file named by SEG_TEXT, or else the training text of PKU without its spaces.
func benchText(b *testing.B) string {
	if path := os.Getenv("SEG_TEXT"); path != "" {
		return string(must(os.ReadFile(path)))
	}
	return strings.Join(raw(corpus(b, "pku/train.txt.gz")), "\n")
}

func cpuSeconds(b *testing.B) float64 {
	var used syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9
}

// BenchmarkCut reports processor time, as bench/seg does for the peers.
func BenchmarkCut(b *testing.B) {
	text, m := benchText(b), seg.Default()
	lines := strings.Split(text, "\n")
	s := seg.New(m, seg.Options{})
	accurate := seg.New(must(seg.TrainAccurate(b.Context(), corpus(b, "pku/train.txt.gz"), 0)), seg.Options{})
	everything := seg.New(m, seg.Options{Search: true, Tags: true, Confidence: true})
	personal := seg.New(m, seg.Options{})
	for _, w := range must(s.NewWords(strings.NewReader(text), 0)) {
		check(b, personal.Add(seg.Entry{Word: w.Text}))
	}
	var words []string
	var tokens []seg.Token
	run := func(name string, pass func()) {
		b.Run(name, func(b *testing.B) {
			best := 0.0
			for b.Loop() {
				began := cpuSeconds(b)
				pass()
				best = max(best, float64(len(text))/1e6/(cpuSeconds(b)-began))
			}
			b.ReportMetric(best, "MB/s")
		})
	}
	byLine := func(name string, cut func(line string)) {
		run(name, func() {
			for _, line := range lines {
				cut(line)
			}
		})
	}
	byLine("Cut", func(line string) { words = s.Cut(line) })
	byLine("AppendWords", func(line string) { words = s.AppendWords(words[:0], line) })
	byLine("AppendTokens", func(line string) { tokens = s.AppendTokens(tokens[:0], line) })
	byLine("AllOptions", func(line string) { tokens = everything.AppendTokens(tokens[:0], line) })
	byLine("UserWords", func(line string) { words = personal.Cut(line) })
	byLine("Accurate", func(line string) { words = accurate.Cut(line) })
	run("StreamPlain", func() { check(b, s.Stream(io.Discard, strings.NewReader(text), seg.Plain, 1)) })
	run("StreamJSON", func() { check(b, s.Stream(io.Discard, strings.NewReader(text), seg.JSON, 1)) })
}
