package hmm

import (
	"cmp"
	"context"
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

// defaultRestarts is one if the labels leave nothing to search for.
func (t *trainer) defaultRestarts() int {
	if t.all.supervised {
		return 1
	}
	return DefaultRestarts
}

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
		finalists = append(finalists, &climb{data: t.all, prior: t.prior, point: point{model: t.frame.impose(t.Init)}})
	}
	if t.Restarts > 0 {
		finalists = append(finalists, t.explore(len(finalists)))
	}
	for _, c := range finalists {
		c.final = true
	}
	t.advanceAll(finalists, 0) // each finds its place in the checkpoint before any writes to it
	t.advanceAll(finalists, t.Iterations)
	if fault := cmp.Or(mapped(finalists, func(c *climb) error { return c.fault })...); fault != nil {
		return nil, fault
	}
	if best := finalists[0]; best.history == nil && best.err == nil && t.Init == nil {
		t.begin(context.WithoutCancel(t.ctx), best, t.Workers) // the race's work is worth one more pass
	}
	best := t.ranked(finalists)[0]
	if !best.usable() {
		return nil, cmp.Or(t.ctx.Err(), best.err)
	}
	if best.stopped == 0 {
		best.stopped = Cancelled
		return best, t.ctx.Err()
	}
	return best, nil
}

// explore races the random starts, and improves the winner. Large data is explored on an excerpt.
func (t *trainer) explore(firstStart int) *climb {
	const finalists = 3
	field := climb{data: t.all, prior: t.prior}
	if !t.all.supervised {
		field.data = t.excerpt(t.all, t.raceRows())
	}
	partial := field.data.Data != t.all.Data
	if partial {
		field.prior = t.guarded // the rest of the data may hold what the excerpt lacks
	}
	g := t.newGuesser(field.data)
	winner := t.race(t.starts()-firstStart, finalists, func(i int) *climb {
		c := field
		c.start = firstStart + i
		c.model, c.err = g.guess(i)
		return &c
	})
	winner = t.rearrange(winner, g)
	switch {
	case !partial || t.ctx.Err() != nil && winner.model == nil:
		return winner
	case winner.err != nil: // its error has a place in the excerpt, which is of no use to the caller
		model, err := g.guess(0)
		return &climb{data: t.all, prior: t.prior, point: point{model: model}, err: err}
	}
	return &climb{start: winner.start, data: t.all, prior: t.prior, point: point{model: winner.model}}
}

// race drops the worse half of its climbs after each round, runs the last few to the end, and
// returns the winner.
func (t *trainer) race(entrants, finalists int, enter func(i int) *climb) *climb {
	const firstRound = 6
	climbs := make([]*climb, entrants)
	t.each(entrants, func(i int) {
		if climbs[i] = (&climb{err: t.ctx.Err()}); climbs[i].err == nil {
			climbs[i] = enter(i)
		}
	})
	for iterations := firstRound; len(climbs) > finalists && t.ctx.Err() == nil; iterations *= 2 {
		t.advanceAll(climbs, iterations)
		climbs = t.ranked(climbs)[:max((len(climbs)+1)/2, finalists)]
	}
	t.advanceAll(climbs, t.Iterations)
	return t.ranked(climbs)[0]
}

// raceRows is enough rows to tell good starts from bad ones.
func (t *trainer) raceRows() int {
	return max(50_000, 20*t.States*(t.States+t.input.Symbols+t.all.columns))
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
	parallel.For(count, t.Workers, func(_, i int) { do(i) })
}

// ranked sorts climbs, best first. A spike can have any likelihood, so a climb with one ranks
// below all that have none.
func (t *trainer) ranked(climbs []*climb) []*climb {
	flaws := map[*climb]int{}
	for _, c := range climbs {
		if flaws[c] = MaxStates + 1; c.usable() {
			flaws[c] = len(t.spikes(c))
		}
	}
	slices.SortStableFunc(climbs, func(a, b *climb) int {
		return cmp.Or(flaws[a]-flaws[b], cmp.Compare(b.objective, a.objective))
	})
	return climbs
}
