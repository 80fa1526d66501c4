package net

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/parallel"
)

// A Loss measures the outputs for a batch, which it may change, and sets their gradient, which
// begins as zeros. Goroutines call it at the same time.
type Loss func(gradient, outputs kernel.Matrix, b *Batch) (float64, error)

// Lesson is what to train on.
type Lesson struct {
	Rows      Rows
	Sequences []Piece
	Labelled  func(Piece) bool // tells whether there is anything to learn from a piece
	Loss      Loss
	Noise     float64 // if above 0, an input of numbers is distorted, in place of dropout
	Epochs    int     // 0 for a number that suits the size of the data
	Workers   int
	Progress  func(epoch, epochs int, loss float64) // gets the loss of an epoch, summed
}

// A batch is cut into shards whatever the number of workers, so that this does not change the result.
type shard struct {
	*pass
	gradient []float64
	dy       kernel.Matrix
	rng      *rand.Rand
	loss     float64
}

func (n *Net) newShard(rng *rand.Rand) *shard {
	s := &shard{gradient: make([]float64, len(n.Weights)), rng: rng}
	s.pass = newPass(n, &ledger{weights: n.Weights, gradient: s.gradient})
	return s
}

func (s *shard) learn(l *Lesson, pieces []Piece) error {
	b := newBatch(pieces, s.rng)
	b.noise = l.Noise
	y := s.forward(l.Rows, b)
	s.dy.Resize(y.Rows, y.Cols)
	wipe(s.dy)
	loss, err := l.Loss(s.dy, y, b)
	s.loss += loss
	s.backward(s.dy, b)
	return err
}

// Train changes the weights by AdamW (Loshchilov and Hutter, 2019), at a rate that rises briefly
// and then falls to nothing.
func (n *Net) Train(ctx context.Context, l Lesson, rng *rand.Rand) error {
	const enoughUpdates, fewestEpochs, mostEpochs, warmUp = 2000, 4, 100, 0.03
	pieces := n.cut(nil, &l, rng)
	shards, lanes, rate := make([]*shard, 4), min(kernel.Pad(1+len(pieces)/400), 128), 2e-3
	if n.Sequential() {
		shards, lanes, rate = shards[:2], kernel.Width, 8e-3
	} else if l.Noise > 0 {
		rate = 6e-3 // there is more to learn, and less to learn by heart
	}
	for i := range shards {
		shards[i] = n.newShard(rand.New(rand.NewPCG(rng.Uint64(), 0)))
	}
	size := len(shards) * lanes
	epochs := cmp.Or(l.Epochs, min(max(enoughUpdates*size/len(pieces), fewestEpochs), mostEpochs))
	a := adam{mean: make([]float64, len(n.Weights)), square: make([]float64, len(n.Weights))}
	for epoch := range epochs {
		pieces = n.cut(pieces[:0], &l, rng)
		batches := n.deal(pieces, size, rng)
		for i, batch := range batches {
			parts := slices.Collect(slices.Chunk(batch, lanes))
			err := parallel.Try(len(parts), l.Workers, func(job int) error { return shards[job].learn(&l, parts[job]) })
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			done := (float64(epoch) + (float64(i)+0.5)/float64(len(batches))) / float64(epochs)
			a.update(n.Weights, shards, rate*min(done/warmUp, 1-done), l.Workers)
		}
		loss := 0.0
		for _, s := range shards {
			loss, s.loss = loss+s.loss, 0
		}
		l.Progress(epoch+1, epochs, loss)
	}
	return nil
}

// cut appends the pieces of one epoch. Long sequences are cut at other places each time.
func (n *Net) cut(pieces []Piece, l *Lesson, rng *rand.Rand) []Piece {
	span := int32(1)
	if n.Sequential() {
		span = int32(n.Span)
	}
	for _, s := range l.Sequences {
		from := s.From
		if s.To-s.From > span {
			from -= rng.Int32N(span)
		}
		for ; from < s.To; from += span {
			if p := (Piece{max(from, s.From), min(from+span, s.To), s.First, s.End}); l.Labelled(p) {
				pieces = append(pieces, p)
			}
		}
	}
	return pieces
}

// deal makes random batches. Pieces of a like length go together, which saves padding.
func (n *Net) deal(pieces []Piece, size int, rng *rand.Rand) [][]Piece {
	const pooled = 16
	shuffle(pieces, rng)
	if n.Sequential() {
		for pool := range slices.Chunk(pieces, pooled*size) {
			slices.SortStableFunc(pool, func(a, b Piece) int { return a.Len() - b.Len() })
		}
	}
	batches := slices.Collect(slices.Chunk(pieces, size))
	shuffle(batches, rng)
	return batches
}

func shuffle[T any](list []T, rng *rand.Rand) {
	rng.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// adam holds the fading mean and mean square of each weight's gradient.
type adam struct {
	mean, square []float64
	updates      float64
}

// update takes the gradient out of the shards, and makes one step.
func (a *adam) update(weights []float64, shards []*shard, rate float64, workers int) {
	const meanFade, squareFade, decay, stretch = 0.9, 0.99, 0.05, 1 << 14
	const tiny = 1e-30 // keeps what fades from becoming subnormal, which is slow
	a.updates++
	step, keep := rate*math.Sqrt(1-math.Pow(squareFade, a.updates))/(1-math.Pow(meanFade, a.updates)), 1-rate*decay
	parallel.For((len(weights)+stretch-1)/stretch, parallel.Workers(workers), func(_, job int) {
		from, to := job*stretch, min((job+1)*stretch, len(weights))
		gradient, w, mean, square := shards[0].gradient[from:to], weights[from:to], a.mean[from:to], a.square[from:to]
		for _, s := range shards[1:] {
			kernel.Add(gradient, s.gradient[from:to])
			clear(s.gradient[from:to])
		}
		for i, g := range gradient {
			mean[i] = meanFade*mean[i] + (1-meanFade)*g + tiny
			square[i] = squareFade*square[i] + (1-squareFade)*g*g + tiny
			w[i] = keep*w[i] - step*mean[i]/(math.Sqrt(square[i])+1e-8)
		}
		clear(gradient)
	})
}
