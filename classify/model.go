// Package classify gives whole sequences, such as gestures or sessions, one of some classes.
//
// [Train] learns a hidden Markov model of each class, in the [Design] that cross-validation finds
// best. The same held-out cases calibrate its probabilities, and show how far a case may stray
// before it is none of the classes.
package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
)

// Model classifies sequences. It never changes, and goroutines may share it.
type Model struct {
	labels, columns, alphabet []string
	sequence                  string
	width                     int
	members                   []member
	calibration               calibration
}

// member is a model of each class, in one design.
type member struct {
	design  Design
	scaling scaling
	weight  float64
	models  []*hmm.Model
}

// Labels names the classes.
func (m *Model) Labels() []string { return slices.Clone(m.labels) }

// Columns names the observed columns, or is nil.
func (m *Model) Columns() []string { return slices.Clone(m.columns) }

// Sequence names the column that told sequences apart in training, or is empty.
func (m *Model) Sequence() string { return m.sequence }

// Width is the number of observed columns.
func (m *Model) Width() int { return m.width }

// Symbols is the alphabet, or nil for a model of numbers.
func (m *Model) Symbols() []string { return slices.Clone(m.alphabet) }

// Designs lists the designs whose scores are averaged, best first.
func (m *Model) Designs() (designs []Design) {
	for _, member := range m.members {
		designs = append(designs, member.design)
	}
	return designs
}

// Prediction is what a model makes of one sequence.
type Prediction struct {
	Class         int       // the likeliest, as an index into Labels
	Probabilities []float64 // of each class, if it is one of them
	// Typicality is about the share of true cases of Class that fit it as badly as this one, or worse.
	// It is also small for a fit far better than any in training. Below a small threshold, such as
	// DefaultReject, the sequence is none of the classes.
	Typicality float64
}

// DefaultReject is a threshold of typicality that true cases hardly ever fall below.
const DefaultReject = 0.00005

// Classify predicts the class of each sequence, on up to so many goroutines, or one per core if that is 0.
func (m *Model) Classify(d *hmm.Data, workers int) ([]Prediction, error) {
	switch {
	case (d.Symbols() == nil) != (m.alphabet == nil):
		return nil, errors.New("a model of numbers cannot take symbols, nor the other way round")
	case d.Columns() != m.width:
		return nil, fmt.Errorf("the model takes %d columns, and the data has %d", m.width, d.Columns())
	}
	const casesPerTask = 64
	all, tasks := split(d), slices.Collect(slices.Chunk(nums.UpTo(d.Sequences()), casesPerTask))
	predictions := make([]Prediction, d.Sequences())
	err := parallel.Try(len(tasks), workers, func(task int) error {
		some := all.pick(tasks[task])
		scores, err := m.scores(some)
		for i, row := range scores {
			p := Prediction{Probabilities: m.calibration.probabilities(row)}
			if p.Class = floats.MaxIdx(p.Probabilities); some.evidence(i) > 0 {
				p.Typicality = m.calibration.typicality(p.Class, row[p.Class])
			}
			predictions[tasks[task][i]] = p
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// scores has a row for each case and a column for each class.
func (m *Model) scores(c cases) ([][]float64, error) {
	sums := nums.Zeros(c.count(), len(m.labels))
	for _, member := range m.members {
		steps := member.design.steps(c)
		member.scaling.apply(steps)
		scores, err := scoresPerStep(member.models, steps)
		if err != nil {
			return nil, err
		}
		addScaled(sums, member.weight, scores)
	}
	return sums, nil
}

// scoresPerStep is the log-likelihood of each case under each model, over its length. Steps are far
// from independent, so that a longer case is hardly surer.
func scoresPerStep(models []*hmm.Model, steps cases) ([][]float64, error) {
	d, err := steps.join()
	if err != nil {
		return nil, err
	}
	scores := nums.Zeros(steps.count(), len(models))
	for class, model := range models {
		logLiks, err := model.Scores(d)
		if err != nil {
			return nil, err
		}
		for i, logLik := range logLiks {
			scores[i][class] = math.Max(logLik, -1e100)
		}
	}
	for i, row := range scores {
		evidence := steps.evidence(i)
		if evidence == 0 {
			evidence = math.Inf(1)
		}
		floats.Scale(1/evidence, row)
	}
	return scores, nil
}

func addScaled(sums [][]float64, weight float64, scores [][]float64) {
	for i, row := range scores {
		floats.AddScaled(sums[i], weight, row)
	}
}
