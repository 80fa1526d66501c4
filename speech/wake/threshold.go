package wake

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// calibrate tries the word and other sound, each as it might have been recorded elsewhere. It sets the
// threshold halfway between a weak score of the one and a strong score of the other, and gives the
// verifier its examples.
func (m *Model) calibrate(ctx context.Context, said, others []piece, o Options) error {
	// nearMiss is what some speech scores against any word, whether or not training has heard it.
	const nearMiss = -1.6
	const words, mostOthers = 100, 500
	pieces := [2][]piece{spread(said, words), others[:min(len(others), mostOthers)]}
	if m.knowsSpeech() {
		pieces = [2][]piece{spread(said, wordExamples), spread(others, otherExamples)}
	}
	var trials [2][]trial
	err := acoustic.Each(ctx, o.Workers, len(trials), func(i int) error {
		trials[i] = m.newSpotter().try(pieces[i], rand.New(rand.NewPCG(o.Seed, uint64(i))))
		slices.SortFunc(trials[i], func(a, b trial) int { return cmp.Compare(a.score, b.score) })
		return nil
	})
	if err != nil {
		return err
	}
	weak, strong := max(trials[0][len(trials[0])/4].score, nearMiss), nearMiss
	if n := len(trials[1]); n > 0 {
		strong = max(strong, trials[1][(n-1)*98/100].score)
	}
	if strong >= weak {
		o.Note("the word scores no higher than other sound; check that every clip has it, and that no other recording does")
	}
	if m.threshold = (weak + strong) / 2; m.knowsSpeech() {
		m.verifier = verifier{shapesOf(trials[0]), shapesOf(trials[1])}
	}
	return nil
}

// spread takes so many pieces evenly from a list, and repeats them if it is short.
func spread(pieces []piece, n int) []piece {
	taken := make([]piece, n)
	for i := range taken {
		taken[i] = pieces[i*len(pieces)/n]
	}
	return taken
}

// trial is the best candidate in a piece of sound. If that is too short to have one, its score is -Inf.
type trial struct {
	score float64
	shape shape
}

func shapesOf(trials []trial) (shapes []shape) {
	for _, t := range trials {
		if !math.IsInf(t.score, -1) {
			shapes = append(shapes, t.shape)
		}
	}
	return shapes
}

// try listens to each piece. With a source of randomness, it distorts them first.
func (s *spotter) try(pieces []piece, rng *rand.Rand) []trial {
	trials := make([]trial, len(pieces))
	var cepstrum audio.Cepstrum
	var features []float64
	for i, p := range pieces {
		if rng == nil {
			features = cepstrum.Flush(cepstrum.Append(features[:0], p.power))
		} else {
			features = acoustic.Distorted(p.power, rng)
		}
		best := candidate{score: math.Inf(-1)}
		s.reset()
		s.advance(features, func(c candidate) {
			if c.score > best.score {
				best = c
			}
		})
		trials[i].score = best.score
		trials[i].shape.measure(features[best.start*audio.Dimensions:], best.timing)
	}
	return trials
}
