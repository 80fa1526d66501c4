// Package reps counts repetitions of a movement in joint angles, keypoints or any other columns of
// numbers. It needs no training and no name for the exercise.
//
// [Count] first finds the lag at which the recording most resembles itself. It then fits a ring of
// states, one for each phase of the movement, beside one state for anything else, and counts the
// turns of the best path. A [Counter] does the same as frames arrive.
package reps

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxColumns is the most numbers in a frame.
const MaxColumns = 1000

// DefaultStates is the default of Options.States.
const DefaultStates = 8

// Options says what a frame holds.
type Options struct {
	Width int // numbers in a frame
	// Keypoints lists the columns that are points of a body, if any are: see [FindKeypoints].
	Keypoints []Keypoint
	// States is the number of phases in the ring: even, and from 4 to 12. With 1 there is no
	// hidden Markov model, and swings past a threshold are counted.
	States int
}

func (o *Options) settle() error {
	o.States = cmp.Or(o.States, DefaultStates)
	if o.Width < 1 || o.Width > MaxColumns {
		return fmt.Errorf("a frame has %d columns, and must have from 1 to %d", o.Width, MaxColumns)
	}
	if o.States != 1 && (o.States < 4 || o.States > 12 || o.States%2 != 0) {
		return errors.New("states must be 1, 4, 6, 8, 10 or 12")
	}
	for _, p := range o.Keypoints {
		if min(p.X, p.Y, p.Confidence+1) < 0 || max(p.X, p.Y, p.Confidence) >= o.Width {
			return fmt.Errorf("the keypoint %+v is not within %d columns", p, o.Width)
		}
	}
	return nil
}

// A Repetition is the frames, counted from 0, in which the body leaves its resting pose and is back.
type Repetition struct{ Start, End int }

// Count finds the repetitions in evenly spaced frames, which lie end to end. A value that is NaN
// or infinite is missing, and so is a whole frame of zeros if it has more than three columns.
func Count(frames []float64, o Options) ([]Repetition, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	if len(frames)%o.Width != 0 {
		return nil, fmt.Errorf("%d numbers do not make whole frames of %d", len(frames), o.Width)
	}
	m := newMotion(frames, o, true)
	found, err := m.count(o.States, lenient)
	if found == nil && err == nil && o.Keypoints != nil {
		found, err = newMotion(frames, o, false).count(o.States, strict) // the body may move as a whole
	}
	if found == nil && err == nil {
		found = m.single()
	}
	return found, err
}

// A standard is what a movement needs in order to be counted.
type standard struct {
	clarity, evidence float64 // see [rhythm]
	repetitions       int
}

// A recording is taken to hold an exercise. What is left beside that may well hold none.
var (
	lenient = standard{evidence: 0.2, repetitions: 2}
	strict  = standard{clarity: 0.2, evidence: 0.6, repetitions: 3}
)

// count finds the main movement, and then others in what is left.
func (m motion) count(states int, wanted standard) ([]Repetition, error) {
	m = m.weighted()
	for _, r := range m.rhythms() {
		if r.clarity < wanted.clarity || r.evidence < wanted.evidence {
			continue
		}
		main, err := m.turns(r.period, states)
		if err != nil {
			return nil, err
		}
		if len(main) >= wanted.repetitions {
			return m.withOthers(main, r.period, states)
		}
	}
	return nil, nil
}

// withOthers looks for another movement between those repetitions that keep to their period.
// Where there is one, it takes the place of any that do not.
func (m motion) withOthers(main []Repetition, period, states int) (all []Repetition, err error) {
	var slow []Repetition
	from := 0
	for _, next := range append(main, Repetition{m.frames(), m.frames()}) {
		if next.End-next.Start > 2*period {
			slow = append(slow, next)
			continue
		}
		var others []Repetition
		if length := next.Start - from; length >= 8*shortestPeriod && length < m.frames() {
			if others, err = m.slice(from, next.Start).count(states, strict); err != nil {
				return nil, err
			}
		}
		if others != nil {
			slow = shifted(others, from)
		}
		all, slow, from = append(append(all, slow...), next), nil, next.End
	}
	return all[:len(all)-1], nil
}

func shifted(found []Repetition, by int) []Repetition {
	for i := range found {
		found[i].Start += by
		found[i].End += by
	}
	return found
}

// single recognises a recording of just one repetition, which has nothing to resemble:
// it leaves its first pose once, by far more than it jitters, and comes back.
func (m motion) single() []Repetition {
	m = m.weighted()
	if len(m.columns) == 0 {
		return nil
	}
	away, jitter := make([]float64, m.frames()), 0.0
	for _, column := range m.columns {
		for t, x := range column.values {
			away[t] += (x - column.values[0]) * (x - column.values[0])
		}
		jitter += column.noise * column.noise
	}
	for t := range away {
		away[t] = math.Sqrt(away[t])
	}
	furthest := slices.Max(away)
	start := slices.Index(away, furthest)
	end := start
	for start > 0 && away[start] > furthest/10 {
		start--
	}
	for end < len(away)-1 && away[end] > furthest/10 {
		end++
	}
	if furthest < 12*math.Sqrt(jitter) || end-start < shortestPeriod || max(slices.Max(away[:start+1]), slices.Max(away[end:])) > furthest/3 {
		return nil
	}
	return []Repetition{{start, end}}
}
