package words

import (
	"context"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// Adapt fits the recogniser to the voice and microphone of some recordings, which need no
// transcripts: it recognises them, adapts to what it found, and repeats. It returns a Recogniser for
// more of that speaker, and what that one finds in the recordings. It is the features that are
// mapped, so any [Scorer] gains.
func (r *Recogniser) Adapt(ctx context.Context, sounds []audio.Sound, workers int) (*Recogniser, []Transcript, error) {
	const rounds = 3
	features, transcripts := make([][]float64, len(sounds)), make([]Transcript, len(sounds))
	err := acoustic.Each(ctx, workers, len(sounds), func(i int) (err error) {
		features[i], err = sounds[i].Features()
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	for round := 0; ; round++ {
		err := acoustic.Each(ctx, workers, len(sounds), func(i int) (err error) {
			transcripts[i], err = r.recognise(features[i])
			return err
		})
		if err != nil || round == rounds {
			return r, transcripts, err
		}
		var states []int32
		for _, t := range transcripts {
			states = append(states, t.States...)
		}
		r = r.model.recogniserOf(r.graph, r.maySayNothing)
		if r.voice, err = r.model.mixtures.Adapt(slices.Concat(features...), states); err != nil {
			return nil, nil, err
		}
	}
}
