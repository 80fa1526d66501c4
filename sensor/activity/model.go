// Package activity labels a continuous recording from its raw sensor rows: walking, sitting, a
// machine's phases of work.
//
// A [Model] has three parts, which can be used apart. Features describe a window around each frame
// of a few rows. A [Scorer] says how well each state explains a frame. A chain, with several states
// for each activity, says what lasts how long and what follows what.
package activity

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
)

var errSymbols = errors.New("sensor rows must be numbers, not symbols")

// Model labels recordings. It never changes, and goroutines may share it.
type Model struct {
	labels   []string
	columns  []string
	sequence string
	framing  framing
	chain    *hmm.Model // its emission is emit.Scores
	owners   []int32    // the activity of each state
	mixtures *mixtures
	scorer   Scorer
}

// Labels names the activities.
func (m *Model) Labels() []string { return slices.Clone(m.labels) }

// Columns names the sensor columns, or is nil.
func (m *Model) Columns() []string { return slices.Clone(m.columns) }

// Sequence names the column that told recordings apart in training, or is empty.
func (m *Model) Sequence() string { return m.sequence }

// Width is the number of sensor columns.
func (m *Model) Width() int { return len(m.framing.Scales) }

// Window is how many rows describe a frame.
func (m *Model) Window() int { return m.framing.Window }

// Hop is the number of rows in a frame: row r of a recording is in its frame r / Hop.
func (m *Model) Hop() int { return m.framing.Hop }

// Chain is the hidden Markov model over frames. Its observations are the states' scores.
func (m *Model) Chain() *hmm.Model { return m.chain }

// Activities gives the activity of each state, as an index into Labels.
func (m *Model) Activities() []int32 { return slices.Clone(m.owners) }

// Scorer returns the source of the states' scores.
func (m *Model) Scorer() Scorer { return m.scorer }

// WithScorer returns the same features and chain with other scores. Save leaves those out.
func (m *Model) WithScorer(s Scorer) *Model {
	other := *m
	other.scorer = s
	return &other
}

// Features describes each frame, and keeps the recordings apart. The first columns are of the window
// around the frame. The mixtures ignore the rest: how far those lie from what is usual while this
// recording moves, and each signal's level and variance 1, 2 and 4 windows before and after.
// Here and below, workers is the most goroutines to use, or 0 for one per core.
func (m *Model) Features(recordings *hmm.Data, workers int) (*hmm.Data, error) {
	frames, err := m.windows(recordings, workers)
	if err != nil {
		return nil, err
	}
	values := make([]float64, 0, frames.Rows()*m.framing.fullWidth())
	for i := range frames.Sequences() {
		values = m.framing.appendSurrounded(values, sequence(frames, i))
	}
	return hmm.Numbers(values, m.framing.fullWidth(), frames.Lengths()...)
}

// windows is the first columns of Features.
func (m *Model) windows(recordings *hmm.Data, workers int) (*hmm.Data, error) {
	if err := m.check(recordings); err != nil {
		return nil, err
	}
	var features [][]float64
	var lengths []int
	for i := range recordings.Sequences() {
		features = append(features, m.framing.features(sequence(recordings, i), workers))
		lengths = append(lengths, len(features[i])/m.framing.width())
	}
	return hmm.Numbers(slices.Concat(features...), m.framing.width(), lengths...)
}

func (m *Model) check(recordings *hmm.Data) error {
	if recordings.Values() == nil {
		return errSymbols
	}
	return m.checkWidth(recordings.Columns())
}

func (m *Model) checkWidth(columns int) error {
	if columns != m.Width() {
		return fmt.Errorf("the model takes %d columns, and the data has %d", m.Width(), columns)
	}
	return nil
}

func sequence(d *hmm.Data, i int) []float64 {
	from, to := d.Bounds(i)
	return d.Values()[from*d.Columns() : to*d.Columns()]
}

// scores is the Scorer's answer for some frames of one recording. The mixtures need no surroundings.
func (m *Model) scores(features []float64, surround func(dst, features []float64) []float64) ([]float64, error) {
	width := m.framing.width()
	if m.scorer != Scorer(m.mixtures) {
		features, width = surround(nil, features), m.framing.fullWidth()
	}
	frames, err := hmm.Numbers(features, width)
	if err != nil {
		return nil, errTooWide
	}
	scores, err := m.scorer.Scores(frames)
	if err == nil && len(scores) != frames.Rows()*len(m.owners) {
		err = fmt.Errorf("the scorer gave %d scores for %d frames and %d states", len(scores), frames.Rows(), len(m.owners))
	}
	return scores, err
}

// Label gives each row its likeliest activity, as an index into Labels, given its whole recording.
func (m *Model) Label(recordings *hmm.Data, workers int) ([]int32, error) {
	if err := m.check(recordings); err != nil {
		return nil, err
	}
	labels, share := make([]int32, recordings.Rows()), max(parallel.Workers(workers)/recordings.Sequences(), 1)
	err := parallel.Try(recordings.Sequences(), workers, func(i int) error {
		from, to := recordings.Bounds(i)
		return m.label(labels[from:to], sequence(recordings, i), share)
	})
	if err != nil {
		return nil, err
	}
	return labels, nil
}

func (m *Model) label(labels []int32, values []float64, workers int) error {
	scores, err := m.scores(m.framing.features(values, workers), m.framing.appendSurrounded)
	if err != nil {
		return err
	}
	frames, err := hmm.Numbers(scores, len(m.owners))
	if err != nil {
		return err
	}
	posterior, err := m.chain.Posterior(frames, hmm.Workers(workers))
	if err != nil {
		return err
	}
	sums := make([]float64, len(m.labels))
	for row := range labels {
		if row%m.Hop() == 0 {
			labels[row] = m.likeliest(sums, posterior.At(row/m.Hop()))
		} else {
			labels[row] = labels[row-1]
		}
	}
	return nil
}

// likeliest adds up a belief about states by activity, and picks one.
func (m *Model) likeliest(sums, belief []float64) int32 {
	clear(sums)
	for state, p := range belief {
		sums[m.owners[state]] += p
	}
	return int32(floats.MaxIdx(sums))
}
