package hmm

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// rearrange escapes peaks at which two states do the work of one and another does the work of
// two, by racing models in which a pair is merged and a state is split (Ueda and others, 2000).
func (t *trainer) rearrange(best *climb, g *guesser) *climb {
	const worthwhile = 0.01
	if !best.usable() || t.Plain || t.Restarts < 2 || t.States < 3 || t.States > mostCompared || !t.interchangeable() {
		return best
	}
	entrants, patience := (t.Restarts+1)/2, t.patience(best.data)
	for round, failures := 0, 0; failures < patience && round < patience+2*t.States; round++ {
		if best.stopped != Converged || t.ctx.Err() != nil {
			break
		}
		p := best.model.portray(g.sample)
		if p == nil {
			break
		}
		pairs, splits := p.pairsByLikeness(t.spikes(best)), p.statesBySize()
		rival := t.race(entrants, 1, func(i int) *climb {
			rng, try := newRand(t.Seed, t.Restarts+round*entrants+i), failures*entrants+i
			c := &climb{start: best.start, data: best.data, prior: best.prior}
			pair := pairs[rng.IntN(1+try/t.States*2)%len(pairs)]
			c.model, c.err = g.mergeAndSplit(best.model, p, pair, splits[try%t.States], rng)
			return c
		})
		if failures++; t.ranked([]*climb{best, rival})[0] == rival && rival.stopped != 0 {
			if rival.objective > best.objective+worthwhile || rival.objective < best.objective {
				failures = 0
			}
			best = rival
		}
	}
	return best
}

// patience is how many rounds may fail in a row. Little data has many peaks of nearly the same
// height, and a round on it costs next to nothing.
func (t *trainer) patience(c corpus) int {
	const budget, most = 8000, 6
	return max(1, min(budget/(c.Rows()*t.States), most))
}

// pairsByLikeness puts first the pairs that lose least by merging, and any with a spike.
func (p *portrait) pairsByLikeness(spikes []int) (pairs [][2]int) {
	for i := range p.sizes {
		for j := range i {
			pairs = append(pairs, [2]int{j, i})
		}
	}
	loss := func(pair [2]int) float64 { return min(p.losses[pair[0]][pair[1]], p.losses[pair[1]][pair[0]]) }
	sound := func(pair [2]int) int {
		if slices.Contains(spikes, pair[0]) || slices.Contains(spikes, pair[1]) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Or(sound(a)-sound(b), cmp.Compare(loss(a), loss(b))) })
	return pairs
}

func (p *portrait) statesBySize() []int {
	states := rotation(0, len(p.sizes))
	slices.SortStableFunc(states, func(a, b int) int { return cmp.Compare(p.sizes[b], p.sizes[a]) })
	return states
}

// mergeAndSplit gives the second state of a pair to the first, and then half of some state to
// the second.
func (g *guesser) mergeAndSplit(m *Model, p *portrait, pair [2]int, split int, rng *rand.Rand) (*Model, error) {
	kept, freed := pair[0], pair[1]
	if split == freed {
		split = kept
	}
	weights := p.weights
	weights.Values = slices.Clone(weights.Values)
	kernel.Add(weights.Row(kept), weights.Row(freed))
	halves := g.halves(weights.Row(split), rng)
	floats.MulTo(weights.Row(freed), weights.Row(split), halves)
	floats.Sub(weights.Row(split), weights.Row(freed))

	flows := m.Transitions()
	for from, row := range flows {
		floats.Scale(p.sizes[from], row)
		row[kept] += row[freed]
		row[split] /= 2
		row[freed] = row[split]
	}
	floats.Add(flows[kept], flows[freed])
	copy(flows[freed], flows[split])
	// The halves may keep apart, mix, or follow one another.
	for _, half := range [][2]int{{split, freed}, {freed, split}} {
		row, stay := flows[half[0]], 0.05+0.9*rng.Float64()
		both := row[split] + row[freed]
		row[half[0]], row[half[1]] = stay*both, (1-stay)*both
	}
	for _, row := range flows {
		floats.AddConst(0.05*(nums.Sum(row)+1)/float64(len(row)), row) // EM is slow to revive what is near zero
		normalise(row)
	}
	return g.build(flows, emit.Matrix(weights), rng)
}

// halves divides a state's rows in two, by a view of the data that is chosen at random.
// It gives the share of each row that goes to the second half.
func (g *guesser) halves(weights []float64, rng *rand.Rand) []float64 {
	const overlap = 0.02 // so that neither half is empty
	shares := make([]float64, len(weights))
	for cell, label := range cluster.KMeans(g.view(rng.IntN(views), rng), weights, 2, rng) {
		shares[cell] = overlap + (1-2*overlap)*float64(label)
	}
	return shares
}
