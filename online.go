package hmm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/trellis"
)

// Online learns from a stream, a batch at a time and in constant memory, by stepwise EM (Cappé and
// Moulines, 2009): each batch is added to fading statistics, and the model is updated from those.
// It is for one goroutine at a time.
type Online struct {
	trainer *trainer
	model   *Model
	recall  int
	result  Result
	rows    int

	counts *trellis.Counts // the emission's are those of anchors[0], and then of anchors[1]
	// An emission's statistics mean something only to the emission that gathered them. So an old
	// one gathers those in use, while a newer one gathers enough to replace it.
	anchors [2]emit.Emission
	// The rows behind the statistics, for each state: in all, and those that the newer anchor has not seen.
	visits, unseen []float64

	// Where a lone sequence left off: the belief about its last state, and its last row.
	belief, lastRow []float64
}

// rowsPerParameter is how much data it takes before a model that was given is replaced.
const rowsPerParameter = 20

// NewOnline starts from spec.Init. If recall is 0, the past fades ever more slowly, and the model
// settles. Otherwise the model follows a changing stream, and reflects about so many rows.
func NewOnline(spec Spec, recall int) (*Online, error) {
	switch {
	case spec.Init == nil:
		return nil, errors.New("online learning needs an initial model; fit one to the first rows")
	case spec.Labels != nil || spec.Restarts != 0 || spec.Plain || spec.smoothsLast():
		return nil, errors.New("online learning takes no labels or restarts, and smooths by a pseudocount")
	case spec.Init.end != nil || spec.Last != nil:
		return nil, errors.New("online learning takes no end states")
	case !spec.Init.ordinary() || spec.Durations != 0 || spec.Drivers != 0:
		return nil, errors.New("online learning takes no durations or drivers")
	case recall < 0:
		return nil, errors.New("the recall cannot be negative")
	}
	t, err := newSetup(context.Background(), spec)
	if err != nil {
		return nil, err
	}
	// The statistics have a place for each move, so none may vanish.
	t.prior.Pseudocount = max(valueOr(t.Pseudocount, DefaultPseudocount), trace)
	m := t.frame.impose(t.Init)
	o := &Online{trainer: t, model: m, recall: recall, anchors: [2]emit.Emission{m.emission, m.emission}}
	o.visits, o.unseen = make([]float64, m.States()), make([]float64, m.States())
	o.counts, o.result.Parameters = trellis.NewCounts(m.chain, 2*m.size.Statistics), t.freeParameters(m)
	return o, nil
}

// Learn takes in some new sequences. After an error the model is unchanged.
func (o *Online) Learn(ctx context.Context, d *Data) error { return o.learn(ctx, d, false) }

// Continue takes in more of a sequence, whose last part came alone in the previous call.
func (o *Online) Continue(ctx context.Context, d *Data) error {
	if o.belief == nil || d != nil && d.Sequences() != 1 {
		return errors.New("only a batch of one sequence can continue, or be continued")
	}
	return o.learn(ctx, d, true)
}

func (o *Online) learn(ctx context.Context, raw *Data, continues bool) error {
	t, m := o.trainer, o.gatherer(continues)
	var previous []float64
	if continues {
		previous = o.lastRow
	}
	d, err := m.prepareAfter(raw, previous)
	if err != nil {
		return err
	}
	counts, logLik, err := t.expect(ctx, m, corpus{Data: d}, t.Workers)
	if err != nil {
		return err
	}
	if o.belief, o.lastRow = nil, nil; d.Sequences() == 1 {
		o.belief = (&point{model: m, counts: counts}).endings()
		if d != raw {
			o.lastRow = slices.Clone(raw.values[len(raw.values)-raw.columns:])
		}
	}
	if continues {
		clear(counts.Start)
	}
	if m.table != nil {
		counts.Emission = slices.Repeat(counts.Emission, 2)
	}
	o.result.LogLik += logLik
	if o.remember(point{model: m, counts: counts}, d); !o.ready() {
		return nil
	}
	return o.update()
}

// ready holds back the first update until each state has been seen. An earlier one would give the
// absent states to the regime that the stream happens to open with.
func (o *Online) ready() bool {
	const patience = 100_000
	seen := slices.Min(o.visits) >= float64(o.leastRows()/len(o.visits))
	return o.result.Iterations > 0 || o.rows >= o.leastRows() && (seen || o.rows >= patience)
}

