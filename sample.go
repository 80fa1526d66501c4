package hmm

import (
	"math/rand/v2"

	"github.com/gohmm/hmm/internal/cluster"
)

// Sampler draws a sequence from a model, a step at a time. It is for one goroutine at a time.
type Sampler struct {
	model        *Model
	rng          *rand.Rand
	walker       *walker
	history      int // -1 before the first step
	values, past []float64
	undone       []float64 // the values before the model's transform, if it has one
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

// Reset starts a new sequence, with new draws.
func (s *Sampler) Reset() {
	s.history = -1
	setMissing(s.past)
	setMissing(s.undone)
}

// Next draws a state and its observation: a symbol, or else numbers that are valid until
// the next call. They are data for the model, so any transform has been undone.
// Covariates that are not given are 0, and drivers are missing.
func (s *Sampler) Next(covariates ...float64) (state int, symbol int32, values []float64) {
	m := s.model
	if s.history < 0 {
		s.history = m.firstHistory(cluster.Draw(m.start, s.rng))
	} else {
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
		s.Reset()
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
