package server

import (
	"errors"

	"github.com/gohmm/hmm"
)

// A filterStream keeps its filter saved between requests. That takes a small part of the memory of
// a live one, and a request that fails leaves no trace.
type filterStream struct {
	chain *chain
	saved []byte // nil before the first rows
}

func (c *chain) follow() follower { return &filterStream{chain: c} }

// resume goes by the parameters, so a file that was only laid out anew keeps its streams.
func (c *chain) resume(saved []byte, _ bool) (follower, error) {
	_, err := c.keeper.Resume(saved)
	if errors.Is(err, hmm.ErrOtherModel) {
		return nil, errModelChanged
	}
	return &filterStream{c, saved}, err
}

func (s *filterStream) shape() *shape { return s.chain.shape }

func (s *filterStream) save() ([]byte, error) { return s.saved, nil }

func (s *filterStream) filter() (*hmm.Filter, error) {
	if s.saved == nil {
		return s.chain.model.NewFilter(), nil
	}
	return s.chain.keeper.Resume(s.saved)
}

func (s *filterStream) feed(rows *rows, a *progress) error {
	f, err := s.filter()
	if err != nil {
		return err
	}
	beliefs := make([]float64, 0, rows.count()*len(s.chain.states))
	if err := takeIn(f, rows, 0, rows.count(), func(belief []float64) { beliefs = append(beliefs, belief...) }); err != nil {
		return err
	}
	saved, err := s.chain.keeper.Save(f)
	if err != nil {
		return err
	}
	s.saved = saved
	a.States, a.Filtered, a.LogLik = s.chain.states, matrix(beliefs, len(s.chain.states)), new(number(f.LogLik()))
	return nil
}
