package tag

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/perceptron"
)

// step is how far an update moves a weight. Only its ratio to the margin matters, as long as
// the moves stay within what a chain can hold.
const step = 1.0 / 16

// lesson says what a linear model is to learn, and how.
type lesson struct {
	evidence
	tags    []int32
	ends    []int
	passes  uint8
	margin  float64 // in steps, by which each right tag should win
	dropout float64 // the share of features to hide
	outside int32   // the tag of what is in no entity, or -1
}

// learner is a structured perceptron that also learns from tags that are right by too little.
type learner struct {
	lesson
	model     *linear
	trainer   *perceptron.Trainer
	scorer    *scorer
	random    *rand.Rand
	lateMoves []float64 // each change to a move times when it was made, which gives the average
	now       float64
	pass      uint8
	awakeAt   []uint8 // for each token, the pass in which it is next looked at
	found     []int32
	mistaken  features
	salt      uint64 // decides which features are hidden in this sentence
}

func (m *linear) learn(ctx context.Context, what lesson, seed uint64) error {
	const tokensPerChain = 256 // making a chain costs more than a sentence
	l := &learner{lesson: what, model: m, trainer: perceptron.NewTrainer(m.classes(), step), random: rand.New(rand.NewPCG(seed, 2))}
	size := (m.states() + 1) * (m.states() + 1)
	m.weights, m.moves, l.lateMoves = &l.trainer.Weights, make([]float64, size), make([]float64, size)
	l.scorer = m.newScorer(l)
	l.scorer.learner, l.awakeAt = l, make([]uint8, len(l.tags))

	// A sentence that was right for some passes in a row sits out as many.
	streak, rest := make([]uint8, len(l.ends)), make([]uint8, len(l.ends))
	sentences := &Corpus{Ends: l.ends}
	for l.pass = range l.passes {
		stale := tokensPerChain
		for _, i := range l.random.Perm(len(l.ends)) {
			if l.now++; rest[i] > 0 {
				rest[i]--
				l.trainer.Tick()
				continue
			}
			if stale >= min(tokensPerChain, len(l.tags)/16) {
				if err := ctx.Err(); err != nil {
					return err
				}
				m.link()
				stale = 0
			}
			from, to := sentences.Bounds(i)
			if streak[i]++; !l.study(from, to) {
				streak[i] = 0
			}
			rest[i], stale = streak[i], stale+to-from
			l.trainer.Tick()
		}
	}
	for i, late := range l.lateMoves {
		m.moves[i] -= late / l.now
	}
	m.weights = l.trainer.Average(step / 2)
	m.link()
	return nil
}

// score makes the right tag look worse by the margin. Missing an entity costs more than other
// mistakes, since otherwise precision far outruns recall. A token that is right by far is taken to
// stay so for some passes, which saves most of the work.
func (l *learner) score(token int) {
	scores, right, margin := l.scorer.scores[:l.model.tags], l.tags[token], l.margin*step
	if l.awakeAt[token] > l.pass {
		clear(scores)
		scores[right] = 1e3
		return
	}
	l.scorer.score(token)
	if l.outside >= 0 && right != l.outside {
		scores[l.outside] += 1.2 * margin
	}
	own := scores[right] - margin
	scores[right] = own - 1e3
	lead := own - slices.Max(scores)
	if scores[right] = own; lead > 0 {
		l.awakeAt[token] = l.pass + 1 + uint8(min(2*lead/margin, 8))
	}
}

// study tags a sentence, learns from its mistakes, and tells whether there were none.
func (l *learner) study(from, to int) (right bool) {
	m := l.model
	l.found = append(l.found[:0], make([]int32, to-from)...)
	l.scorer.first, l.salt = from, l.random.Uint64()|1
	m.decode(l.scorer, []int{to - from}, l.found)

	right = true
	goodBefore, badBefore := m.states(), m.states()
	for i, found := range l.found {
		tag, bad := int(l.tags[from+i]), int(found)
		good := l.situation(from+i)*m.tags + tag
		if good != bad {
			l.mistaken = l.features(l.mistaken, from+i)
			l.trainer.Update(l.mistaken, tag, bad%m.tags)
			if m.types != nil && m.types[tag] != m.types[bad] {
				l.trainer.Update(l.mistaken, int(m.types[tag]), int(m.types[bad]))
			}
			right = false
		}
		l.shift(goodBefore, good, step)
		l.shift(badBefore, bad, -step)
		goodBefore, badBefore = good, bad
	}
	l.shift(goodBefore, m.states(), step)
	l.shift(badBefore, m.states(), -step)
	return right
}

// features hides a share of a token's features, so that no few of them learn to do all the work.
func (l *learner) features(f features, token int) features {
	f = l.evidence.features(f, token)
	kept, hidden := 0, uint64(l.dropout*(1<<64))
	for _, feature := range f {
		if f[kept] = feature; feature*l.salt >= hidden {
			kept++
		}
	}
	return f[:kept]
}

func (l *learner) shift(from, to int, by float64) {
	i := from*(l.model.states()+1) + to
	l.model.moves[i] += by
	l.lateMoves[i] += by * (l.now - 1)
}
