package wake

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// calibrate sets a threshold from the scores of the word and of what is not the word, each as it
// might have been recorded elsewhere. It lies well below the former, as a new voice scores lower than
// those that training heard.
func (m *Model) calibrate(ctx context.Context, said, others []piece, o Options) (float64, error) {
	const words, mostOthers = 100, 500
	const belowWord, aboveOthers, lowest = 1.6, 0.3, -1
	var trials [2][]piece
	trials[1] = slices.Clone(others[:min(len(others), mostOthers)])
	for i := range words {
		p := said[i*max(len(said)/words, 1)%len(said)]
		if trials[0] = append(trials[0], p); i >= len(others) {
			trials[1] = append(trials[1], p.jumbled())
		}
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
	weakWord, strongOther := scores[0][len(scores[0])/4], scores[1][len(scores[1])*98/100]
	return max(weakWord-belowWord, strongOther+aboveOthers, lowest), nil
}

// jumbled has the second half of the word, and then the first.
func (p piece) jumbled() piece {
	middle := (p.start + p.end) / 2 * audio.Bands
	return piece{power: slices.Concat(p.power[middle:], p.power[:middle])}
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
