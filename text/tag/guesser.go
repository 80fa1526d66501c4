package tag

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/perceptron"
)

// The guesser gives the probability of each tag for a word from its spelling, by logistic
// regression. It learns from rare words, which are the most like unseen ones.

func guessFeatures(f features, word string, s *spelling, cousins [2]uint8) features {
	l := uint64(s.look)
	f = f[:0].add(l, s.shape, both(l, uint64(s.length)), both(l, uint64(cousins[0])), both(l, uint64(cousins[1])),
		s.prefix[0], s.prefix[1], s.prefix[2], s.suffix[0], s.suffix[1], s.suffix[2], s.suffix[3],
		both(l, s.suffix[0]), both(l, s.suffix[1]))
	if s.look == uncased {
		n := uint64(s.length)
		f = f.add(both(n, s.prefix[0]), both(n, s.suffix[0]))
	}
	return f.addLetters(word, s.look)
}

// example is a word's features, by number, and how often it had each tag.
type example struct {
	rows []int32
	tags []tagCount
}

type guessTrainer struct {
	index    perceptron.Index
	examples []example
}

func (g *guessTrainer) add(f features, tags []tagCount) {
	rows := make([]int32, len(f))
	for i, feature := range f {
		rows[i] = int32(g.index.Add(feature))
	}
	g.examples = append(g.examples, example{rows, tags})
}

// train descends the gradient of the likelihood, one word at a time.
func (g *guessTrainer) train(tags int) *perceptron.Weights {
	const passes, firstRate, negligible = 2, 0.2, 0.004
	weights, p := make([]float32, g.index.Len()*tags), make([]float32, tags)
	random := rand.New(rand.NewPCG(1, 1))
	steps := passes * len(g.examples)
	left := steps
	for range passes {
		random.Shuffle(len(g.examples), func(i, j int) { g.examples[i], g.examples[j] = g.examples[j], g.examples[i] })
		for _, e := range g.examples {
			rate := firstRate * float32(left) / float32(steps)
			left--
			clear(p)
			for _, row := range e.rows {
				for tag, w := range weights[int(row)*tags:][:len(p)] {
					p[tag] += w
				}
			}
			softmax(p)
			total := totalOf(e.tags)
			for _, t := range e.tags {
				p[t.tag] -= t.count / total
			}
			for tag, excess := range p {
				if excess > negligible || excess < -negligible {
					for _, row := range e.rows {
						weights[int(row)*tags+tag] -= rate * excess
					}
				}
			}
		}
	}
	return perceptron.Round(&g.index, weights, tags, 0.03)
}

// softmax turns scores into probabilities. Those under 1e-4 of the greatest become 0.
func softmax[F float32 | float64](scores []F) {
	top := slices.Max(scores)
	for i, score := range scores {
		if scores[i] = 0; score-top > -9 {
			scores[i] = F(math.Exp(float64(score - top)))
		}
	}
	nums.Normalise(scores)
}
