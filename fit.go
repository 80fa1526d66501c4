package hmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/trellis"
	"github.com/gohmm/hmm/internal/valid"
)

// Fit learns a model by Baum-Welch. It races several starts, finishes the best, and then tries
// to better it by splitting and merging states. The states come out in the order of
// [Model.Sorted], unless Init, labels, names or constraints give them their places.
//
// If ctx ends first, Fit returns ctx's error, with the best result so far if there is one.
func Fit(ctx context.Context, d *Data, spec Spec) (*Result, error) {
	if spec.Durations != 0 || spec.Drivers != 0 {
		return fitInStages(ctx, d, spec)
	}
	t, err := newTrainer(ctx, d, spec)
	if err != nil {
		return nil, err
	}
	return t.train()
}

func (t *trainer) train() (*Result, error) {
	best, err := t.search()
	if best == nil {
		return nil, err
	}
	result, failure := t.report(best)
	return result, cmp.Or(failure, err)
}

// trainer is a call of Fit, with the defaults filled in.
type trainer struct {
	Spec
	ctx       context.Context
	all       corpus
	input     emit.Input
	frame     *frame
	labelled  int // how many states have labels: the first so many
	tolerance float64
	prior     emit.Prior
	guarded   emit.Prior // with a pseudocount and floors, whatever the Spec says
	reporting sync.Mutex
	// elsewhere, if set, is the E step, and all has only the size of the data.
	elsewhere func(context.Context, *Model) (*trellis.Counts, float64, error)
}

// maxTable limits states × symbols, which one stray symbol could otherwise make huge.
const maxTable = 1 << 28

func newTrainer(ctx context.Context, d *Data, spec Spec) (*trainer, error) {
	t, err := newSetup(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err := t.takeData(d); err != nil {
		return nil, err
	}
	if t.Init == nil && t.Restarts == 0 {
		t.Restarts = t.defaultRestarts()
	}
	return t, t.choosePriors()
}

// newSetup makes as much of a trainer as does not depend on the data.
func newSetup(ctx context.Context, spec Spec) (t *trainer, err error) {
	t = &trainer{Spec: spec, ctx: ctx, tolerance: valueOr(spec.Tolerance, DefaultTolerance)}
	if len(t.Labels) > 0 {
		t.labelled = max(int(slices.Max(t.Labels))+1, 0)
	}
	if t.Init != nil {
		t.States = cmp.Or(t.States, t.Init.States())
	}
	t.States = cmp.Or(t.States, max(t.labelled, len(t.StateNames)))
	t.Iterations, t.Workers = cmp.Or(t.Iterations, DefaultIterations), Workers(t.Workers).workers
	if err := t.check(); err != nil {
		return nil, err
	}
	if t.frame, err = newFrame(t.Constraints, t.States, t.Init); err != nil {
		return nil, err
	}
	if t.Init != nil {
		err = valid.Names("columns", t.Columns, t.Init.size.Columns)
	}
	return t, cmp.Or(err, t.nameStates())
}

// takeData settles the family, and checks that it can take the data.
func (t *trainer) takeData(d *Data) (err error) {
	switch {
	case d == nil || d.ends == nil:
		return errNoData
	case t.Init != nil:
		if d, err = t.Init.prepare(d); err != nil {
			return err
		}
		t.Emission, t.input = t.Init.Emission(), t.Init.input
	case t.States > d.Rows():
		return errors.New("there are more states than observations")
	default:
		if t.Emission == nil && d.symbols != nil {
			t.Emission = emit.Categorical{}
		} else if t.Emission == nil {
			t.Emission = emit.Gaussian{}
		}
		t.input = t.Emission.Input(d.columns)
	}
	if err := cmp.Or(d.suits(t.input), valid.Names("columns", t.Columns, d.columns), valid.Histories(t.States, t.input.Memory)); err != nil {
		return err
	}
	if t.Init == nil && !d.hasWholeRows(t.input) {
		return fmt.Errorf("no row has all its values and the %d rows before it, so there is nothing to learn from; use fewer lags or columns", t.input.Lags)
	}
	t.input.Symbols = max(t.input.Symbols, d.alphabet)
	if t.input.Symbols > maxTable/t.States {
		return fmt.Errorf("%d symbols in %d states are more than the limit of %d probabilities", t.input.Symbols, t.States, maxTable)
	}
	t.all, err = newCorpus(d, t.Labels, t.States)
	return err
}

// nameStates numbers the states that StateNames leaves out.
func (t *trainer) nameStates() error {
	t.StateNames = slices.Clone(t.StateNames)
	for number := len(t.StateNames); len(t.StateNames) > 0 && len(t.StateNames) < t.States; number++ {
		if name := strconv.Itoa(number); !slices.Contains(t.StateNames, name) {
			t.StateNames = append(t.StateNames, name)
		}
	}
	return valid.Names("states", t.StateNames, t.States)
}

func (t *trainer) choosePriors() error {
	surveyed, err := survey(t.all.Data)
	if t.setPriors(surveyed); t.Init != nil {
		return nil
	}
	return err
}

func (t *trainer) setPriors(surveyed emit.Prior) {
	if t.guarded = surveyed; !t.Plain {
		t.prior = t.guarded
		t.prior.Pseudocount = valueOr(t.Pseudocount, DefaultPseudocount)
		t.prior.Floors = slices.Clone(t.prior.Floors)
		for c, floor := range t.prior.Floors {
			t.prior.Floors[c] = max(floor, t.MinVariance)
		}
	}
	if t.smoothsLast() {
		// The last estimate could not tell what training had driven to zero from what is ruled out.
		t.prior.Pseudocount = math.Max(t.prior.Pseudocount, trace)
	}
	t.guarded.Pseudocount = math.Max(t.prior.Pseudocount, DefaultPseudocount)
}

// interchangeable tells whether nothing but the data sets one state apart from another.
func (t *trainer) interchangeable() bool { return t.anonymous() && t.frame.symmetric() }

func (t *trainer) anonymous() bool { return t.Init == nil && t.labelled == 0 && len(t.StateNames) == 0 }
