package hmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/valid"
)

// Fit learns a model by Baum-Welch. It races several starts and finishes the best.
// Unless it goes on from Spec.Init, the states come out in the order of [Model.Sorted].
//
// If ctx ends first, Fit returns ctx's error, with the best result so far if there is one.
func Fit(ctx context.Context, d *Data, spec Spec) (*Result, error) {
	if spec.Init != nil {
		var err error
		if d, err = spec.Init.prepare(d); err != nil {
			return nil, err
		}
	}
	t, err := newTrainer(ctx, d, spec)
	if err != nil {
		return nil, err
	}
	best, err := t.search()
	if best == nil {
		return nil, err
	}
	result := t.report(best)
	result.Model = result.Model.trainedOn(d)
	return result, err
}

// trainer is a call of Fit, with the defaults filled in.
type trainer struct {
	Spec
	ctx       context.Context
	data      *Data
	input     emit.Input
	tolerance float64
	prior     emit.Prior
	guarded   emit.Prior // with a pseudocount and floors, whatever the Spec says
	reporting sync.Mutex
}

// maxTable limits states × symbols, which one stray symbol could otherwise make huge.
const maxTable = 1 << 28

func newTrainer(ctx context.Context, d *Data, spec Spec) (*trainer, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	if d == nil || d.ends == nil {
		return nil, errNoData
	}
	t := &trainer{Spec: spec, ctx: ctx, data: d, tolerance: valueOr(spec.Tolerance, DefaultTolerance)}
	t.Iterations, t.Workers = cmp.Or(t.Iterations, DefaultIterations), Workers(t.Workers).workers
	switch {
	case t.Init != nil:
		t.States, t.Emission, t.Columns = t.Init.States(), t.Init.Emission(), t.Init.columns
	case t.Emission == nil && d.symbols != nil:
		t.Emission = emit.Categorical{}
	case t.Emission == nil:
		t.Emission = emit.Gaussian{}
	}
	if t.input = t.Emission.Input(d.columns); t.Init != nil {
		t.input = t.Init.input
	} else {
		t.Restarts = cmp.Or(t.Restarts, DefaultRestarts)
	}
	if err := cmp.Or(d.suits(t.input), valid.Names("columns", t.Columns, d.columns)); err != nil {
		return nil, err
	}
	t.input.Symbols = max(t.input.Symbols, d.alphabet)
	if t.input.Symbols > maxTable/t.States {
		return nil, fmt.Errorf("%d symbols in %d states are more than the limit of %d probabilities", t.input.Symbols, t.States, maxTable)
	}

	var err error
	if t.guarded, err = survey(d); err != nil && t.Init == nil {
		return nil, err
	}
	if t.Init == nil && t.States > d.Rows() {
		return nil, errors.New("there are more states than observations")
	}
	if !t.Plain {
		t.prior = t.guarded
		t.prior.Pseudocount = valueOr(t.Pseudocount, DefaultPseudocount)
	}
	t.guarded.Pseudocount = math.Max(t.prior.Pseudocount, DefaultPseudocount)
	return t, nil
}
