package tag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/internal/trellis"
)

const (
	contestants = 16 // starts in the first race
	regroupings = 4  // the most races after that
)

// Discover finds so many kinds of utterance in dialogues that have no tags, by Baum-Welch on an
// HMM whose states emit bags of words. The tags are "0", "1" and so on, commonest first;
// [Keywords] tells what they stand for. Of the options, it heeds Seed and Workers.
func Discover(ctx context.Context, c *Corpus, intents int, o Options) (*Model, error) {
	switch err := c.check(false); {
	case err != nil:
		return nil, err
	case intents < 2 || intents > maxAccurateTags:
		return nil, fmt.Errorf("the number of intents must be from 2 to %d", maxAccurateTags)
	case intents > len(c.Tokens):
		return nil, fmt.Errorf("%d utterances are too few for %d intents", len(c.Tokens), intents)
	}
	m := &Model{kind: Intents, speakers: c.Speakers != nil}
	for i := range intents {
		m.tags = append(m.tags, strconv.Itoa(i))
	}
	text := numberWords(newBags(c, m.speakers), c.Ends, intents)
	if text.index.Len() == 0 {
		return nil, errors.New("no word occurs twice, so no two utterances are alike")
	}

	random := rand.New(rand.NewPCG(o.Seed, 3))
	starts := make([]*trellis.Counts, contestants)
	for i := range starts {
		// The intents begin nearly alike, so that the data and not chance pulls them apart.
		starts[i] = text.count(func(int) int { return random.IntN(intents) })
	}
	best := text.race(ctx, starts, parallel.Workers(o.Workers))
	for round := 0; round < regroupings && intents > 2 && ctx.Err() == nil; round++ {
		rival := text.race(ctx, best.regroup(random), parallel.Workers(o.Workers))
		if rival.logLik < best.logLik*(1-1e-4) {
			break
		}
		best = rival
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.linear = best.linear()
	return m, nil
}

// race climbs from each start. Each round halves the field, and gives it more iterations.
func (text *numberedBags) race(ctx context.Context, starts []*trellis.Counts, workers int) *intentModel {
	field := make([]*intentModel, len(starts))
	for i, counts := range starts {
		field[i] = text.newModel(counts)
	}
	for iterations := 10; ; iterations += iterations / 2 {
		parallel.For(len(field), workers, func(_, i int) { field[i].climb(ctx, iterations) })
		if len(field) == 1 {
			return field[0]
		}
		slices.SortStableFunc(field, func(a, b *intentModel) int { return cmp.Compare(b.logLik, a.logLik) })
		field = field[:len(field)/2]
	}
}

// regroup gives starts that lead out of a local optimum, where one intent is split and two others
// are joined. Each merges the two most alike, and splits one of the commonest others at random.
func (m *intentModel) regroup(random *rand.Rand) (starts []*trellis.Counts) {
	found := make([]int32, len(m.words))
	job := trellis.Job{Chain: m.chain.chain, Source: trellis.Compute(m), Ends: m.ends}
	_, _ = job.Decode(context.Background(), found) // every path is possible
	kept, freed := mostAlike(m.count(func(i int) int { return int(found[i]) }))
	for _, split := range m.commonestFirst() {
		if split == freed || len(starts) == contestants/2 {
			continue
		}
		starts = append(starts, m.count(func(i int) int {
			intent := int(found[i])
			if intent == freed {
				intent = kept
			}
			if intent == split && random.IntN(2) == 0 {
				return freed
			}
			return intent
		}))
	}
	return starts
}

// mostAlike finds the two intents that lose the least likelihood by sharing their words and moves.
func mostAlike(counts *trellis.Counts) (a, b int) {
	n := len(counts.Start)
	words := make([][]float64, n)
	for i, count := range counts.Emission {
		words[i%n] = append(words[i%n], count)
	}
	least := math.Inf(1)
	for i := range n {
		for j := range i {
			if loss := poolingLoss(words[i], words[j]) + poolingLoss(counts.Edges[i*n:][:n], counts.Edges[j*n:][:n]); loss < least {
				a, b, least = i, j, loss
			}
		}
	}
	return a, b
}

// poolingLoss is how much less likely two rows of counts are under one distribution than under two.
func poolingLoss(a, b []float64) float64 {
	apart := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0
		}
		return x*math.Log(x/(x+y)) + y*math.Log(y/(x+y))
	}
	loss := -apart(nums.Sum(a), nums.Sum(b))
	for i := range a {
		loss += apart(a[i], b[i])
	}
	return loss
}
