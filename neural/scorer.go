package neural

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural/internal/net"
)

// ForActivities is the Options that suit the Examples of a model of package activity. With lesser
// weights, the scores could not pay for a change of activity that training never saw.
func ForActivities() Options {
	return Options{Noise: 0.35, Epochs: 2, Scale: 0.08, Blend: 0.2, Framewise: true}
}

// ForSpeech is the Options that suit the Examples of a model of package words.
func ForSpeech() Options {
	return Options{Context: 3, Stride: 6, Hidden: 192, Noise: 0.5, Epochs: 2, Scale: 1, Blend: 0.15, Framewise: true}
}

// ActivityScorer is the Scorer of package activity.
type ActivityScorer interface {
	Scores(frames *hmm.Data) ([]float64, error)
}

// SpeechScorer is the Scorer of package words.
type SpeechScorer interface {
	Score(dst, features []float64, first int)
}

// ActivityScorer joins the network to the scorer of a model with so many states, by Options.Blend.
func (m *Model) ActivityScorer(own ActivityScorer, states int) (ActivityScorer, error) {
	return activityScorer{m, own}, m.checkScorer(states)
}

// SpeechScorer joins the network to the scorer of a model with so many states and features, by Options.Blend.
func (m *Model) SpeechScorer(own SpeechScorer, states, features int) (SpeechScorer, error) {
	err := m.checkScorer(states)
	if err == nil && m.Inputs() != features {
		err = fmt.Errorf("the network takes %d features, and the model has %d", m.Inputs(), features)
	}
	return speechScorer{m, own}, err
}

func (m *Model) checkScorer(states int) error {
	switch n := m.network; {
	case n == nil:
		return errNoNetwork
	case n.Attention || n.Symbols > 0:
		return errors.New("a network with attention or symbols cannot score another model's states")
	case n.Outputs != states:
		return fmt.Errorf("the network has %d states, and the model has %d", n.Outputs, states)
	}
	return nil
}

type activityScorer struct {
	model *Model
	own   ActivityScorer
}

func (s activityScorer) Scores(frames *hmm.Data) ([]float64, error) {
	scores, err := s.model.outputs(frames, 1)
	if s.model.divide(scores); err != nil || s.model.settings.Blend == 0 {
		return scores, err
	}
	own, err := s.own.Scores(frames)
	if err != nil {
		return nil, err
	}
	floats.AddScaled(scores, s.model.settings.Blend, own)
	return scores, nil
}

type speechScorer struct {
	model *Model
	own   SpeechScorer
}

func (s speechScorer) Score(dst, features []float64, first int) {
	n := s.model.network
	wanted := net.Piece{From: int32(first), To: int32(first + len(dst)/n.Outputs), End: int32(len(features) / n.Columns)}
	scores := s.model.run(net.Rows{Values: features}, []net.Piece{wanted}, 1)
	if s.model.divide(scores); s.model.settings.Blend > 0 {
		s.own.Score(dst, features, first)
		floats.AddScaled(scores, s.model.settings.Blend, dst[:len(scores)])
	}
	copy(dst, scores)
}
