package words

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// Examples gives what another [Scorer] can learn from: features, and the state of each frame. They
// are those of the recordings, aligned with their transcripts, and of copies in other voices and
// rooms. Some are joined end to end, so that a word is also seen among others. A recording that is too
// short for its transcript is left out. Of the options, it heeds Seed and Workers.
func (m *Model) Examples(ctx context.Context, recordings []Recording, o Options) (*hmm.Data, []int32, error) {
	const enoughFrames, mostCopies = 600_000, 100
	const joinedShare = 0.4
	workers := parallel.Workers(o.Workers)
	c, err := newCorpus(ctx, recordings, workers)
	if err != nil {
		return nil, nil, err
	}
	copies, made := min(enoughFrames/max(c.frames(), 1), mostCopies), make([][]acoustic.Example, len(recordings))
	err = acoustic.Each(ctx, workers, len(recordings), func(i int) error {
		graph, err := m.transcriptGraph(recordings[i].Text)
		if err != nil {
			return fmt.Errorf("%s: %w", recordings[i].Name, err)
		}
		if t, err := m.recogniserOf(graph, false).Recognise(recordings[i].Sound); err == nil {
			made[i] = acoustic.Examples(c.clips[i].power, t.States, copies, rand.New(rand.NewPCG(o.Seed, uint64(i))))
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	var features [][]float64
	var states []int32
	var lengths []int
	examples, rng := slices.Concat(made...), rand.New(rand.NewPCG(o.Seed, uint64(len(made))))
	rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	for i, e := range examples {
		if features, states = append(features, e.Features), append(states, e.States...); i == 0 || rng.Float64() > joinedShare {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1] += len(e.States)
	}
	if states == nil {
		return nil, nil, errors.New("the recordings are too short for their transcripts")
	}
	d, err := hmm.Numbers(slices.Concat(features...), audio.Dimensions, lengths...)
	return d, states, err
}
