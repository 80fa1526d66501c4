package wake

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/gohmm/hmm/audio"
)

// A Detection is one time that the word was heard.
type Detection struct {
	Start, End float64 // seconds from the start of the stream
	Score      float64 // higher is surer; it is at least the listener's threshold
}

// DefaultSensitivity keeps the threshold that training set.
const DefaultSensitivity = 0.5

// hold is how many frames a candidate waits for a better one.
const hold = 10

// A Listener follows one stream, in constant memory. It is for one goroutine at a time.
type Listener struct {
	extractor *audio.Extractor
	spotter   *spotter
	review    *review // nil unless the model's verifier is usable
	threshold float64
	least     float64   // the lowest score worth holding
	features  []float64 // the latest, which reach back to the start of any candidate
	first     int64     // the frame at which they begin
	best      candidate // not yet reported, if its score is finite
	found     []Detection
}

// NewListener returns a Listener for samples at the given rate. Sensitivity is from 0 to 1: a higher
// one misses less, and gives more false alarms.
func (m *Model) NewListener(rate int, sensitivity float64) (*Listener, error) {
	const span = 3.0 // of thresholds, from one end of the scale to the other
	if !(sensitivity >= 0 && sensitivity <= 1) {
		return nil, errors.New("the sensitivity must be from 0 to 1")
	}
	extractor, err := audio.NewExtractor(rate)
	if err != nil {
		return nil, err
	}
	threshold := m.threshold + span*(DefaultSensitivity-sensitivity)
	l := &Listener{extractor: extractor, spotter: m.newSpotter(), threshold: threshold, least: threshold, best: candidate{score: math.Inf(-1)}}
	if m.knowsSpeech() {
		l.spotter.voice = &voice{original: m.mixtures}
	}
	if m.verifier.usable() {
		l.review, l.least = &review{verifier: &m.verifier}, threshold-reviewMargin
	}
	return l, nil
}

// Hear takes in the next samples, and returns the detections that they settle, which are valid
// until the next call. However the stream is cut, the detections are the same.
func (l *Listener) Hear(samples []float32) []Detection {
	const most = 1 << 14
	l.found = l.found[:0]
	for ; len(samples) > 0; samples = samples[min(most, len(samples)):] {
		l.advance(l.extractor.Append(l.features, samples[:min(most, len(samples))]))
	}
	return l.found
}

// Flush ends the stream, and returns the last detections.
func (l *Listener) Flush() []Detection {
	l.found = l.found[:0]
	l.advance(l.extractor.Flush(l.features))
	l.report()
	return l.found
}

// advance takes the kept features with more after them.
func (l *Listener) advance(features []float64) {
	fresh := features[len(l.features):]
	l.features = features
	l.spotter.advance(fresh, l.consider)
	needed := len(l.spotter.tokens)*longestStay + hold
	if old := len(features)/audio.Dimensions - needed; old > needed {
		l.features, l.first = slices.Delete(features, 0, old*audio.Dimensions), l.first+int64(old)
	}
}

func (l *Listener) consider(c candidate) {
	if c.score >= l.least && c.score > l.best.score {
		l.best = c
	}
	if c.end-l.best.end >= hold {
		l.report()
	}
}

func (l *Listener) report() {
	c := l.best
	if math.IsInf(c.score, -1) {
		return
	}
	l.best.score = math.Inf(-1)
	if l.review != nil {
		c.score = l.review.score(c, l.features[(c.start-l.first)*audio.Dimensions:(c.end-l.first)*audio.Dimensions])
	}
	if c.score >= l.threshold {
		l.found = append(l.found, Detection{float64(c.start) / audio.FrameRate, float64(c.end) / audio.FrameRate, c.score})
		l.spotter.forget(c.mostlyOver())
	}
}

// Listen hears a stream to its end, and calls found for each detection as soon as it is settled.
// It stops at the first error, which may be one from found.
func (m *Model) Listen(r *audio.Reader, sensitivity float64, found func(Detection) error) error {
	l, err := m.NewListener(r.Rate(), sensitivity)
	if err != nil {
		return err
	}
	for {
		samples, err := r.Next()
		var detections []Detection
		if err == nil {
			detections = l.Hear(samples)
		} else {
			detections = l.Flush()
		}
		for _, d := range detections {
			if err := found(d); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
