package activity

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Scorer says how well each state explains each frame. A model comes with Gaussian mixtures, and
// [Model.WithScorer] puts another, such as a neural network, in their place.
type Scorer interface {
	// Scores takes the frames of one recording, as [Model.Features] gives them, or in live use
	// a single frame. It returns frames × states finite logarithms, which the caller may change.
	// Goroutines call it at the same time.
	Scores(frames *hmm.Data) ([]float64, error)
}

// mixtures is the Scorer that Train learns.
type mixtures struct {
	projection projection
	parameters []emit.Mixture // of each activity
	emissions  []emit.Emission
	states     int
	weight     float64 // of a frame's log-likelihood
	scratch    sync.Pool
}

type scratch struct {
	*projector
	batch  emit.Batch
	scores kernel.Matrix
}

// A frame says much less than its likelihood claims: windows overlap, and neighbouring ones still
// share their wearer and posture. Three windows count as one observation.
const windowsPerObservation = 3

// strongestEvidence limits how far one frame can count against a state.
const strongestEvidence = 30

func (m *Model) setMixtures(p projection, parameters []emit.Mixture) error {
	s := &mixtures{projection: p, parameters: parameters, states: len(m.owners), weight: float64(m.Hop()) / float64(windowsPerObservation*m.Window())}
	for activity, mixture := range parameters {
		e, err := mixture.Compile()
		if err == nil {
			err = valid.Count("directions", len(p.Directions), e.Size().Columns)
		}
		if err != nil {
			return fmt.Errorf("emissions[%d]: %w", activity, err)
		}
		s.emissions = append(s.emissions, e)
	}
	s.scratch.New = func() any { return &scratch{projector: p.newProjector()} }
	m.mixtures, m.scorer = s, s
	return nil
}

func (m *mixtures) Scores(frames *hmm.Data) ([]float64, error) {
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	scores := make([]float64, 0, frames.Rows()*m.states)
	for block := range slices.Chunk(frames.Values(), blockFrames*frames.Columns()) {
		s.batch.Values = emit.Matrix(s.project(block, frames.Columns()))
		s.batch.FindIncomplete()
		s.scores.Resize(m.states, s.batch.Values.Cols)
		first := 0
		for _, e := range m.emissions {
			own := emit.Matrix(s.scores)
			own.Values, own.Rows = own.Values[first*own.Stride:], e.Size().States
			e.LogDensities(own, &s.batch)
			first += own.Rows
		}
		scores = appendColumns(scores, s.scores, len(block)/frames.Columns())
	}
	for frame := range slices.Chunk(scores, m.states) {
		best := slices.Max(frame)
		for i, score := range frame {
			frame[i] = max(m.weight*(score-best), -strongestEvidence)
		}
	}
	return scores, nil
}
