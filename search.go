package hmm

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// starts is how many climbs the search begins.
func (t *trainer) starts() int {
	if t.Init != nil {
		return t.Restarts + 1
	}
	return t.Restarts
}

// search returns the best climb on the whole data, which is nil if there is none.
func (t *trainer) search() (*climb, error) {
	var finalists []*climb
	if t.Init != nil {
		finalists = append(finalists, &climb{data: t.data, prior: t.prior, point: point{model: t.Init}})
	}
	if t.Restarts > 0 {
		finalists = append(finalists, t.race(len(finalists)))
	}
	t.advanceAll(finalists, t.Iterations)
	if best := finalists[0]; best.history == nil && best.err == nil && t.Init == nil {
		t.begin(context.WithoutCancel(t.ctx), best, t.Workers) // the race's work is worth one more pass
	}
	best := ranked(finalists)[0]
	if best.err != nil || best.history == nil {
		return nil, cmp.Or(t.ctx.Err(), best.err)
	}
	if best.stopped == 0 {
		best.stopped = Cancelled
		return best, t.ctx.Err()
	}
	return best, nil
}

// race runs the random starts, dropping the worse half after each round, and returns the winner.
// Large data is raced on an excerpt.
func (t *trainer) race(firstStart int) *climb {
	const firstRound, finalists = 10, 3
	excerpt, prior := t.data.excerpt(t.raceRows()), t.prior
	if excerpt != t.data {
		prior = t.guarded // the rest of the data may hold what the excerpt lacks
	}
	climbs, guesser := make([]*climb, t.starts()-firstStart), t.newGuesser(excerpt)
	t.each(len(climbs), func(i int) {
		c := &climb{start: firstStart + i, data: excerpt, prior: prior}
		if climbs[i], c.err = c, t.ctx.Err(); c.err == nil {
			c.model, c.err = guesser.guess(i)
		}
	})
	for iterations := firstRound; len(climbs) > finalists && t.ctx.Err() == nil; iterations *= 2 {
		t.advanceAll(climbs, iterations)
		climbs = ranked(climbs)[:max((len(climbs)+1)/2, finalists)]
	}
	t.advanceAll(climbs, t.Iterations)
	winner := ranked(climbs)[0]
	if excerpt != t.data && winner.err == nil {
		return &climb{start: winner.start, data: t.data, prior: t.prior, point: point{model: winner.model}}
	}
	return winner
}

// raceRows is enough rows to tell good starts from bad ones.
func (t *trainer) raceRows() int {
	return max(50_000, 20*t.States*(t.States+t.input.Symbols+t.data.columns))
}

// advanceAll gives the workers to the climbs if there are several, and else to the one.
func (t *trainer) advanceAll(climbs []*climb, iterations int) {
	t.each(len(climbs), func(i int) {
		if c := climbs[i]; c.err == nil && t.ctx.Err() == nil {
			t.advance(c, iterations, (t.Workers+len(climbs)-1)/len(climbs))
		}
	})
}

func (t *trainer) each(count int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(t.Workers)
	for i := range count {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // errors stay with their climbs
}

// ranked sorts climbs, best first. A state that has collapsed onto a few equal values gives
// a likelihood as high as the floor allows, so such a climb ranks below any other.
func ranked(climbs []*climb) []*climb {
	flaws := func(c *climb) int {
		if c.err != nil || c.history == nil {
			return MaxStates + 1
		}
		return len(c.floored)
	}
	slices.SortStableFunc(climbs, func(a, b *climb) int {
		return cmp.Or(flaws(a)-flaws(b), cmp.Compare(b.objective, a.objective))
	})
	return climbs
}
