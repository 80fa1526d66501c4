package hmm

import (
	"errors"

	"github.com/gohmm/hmm/internal/trellis"
)

// Smoother follows one sequence as it arrives, a fixed number of rows behind: it gives each
// state's probability given the observations up to that many rows later. Memory and the time per
// row grow with that lag. It is for one goroutine at a time.
type Smoother struct {
	filter *Filter // checks and scores the observations
	scores []float64
	lagged *trellis.Lagged
}

// NewSmoother returns a Smoother at the start of a sequence. With a lag of 0 it is a [Filter].
func (m *Model) NewSmoother(lag int) (*Smoother, error) {
	if lag < 0 || lag > MaxRows {
		return nil, errors.New("the lag must be a number of rows, from 0")
	}
	s := &Smoother{lagged: trellis.NewLagged(m.chain, lag)}
	s.filter = m.scoringFilter(&s.scores)
	return s, nil
}

// Update takes in the next observation. It returns the probabilities at the row that is now lag
// behind, valid until the next call, or nil if there is none yet.
func (s *Smoother) Update(x ...float64) ([]float64, error) { return s.step(s.filter.Update(x...)) }

// UpdateSymbol is Update for a model of symbols.
func (s *Smoother) UpdateSymbol(symbol int32) ([]float64, error) {
	return s.step(s.filter.UpdateSymbol(symbol))
}

func (s *Smoother) step(_ []float64, err error) ([]float64, error) {
	if err != nil {
		return nil, err
	}
	return s.filter.model.foldRows(s.lagged.Push(s.scores)), nil
}

// Finish ends the sequence, and readies the Smoother for another. It returns the probabilities
// at the rows that were held back, rows × states, valid until the next call.
func (s *Smoother) Finish() ([]float64, error) {
	defer s.filter.Reset()
	rest, err := s.lagged.Finish()
	if err != nil {
		return nil, s.filter.errorAtLast(errCannotEnd)
	}
	return s.filter.model.foldRows(rest), nil
}
