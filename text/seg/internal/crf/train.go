package crf

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
)

// These were chosen on development parts of the PKU and GSDSimp corpora.
const (
	epochs   = 5
	rate     = 0.25
	handicap = 2 * lattice.PerNat // by which the truth must win
	settled  = 0.01               // a unit with less doubt than this changes no weight
	dropout  = 50.0 / 256
	damping  = 0.1 // of a feature's first steps
	room     = 96  // shared rows, times the root of the number of units
	rarePair = 600 // the least count of a pair rises by 1 as that root does by this
)

// learner is a row of weights in training.
type learner struct {
	costs   [lattice.States]float32 // in nats
	squares float32                 // the sum of the squared gradients
	_       float32                 // keeps a row within a cache line
}

type trainer struct {
	layout   layout
	learners []learner // and one more, which stays 0, for features that are dropped
	random   *rand.Rand
	chain    chain
	sums     lattice.Sums
	rows     [lattice.Size][featureCount]uint32
}

// Train fits a model to sentences, which corpus has counted, by AdaGrad on the softmax-margin loss.
func Train(ctx context.Context, sentences [][]string, corpus *lexicon.Corpus, general *lexicon.Lexicon, seed uint64) (*Model, error) {
	counts, units := countPairs(sentences, corpus.Alphabet)
	root := math.Sqrt(float64(units))
	pairs, numbers := newPairTable(counts, 2+int(root/rarePair))
	hashed := uint32(room*root) + 1
	m := &Model{general: general, pairs: pairs, layout: layout{hashed, uint32(corpus.Alphabet.Size())}}
	examples, err := makeExamples(ctx, m, sentences, corpus)
	if err != nil {
		return nil, err
	}
	m.weights = make([]uint64, m.layout.firstPair()+numbers*rowsPerPair)
	t := &trainer{layout: m.layout, learners: make([]learner, len(m.weights)+1), random: rand.New(rand.NewPCG(seed, 0))}
	for range epochs {
		t.random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for _, e := range examples {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.learn(e)
		}
	}
	for i := range m.weights {
		m.weights[i] = t.learners[i].round()
	}
	return m, nil
}

func (t *trainer) learn(e example) {
	t.chain.reset(len(e.states))
	for i := range e.states {
		t.layout.features(&t.rows[i], (*[2*margin + 1]place)(e.places[i:]))
		t.drop(&t.rows[i])
	}
	for i, truth := range e.states {
		costs := t.sum(&t.rows[i])
		costs[truth] += handicap
		t.chain.rows[i] = rowOf(&costs, e.places[i+margin].code)
	}
	t.sums.Run(&t.chain.lattice)
	for i, truth := range e.states {
		if posterior := t.sums.States(i); posterior[truth] < 1-settled {
			t.update(&t.rows[i], posterior, truth)
		}
	}
	t.learners[len(t.learners)-1] = learner{}
}

func (t *trainer) update(rows *[featureCount]uint32, posterior *[lattice.States]float64, truth lattice.State) {
	var g [lattice.States]float32
	var square float32
	for state, p := range posterior {
		if g[state] = float32(p); state == int(truth) {
			g[state]--
		}
		square += g[state] * g[state]
	}
	for _, row := range rows {
		l := &t.learners[row]
		l.squares += square
		step, c := rate/float32(math.Sqrt(float64(l.squares+damping))), &l.costs
		c[0], c[1], c[2], c[3], c[4], c[5] = c[0]+step*g[0], c[1]+step*g[1], c[2]+step*g[2], c[3]+step*g[3], c[4]+step*g[4], c[5]+step*g[5]
	}
}

// drop hides features at random, so that the model cannot lean on a few.
func (t *trainer) drop(rows *[featureCount]uint32) {
	var draw uint64
	nowhere := uint32(len(t.learners) - 1)
	for i, row := range rows {
		if i%8 == 0 {
			draw = t.random.Uint64()
		}
		if uint8(draw) < dropout*256 {
			row = nowhere
		}
		rows[i], draw = row, draw>>8
	}
}

func (t *trainer) sum(rows *[featureCount]uint32) (costs [lattice.States]int32) {
	learners := t.learners
	var s0, s1, s2, s3, s4, s5 float32
	for _, row := range rows {
		c := &learners[row].costs
		s0, s1, s2, s3, s4, s5 = s0+c[0], s1+c[1], s2+c[2], s3+c[3], s4+c[4], s5+c[5]
	}
	for state, sum := range [...]float32{s0, s1, s2, s3, s4, s5} {
		costs[state] = int32(sum * lattice.PerNat)
	}
	return costs
}

// round packs a row. It scales it down, as in use no feature is dropped.
func (l *learner) round() (row uint64) {
	least := slices.Min(l.costs[:])
	for state, cost := range l.costs {
		steps := float64(cost-least) * (1 - dropout) * lattice.PerNat / weightStep
		row |= uint64(min(math.Round(steps), math.MaxUint8)) << (8 * state)
	}
	return row
}
