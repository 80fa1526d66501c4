// Package audio turns sound files and streams into the features that speech models take.
//
// A [Reader] decodes WAV, FLAC or raw PCM to one channel. An [Extractor] makes mel-frequency
// cepstra of that, by way of a [Resampler], a [Filterbank] and a [Cepstrum]. Each of those stages
// takes its input in pieces of any size, keeps constant memory, and gives the same numbers however
// the input was cut.
package audio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// The sampling rates that are accepted, in hertz.
const (
	minRate = 4000
	maxRate = 384000
)

// maxSeconds is the longest sound that is read whole. A stream has no limit.
const maxSeconds = 4 * 3600

// Sound is one channel of samples, with full scale at ±1.
type Sound struct {
	Samples []float32
	Rate    int // samples per second
}

// Seconds is the sound's duration.
func (s Sound) Seconds() float64 { return float64(len(s.Samples)) / float64(s.Rate) }

// ReadFile reads a WAV or FLAC file, at the given rate, or at its own if that is 0.
func ReadFile(path string, rate int) (s Sound, err error) {
	file, err := os.Open(path)
	if err != nil {
		return Sound{}, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	r, err := NewReader(file)
	if err == nil {
		s, err = r.ReadAll(rate)
	}
	if err != nil {
		return Sound{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// ReadAll returns the rest of the sound at the given rate, or at its own if that is 0.
func (r *Reader) ReadAll(rate int) (Sound, error) {
	if rate == 0 {
		rate = r.rate
	}
	resampler, err := NewResampler(r.rate, rate)
	if err != nil {
		return Sound{}, err
	}
	s := Sound{Rate: rate}
	for {
		samples, err := r.Next()
		if errors.Is(err, io.EOF) {
			s.Samples = slices.Clip(resampler.Flush(s.Samples))
			return s, nil
		}
		if err != nil {
			return Sound{}, err
		}
		if s.Samples = resampler.Append(s.Samples, samples); s.Seconds() > maxSeconds {
			return Sound{}, fmt.Errorf("it is longer than %d hours; split it", maxSeconds/3600)
		}
	}
}

func checkRate(rate int) error {
	if rate < minRate || rate > maxRate {
		return fmt.Errorf("the sampling rate is %d Hz; it must be from %d to %d", rate, minRate, maxRate)
	}
	return nil
}

// extend returns x with n more values, and those values, which are not cleared.
func extend[T any](x []T, n int) (all, added []T) {
	all = slices.Grow(x, n)[:len(x)+n]
	return all, all[len(x):]
}

// drop removes the first n values of x, keeping its memory.
func drop[T any](x []T, n int) []T { return x[:copy(x, x[n:])] }