// gatherer is the present model, with statistics that are gathered by the anchors.
func (o *Online) gatherer(continues bool) *Model {
	m := new(*o.model)
	if m.table == nil { // a table's statistics are plain counts
		m.emission, m.size.Statistics = anchored{m.emission, o.anchors}, 2*m.size.Statistics
	}
	if continues {
		m.start = make([]float64, m.States())
		m.moves.each(func(from, to int, p float64) { m.start[to] += o.belief[from] * p })
		m.link()
	}
	return m
}

type anchored struct {
	emit.Emission
	anchors [2]emit.Emission
}

func (a anchored) Accumulate(sums []float64, b *emit.Batch, weights emit.Matrix) {
	a.anchors[0].Accumulate(sums[:len(sums)/2], b, weights)
	a.anchors[1].Accumulate(sums[len(sums)/2:], b, weights)
}

// endings is the share of sequences that end in each state: the visits that no move follows.
func (p *point) endings() []float64 {
	endings := p.visits()
	for state, visits := range endings {
		endings[state] = max(visits-nums.Sum(p.model.moves.row(p.counts.Edges, state)), 1e-15*visits)
	}
	normalise(endings)
	return endings
}

func (o *Online) leastRows() int { return rowsPerParameter * o.result.Parameters }

func (o *Online) remember(batch point, d *Data) {
	if o.rows <= o.leastRows() {
		o.lowerFloors(d)
	}
	o.rows += d.Rows()
	fresh := batch.visits()
	kept := o.kept(float64(d.Rows()), fresh)
	for _, sums := range [][]float64{o.counts.Start, o.counts.Edges, o.counts.Emission, o.visits, o.unseen} {
		floats.Scale(kept, sums)
	}
	o.counts.Add(batch.counts)
	floats.Add(o.visits, fresh)
}

// kept is the share of the statistics that outlives a batch, with fresh rows for each state.
func (o *Online) kept(batch float64, fresh []float64) float64 {
	const decay, precious = 0.7, 1000 // the decay of the step size must be above 0.5 for the model to settle
	memory := float64(o.recall)
	switch {
	case o.result.Iterations == 0:
		return 1
	case o.recall == 0:
		memory = batch * math.Pow(float64(o.rows)/batch, decay)
	}
	kept := math.Exp(-batch / max(memory, float64(o.leastRows())))
	for state, visits := range o.visits {
		if o.recall == 0 && visits >= 1 { // a state that is away for a while must not be forgotten
			kept = max(kept, (min(visits, precious)-fresh[state])/visits)
		}
	}
	return kept
}

// lowerFloors keeps the lowest that any batch suggests, since a short one suggests high ones.
func (o *Online) lowerFloors(d *Data) {
	prior := &o.trainer.prior
	seen, _ := survey(d) // a column may be missing from one batch
	for c, floor := range prior.Floors {
		seen.Floors[c] = min(seen.Floors[c], floor)
	}
	prior.Means, prior.Floors = seen.Means, seen.Floors
}

func (o *Online) update() error {
	t, half := o.trainer, len(o.counts.Emission)/2
	base, counts := *o.model, *o.counts
	if counts.Emission = counts.Emission[:half]; t.Fix&Emission == 0 {
		base.emission = o.anchors[0]
	}
	next, floored, err := t.update(&base, &counts, t.prior)
	if err != nil {
		return err
	}
	o.model, o.result.Floored = next, floored
	o.result.Iterations++
	if o.caughtUp() {
		o.anchors = [2]emit.Emission{o.anchors[1], next.emission}
		floats.Sub(o.visits, o.unseen)
		copy(o.unseen, o.visits)
		copy(o.counts.Emission, o.counts.Emission[half:])
		clear(o.counts.Emission[half:])
	}
	return nil
}

// caughtUp tells whether the newer anchor has seen most of the rows of each state.
func (o *Online) caughtUp() bool {
	const negligible = 0.2
	for state, unseen := range o.unseen {
		if unseen > max(negligible*o.visits[state], 1) {
			return false
		}
	}
	return true
}

// Result is the model so far. Its LogLik, and so its AIC and BIC, add up the score of each batch
// under the model from before that batch.
func (o *Online) Result() *Result {
	r := o.result
	r.Model, r.Stopped = o.trainer.named(o.model), EndOfData
	r.penalise(o.rows)
	if r.warn(0); r.Iterations == 0 {
		r.Warnings = append(r.Warnings, "the model was not updated: that takes 20 rows for each parameter, spread over all the states")
	}
	return &r
}
