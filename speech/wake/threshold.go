package wake

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// calibrate sets the threshold halfway between a weak score of the word and a strong one of anything
// else, each as it might have been recorded elsewhere.
func (m *Model) calibrate(ctx context.Context, said, others []piece, o Options) (float64, error) {
	const words, mostOthers = 100, 500
	// nearMiss is what some speech scores against any word, whether or not training has heard it.
	const nearMiss = -1.6
	trials := [2][]piece{make([]piece, words), others[:min(len(others), mostOthers)]}
	for i := range words {
		trials[0][i] = said[i*len(said)/words]
	}
	var scores [2][]float64
	err := acoustic.Each(ctx, o.Workers, len(trials), func(i int) error {
		scores[i] = m.newSpotter().peaks(trials[i], rand.New(rand.NewPCG(o.Seed, uint64(i))))
		slices.Sort(scores[i])
		return nil
	})
	if err != nil {
		return 0, err
	}
	weak, strong := max(scores[0][words/4], nearMiss), nearMiss
	if n := len(scores[1]); n > 0 {
		strong = max(strong, scores[1][(n-1)*98/100])
	}
	if strong >= weak {
		o.Note("the word scores no higher than other sound; check that every clip has it, and that no other recording does")
	}
	return (weak + strong) / 2, nil
}

// peaks gives the best score in each piece. With a source of randomness, it distorts them first.
func (s *spotter) peaks(pieces []piece, rng *rand.Rand) []float64 {
	peaks := slices.Repeat([]float64{math.Inf(-1)}, len(pieces))
	var cepstrum audio.Cepstrum
	var features []float64
	for i, p := range pieces {
		if rng == nil {
			features = cepstrum.Flush(cepstrum.Append(features[:0], p.power))
		} else {
			features = acoustic.Distorted(p.power, rng)
		}
		s.reset()
		s.advance(features, func(c candidate) { peaks[i] = max(peaks[i], c.score) })
	}
	return peaks
}
