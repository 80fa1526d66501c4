package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/metrics"
)

// Limits on what Train takes.
const (
	maxClasses = 1000
	maxStates  = 256
)

// DefaultDesigns is the default of Options.Designs.
const DefaultDesigns = 5

// Options adjusts training. Only Labels is needed, and Symbols if the data is symbols.
type Options struct {
	Labels   []string // names the classes
	Columns  []string // names the observed columns in the model
	Sequence string   // names the column that tells sequences apart, likewise
	Symbols  []string // the alphabet
	States   int      // of each class, in place of the number that cross-validation would choose
	// Designs is how many of the best designs to keep. Their scores are averaged, because
	// cross-validation on few cases cannot tell which of them is really best.
	Designs int
	Seed    uint64
	Workers int // the most goroutines to use; by default one per core
}

// Result is a learnt model, and how it did on held-out cases. Those also chose its designs, so new
// cases tend to do a little worse.
type Result struct {
	Model     *Model
	Trials    []Trial           // best first; nil if no class has two cases
	Confusion metrics.Confusion // of the model
}

// trainer is a call of Train.
type trainer struct {
	Options
	cases   cases
	values  int
	classes []int32
	members [][]int // the cases of each class
	priors  []float64
}

// Train learns a model from sequences and the class of each, as an index into o.Labels.
// It leaves out those whose class is hmm.Missing.
func Train(ctx context.Context, d *hmm.Data, classes []int32, o Options) (*Result, error) {
	t := &trainer{Options: o}
	if err := cmp.Or(o.check(d), t.take(d, classes)); err != nil {
		return nil, err
	}
	s := t.newSearch()
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	m := &Model{labels: slices.Clone(o.Labels), columns: slices.Clone(o.Columns), sequence: o.Sequence, alphabet: slices.Clone(o.Symbols), width: d.Columns()}
	kept, err := s.best(ctx, cmp.Or(o.Designs, DefaultDesigns))
	if err != nil {
		return nil, err
	}
	h := heldOut{nums.Zeros(len(s.tested), len(o.Labels)), pick(s.classes, s.tested), s.priors}
	for _, trial := range kept {
		steps := trial.Design.steps(t.cases)
		next := member{design: trial.Design, scaling: trial.Design.newScaling(steps), weight: trial.sharpness / float64(len(kept))}
		next.scaling.apply(steps)
		if next.models, err = t.fitClasses(ctx, trial.Design, steps, t.members, o.Workers); err != nil {
			return nil, err
		}
		m.members = append(m.members, next)
		addScaled(h.scores, next.weight, pick(trial.scores, s.tested))
	}
	m.calibration, _ = h.calibrate()
	learnt, err := m.scores(s.sample)
	if err != nil {
		return nil, err
	}
	m.calibration.setPeaks(learnt, s.classes)
	result := &Result{Model: m, Confusion: h.confusion(&m.calibration)}
	if len(s.tested) > 0 {
		result.Trials = s.trials
	}
	return result, nil
}

func (o *Options) check(d *hmm.Data) error {
	switch {
	case len(o.Labels) < 2 || len(o.Labels) > maxClasses:
		return fmt.Errorf("training needs from 2 to %d classes, and the labels name %d", maxClasses, len(o.Labels))
	case o.States < 0 || o.States > maxStates:
		return fmt.Errorf("the number of states must be from 1 to %d, not %d", maxStates, o.States)
	case o.Designs < 0:
		return errors.New("the number of designs cannot be negative")
	case (d.Symbols() == nil) != (o.Symbols == nil):
		return errors.New("symbols need an alphabet, and numbers have none")
	}
	return cmp.Or(valid.Names("labels", o.Labels, len(o.Labels)), valid.Names("columns", o.Columns, d.Columns()))
}

// take keeps the cases that have a class and any values.
func (t *trainer) take(d *hmm.Data, classes []int32) error {
	if len(classes) != d.Sequences() {
		return fmt.Errorf("there are %d labels for %d sequences", len(classes), d.Sequences())
	}
	var kept []int
	all := split(d)
	t.members = make([][]int, len(t.Labels))
	for i, class := range classes {
		if class < hmm.Missing || int(class) >= len(t.Labels) {
			return fmt.Errorf("sequence %d has label %d, which is not one of the %d classes", i+1, class, len(t.Labels))
		}
		if class != hmm.Missing && all.evidence(i) > 0 {
			t.members[class], kept = append(t.members[class], len(kept)), append(kept, i)
			t.values += all.length(i) * all.width
		}
	}
	for class, members := range t.members {
		if members == nil {
			return fmt.Errorf("class %q has no sequence with a value in it", t.Labels[class])
		}
		t.priors = append(t.priors, float64(len(members))/float64(len(kept)))
	}
	t.cases, t.classes = all.pick(kept), pick(classes, kept)
	return nil
}
