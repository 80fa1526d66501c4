package activity

import (
	"cmp"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
)

// Align gives each frame of [Model.Features] its state on the best path that agrees with the
// labels, which are as for Train. A frame without a label gets hmm.Missing.
func (m *Model) Align(recordings *hmm.Data, labels []int32, workers int) ([]int32, error) {
	labels, err := RowLabels(recordings, labels)
	if err := cmp.Or(err, checkLabels(labels, len(m.labels))); err != nil {
		return nil, err
	}
	frames, err := m.windows(recordings, workers)
	if err != nil {
		return nil, err
	}
	known := m.framing.frameLabels(recordings, labels)
	scores, err := m.scoresGiven(frames, known, workers)
	if err != nil {
		return nil, err
	}
	return m.align(scores, known, workers)
}

// scoresGiven scores frames, and rules out the states that their labels contradict.
func (m *Model) scoresGiven(frames *hmm.Data, known []int32, workers int) (*hmm.Data, error) {
	const ruledOut = -1e4 // data cannot hold -Inf
	states := len(m.owners)
	all, lengths := make([]float64, frames.Rows()*states), make([]int, frames.Sequences())
	err := parallel.Try(len(lengths), workers, func(i int) error {
		from, to := frames.Bounds(i)
		scores, err := m.scores(sequence(frames, i), m.framing.appendSurrounded)
		copy(all[from*states:], scores)
		lengths[i] = to - from
		return err
	})
	if err != nil {
		return nil, err
	}
	for frame, label := range known {
		for state, owner := range m.owners {
			if label != hmm.Missing && label != owner {
				all[frame*states+state] = ruledOut
			}
		}
	}
	return hmm.Numbers(all, states, lengths...)
}

func (m *Model) align(scores *hmm.Data, known []int32, workers int) ([]int32, error) {
	path, err := m.chain.Decode(scores, hmm.Workers(workers))
	if err != nil {
		return nil, err
	}
	for frame, label := range known {
		if label == hmm.Missing {
			path.States[frame] = hmm.Missing
		}
	}
	return path.States, nil
}
