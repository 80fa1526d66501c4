package hmm

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/paths"
	"github.com/gohmm/hmm/internal/trellis"
)

// Sampler draws a sequence from a model, a step at a time. It is for one goroutine at a time.
type Sampler struct {
	model        *Model
	rng          *rand.Rand
	walker       *walker
	history      int // -1 before the first step
	values, past []float64
	undone       []float64 // the values before the model's transform, if it has one

	// For a model with end weights:
	planned []int32 // the histories still to come
	graph   *paths.Graph
	forward []float64 // the table of the chain alone, for the last length that was asked for
}

// newRand gives independent generators for the streams of one seed.
func newRand(seed uint64, stream int) *rand.Rand {
	const golden = 0x9e3779b97f4a7c15 // spreads small seeds over all bits
	return rand.New(rand.NewPCG((seed+1)*golden, uint64(stream+1)*golden))
}

// NewSampler returns a Sampler at the start of a sequence. The same seed gives the same draws.
func (m *Model) NewSampler(seed uint64) *Sampler {
	columns := m.size.Columns
	s := &Sampler{model: m, walker: m.newWalker(), rng: newRand(seed, 0), values: make([]float64, columns), past: make([]float64, m.input.Lags*columns)}
	s.undone = make([]float64, len(m.transform))
	s.Reset()
	return s
}

// Reset starts a new sequence, with new draws. It has no last step, so end weights play no part.
func (s *Sampler) Reset() {
	s.history, s.planned = -1, nil
	setMissing(s.past)
	setMissing(s.undone)
}

// Begin is Reset for a sequence of known length, which then ends as the model's end weights have it.
// If there are any, the whole path is drawn now, with any drivers missing.
func (s *Sampler) Begin(length int) error {
	m := s.model
	if s.Reset(); m.end == nil || length < 1 {
		return nil
	}
	if most := maxPlanned / max(m.histories(), m.size.Columns); length > most {
		return fmt.Errorf("this model has end weights, and so can draw sequences of up to %d steps", most)
	}
	if len(s.forward) != length*m.histories() {
		blank := &Data{columns: m.size.Columns, ends: []int{length}, incomplete: true, values: missingValues(length * m.size.Columns)}
		if m.input.Symbols > 0 {
			blank.values, blank.symbols = nil, slices.Repeat([]int32{Missing}, length)
		}
		job := trellis.Job{Chain: m.chain, Source: m.source(blank, nil), Ends: blank.ends, Workers: 1}
		if scores, _ := job.Score(context.Background()); math.IsInf(scores[0], -1) {
			return fmt.Errorf("the model's end weights let no sequence end at step %d", length)
		}
		s.graph, s.forward = paths.NewGraph(m.chain), job.LogForward()
	}
	s.planned = make([]int32, length)
	s.graph.Draw(s.planned, s.forward, s.rng)
	return nil
}

// maxPlanned limits the table behind a path that is drawn at once.
const maxPlanned = 1 << 26

// Next draws a state and its observation: a symbol, or else numbers that are valid until
// the next call. They are data for the model, so any transform has been undone.
// Covariates that are not given are 0, and drivers are missing.
func (s *Sampler) Next(covariates ...float64) (state int, symbol int32, values []float64) {
	m := s.model
	switch {
	case len(s.planned) > 0:
		s.history, s.planned = int(s.planned[0]), s.planned[1:]
	case s.history < 0:
		s.history = m.firstHistory(cluster.Draw(m.start, s.rng))
	default:
		s.history = s.walker.next(s.history, s.past, s.rng)
	}
	state, given := s.history%m.States(), s.values[len(s.values)-m.input.Covariates:]
	clear(given)
	setMissing(given[m.ownInput.Covariates:])
	copy(given, covariates)
	m.emission.Sample(s.values, s.past, s.history, s.rng)
	remember(s.past, s.values)
	for c, column := range m.transform {
		s.undone[c] = column.Undo(s.values[c], s.undone[c])
	}
	if m.transform != nil {
		return state, Missing, s.undone
	}
	if m.input.Symbols > 0 {
		return state, int32(s.values[0]), nil
	}
	return state, Missing, s.values
}

// Sample draws sequences of the given lengths, and returns them with their states.
func (m *Model) Sample(seed uint64, lengths ...int) (*Data, []int32, error) {
	var states, symbols []int32
	var values []float64
	s := m.NewSampler(seed)
	for _, length := range lengths {
		if err := s.Begin(length); err != nil {
			return nil, nil, err
		}
		for range length {
			state, symbol, row := s.Next()
			if states = append(states, int32(state)); row == nil {
				symbols = append(symbols, symbol)
			}
			values = append(values, row...)
		}
	}
	if m.Input().Symbols > 0 {
		d, err := Symbols(symbols, lengths...)
		return d, states, err
	}
	d, err := Numbers(values, m.size.Columns, lengths...)
	return d, states, err
}
