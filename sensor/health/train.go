package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/internal/valid"
)

// Limits on what Train takes.
const (
	maxStages  = 80
	maxColumns = 500
)

// DefaultStages is the default of Options.Stages.
const DefaultStages = 20

// Options adjusts training. The zero value suits units that all ran to failure.
type Options struct {
	// Censored marks the units that had not failed when their history ended.
	Censored []bool
	Columns  []string // names the sensor columns in the model
	Sequence string   // names the column that tells units apart, likewise
	Stages   int      // the most stages of wear; short lives get fewer
	Modes    int      // the ways to fail; by default as many as are clearly apart
	Seed     uint64
	Workers  int // the most goroutines to use; by default one per core
}

// Result is a learnt model, and how it did on units that were held out.
type Result struct {
	Model *Model
	// Checks is how many predictions were tested, from all through the lives of the failed units.
	// It is 0 if those were too few, and the intervals are then not calibrated.
	Checks int
	RMSE   float64 // of the median, in rows
}

// Train learns a model from the history of each unit, from new to its failure or to the present.
func Train(ctx context.Context, histories *hmm.Data, o Options) (*Result, error) {
	if o.Censored == nil {
		o.Censored = make([]bool, histories.Sequences())
	}
	if err := o.check(histories); err != nil {
		return nil, err
	}
	var lives []float64
	for unit, censored := range o.Censored {
		if from, to := histories.Bounds(unit); !censored {
			lives = append(lives, float64(to-from))
		}
	}
	g, err := newGauge(histories, lives)
	if err != nil {
		return nil, err
	}
	o.Stages = max(min(cmp.Or(o.Stages, DefaultStages), int(quantile(lives, 0.1))/g.Stride/2), 1)
	fleet := make([]unit, histories.Sequences())
	err = parallel.Try(len(fleet), o.Workers, func(i int) (err error) {
		fleet[i].failed = !o.Censored[i]
		fleet[i].history, err = g.read(histories, i)
		return err
	})
	if err != nil {
		return nil, err
	}
	var checks []check
	if o.Modes, checks, err = chooseModes(ctx, fleet, g, o); err != nil {
		return nil, err
	}
	w, err := learn(ctx, fleet, o)
	if err != nil {
		return nil, err
	}
	result := &Result{Checks: len(checks), RMSE: rmse(checks)}
	if result.Model, err = newModel(slices.Clone(o.Columns), g, w, calibrate(checks)); err != nil {
		return nil, err
	}
	result.Model.sequence = o.Sequence
	return result, nil
}

func (o *Options) check(d *hmm.Data) error {
	switch {
	case d.Values() == nil:
		return errSymbols
	case d.Columns() > maxColumns:
		return fmt.Errorf("%d columns are more than the limit of %d", d.Columns(), maxColumns)
	case len(o.Censored) != d.Sequences():
		return fmt.Errorf("there are %d marks of censoring for %d units", len(o.Censored), d.Sequences())
	case !slices.Contains(o.Censored, false):
		return errors.New("no unit has failed, so there is nothing to say how a life ends")
	case o.Stages < 0 || o.Stages > maxStages:
		return fmt.Errorf("the number of stages must be from 1 to %d, not %d", maxStages, o.Stages)
	case o.Modes < 0 || o.Modes > maxModes:
		return fmt.Errorf("the number of modes must be from 1 to %d, not %d", maxModes, o.Modes)
	}
	return valid.Names("columns", o.Columns, d.Columns())
}
