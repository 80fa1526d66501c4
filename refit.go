package hmm

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Refitter is a [Filter] whose model is fitted again, every so often, to the observations so far.
// Neither its beliefs nor the parameters behind them look ahead, if the first model did not.
type Refitter struct {
	spec          Spec
	every, window int
	first         int // the fewest steps to fit

	filter  *Filter
	steps   int
	due     bool
	symbols []int32
	values  []float64
}

// NewRefitter filters with spec.Init until there are 20 observations for each parameter. Then, at
// each multiple of every, it fits the last window observations, or all if window is 0. Each fit
// starts from spec.Init, so that the states keep their meaning.
func NewRefitter(spec Spec, every, window int) (*Refitter, error) {
	switch {
	case spec.Init == nil || spec.Labels != nil:
		return nil, errors.New("refitting needs an initial model, and takes no labels")
	case every < 1 || window < 0:
		return nil, errors.New("refitting needs a period from 1, and a window from 0")
	case spec.Init.end != nil || spec.Last != nil:
		return nil, errors.New("a model with end states cannot be fitted to a sequence that has not ended")
	}
	t, err := newSetup(context.Background(), spec)
	if err != nil {
		return nil, err
	}
	first := rowsPerParameter * max(t.freeParameters(t.frame.impose(t.Init)), 1)
	if window > 0 && window < first {
		return nil, fmt.Errorf("a window of %d observations is too short to fit this model, which needs %d", window, first)
	}
	return &Refitter{spec: spec, every: every, window: window, first: first, filter: t.Init.NewFilter()}, nil
}

// FirstRefit is how many observations are filtered with the initial model.
func (r *Refitter) FirstRefit() int { return ((r.first-1)/r.every + 1) * r.every }

// Model is the one that gave the last belief.
func (r *Refitter) Model() *Model { return r.filter.model }

// Update is [Filter.Update].
func (r *Refitter) Update(x ...float64) ([]float64, error) {
	return r.step(func() ([]float64, error) { return r.filter.Update(x...) }, func() { r.values = append(r.values, x...) })
}

// UpdateSymbol is [Filter.UpdateSymbol].
func (r *Refitter) UpdateSymbol(symbol int32) ([]float64, error) {
	return r.step(func() ([]float64, error) { return r.filter.UpdateSymbol(symbol) }, func() { r.symbols = append(r.symbols, symbol) })
}

func (r *Refitter) step(update func() ([]float64, error), keep func()) (belief []float64, err error) {
	if r.due {
		if err := r.refit(); err != nil {
			return nil, fmt.Errorf("refitting after %d observations: %w", r.steps, err)
		}
	}
	if belief, err = update(); err != nil {
		if located, ok := errors.AsType[*DataError](err); ok {
			located.Step, located.Row = r.steps, r.steps // the filter counts from the start of the window
		}
		return nil, err
	}
	keep()
	r.steps++
	r.due = r.steps >= r.first && r.steps%r.every == 0
	return belief, nil
}

func (r *Refitter) refit() error {
	columns := r.Model().size.Columns
	if r.window > 0 {
		r.symbols, r.values = keepLast(r.symbols, r.window), keepLast(r.values, r.window*columns)
	}
	d, err := Numbers(r.values, columns)
	if r.symbols != nil {
		d, err = Symbols(r.symbols)
	}
	if err != nil {
		return err
	}
	fit, err := Fit(context.Background(), d, r.spec)
	if err != nil {
		return err
	}
	filter := fit.Model.NewFilter()
	if err := filter.Advance(d); err != nil {
		return err
	}
	r.filter, r.due = filter, false
	return nil
}

func keepLast[T any](values []T, count int) []T {
	return slices.Delete(values, 0, max(len(values)-count, 0))
}
