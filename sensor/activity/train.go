package activity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/internal/valid"
)

// Limits on what Train takes.
const (
	MaxWindow  = 1 << 16
	MaxColumns = 128
	MaxStates  = 1024 // of all activities together
)

// DefaultStates is the default of Options.States.
const DefaultStates = 4

// These were chosen by cross-validation between people; see docs/activity.md.
const (
	longestDefaultWindow = 64
	rounds               = 3
	mostComponents       = 8
	framesPerComponent   = 50
	minVariance          = 0.15 // after the projection
	pseudocount          = 0.001
)

// Options adjusts training. Only Labels is needed.
type Options struct {
	Labels   []string // names the activities
	Columns  []string // names the sensor columns in the model
	Sequence string   // names the column that tells recordings apart, likewise
	// Window is how many rows describe a moment; one to three seconds suit people. The default is
	// 64, or half the usual length of the briefest activity if that is less.
	Window int
	// States is the most states of each activity. One with little data gets fewer.
	States  int
	Seed    uint64
	Workers int // the most goroutines to use; by default one per core
}

// Train learns a model. Labels are indexes into o.Labels or hmm.Missing, as for [RowLabels].
// Rows without a label may be any activity, or none.
func Train(ctx context.Context, recordings *hmm.Data, labels []int32, o Options) (*Model, error) {
	labels, err := RowLabels(recordings, labels)
	if err != nil {
		return nil, err
	}
	o.States = cmp.Or(o.States, DefaultStates)
	if err := o.check(recordings, labels); err != nil {
		return nil, err
	}
	m := &Model{labels: slices.Clone(o.Labels), columns: slices.Clone(o.Columns), sequence: o.Sequence}
	m.framing = newFraming(recordings, cmp.Or(o.Window, defaultWindow(recordings, labels)))
	t := &trainer{Options: o, model: m, known: m.framing.frameLabels(recordings, labels)}
	if t.frames, err = m.windows(recordings, o.Workers); err != nil {
		return nil, err
	}
	if err := t.divide(); err != nil {
		return nil, err
	}
	for range rounds {
		if err := t.round(ctx); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (o *Options) check(recordings *hmm.Data, labels []int32) error {
	switch {
	case recordings.Values() == nil:
		return errSymbols
	case recordings.Columns() > MaxColumns:
		return fmt.Errorf("%d columns are more than the limit of %d", recordings.Columns(), MaxColumns)
	case o.Window < 0 || o.Window > MaxWindow:
		return fmt.Errorf("the window must be from 1 to %d rows, not %d", MaxWindow, o.Window)
	case len(o.Labels) < 2:
		return fmt.Errorf("training needs at least two activities, and the labels name %d", len(o.Labels))
	case o.States < 1 || o.States > MaxStates/len(o.Labels):
		return fmt.Errorf("%d activities of %d states each are outside the limit of %d states in all", len(o.Labels), o.States, MaxStates)
	}
	return cmp.Or(checkLabels(labels, len(o.Labels)), valid.Names("labels", o.Labels, len(o.Labels)), valid.Names("columns", o.Columns, recordings.Columns()))
}

func checkLabels(labels []int32, activities int) error {
	if i := slices.IndexFunc(labels, func(label int32) bool { return label < hmm.Missing || int(label) >= activities }); i >= 0 {
		return fmt.Errorf("row %d has label %d, which is not one of the %d activities", i+1, labels[i], activities)
	}
	return nil
}

// trainer improves a model and an alignment in turn.
type trainer struct {
	Options
	model  *Model
	frames *hmm.Data
	known  []int32 // the activity of each frame, or hmm.Missing
	states []int32 // its state, likewise
	runs   [][]run // of each activity, in frames
}

// divide starts the alignment, by cutting each run of an activity into equal stages.
func (t *trainer) divide() error {
	t.runs, t.states = make([][]run, len(t.Labels)), slices.Clone(t.known)
	for _, r := range runs(t.frames, t.known) {
		t.runs[r.label] = append(t.runs[r.label], r)
	}
	for activity, own := range t.runs {
		frames, longest := 0, 0
		for _, r := range own {
			frames, longest = frames+r.to-r.from, max(longest, r.to-r.from)
		}
		if frames == 0 {
			return fmt.Errorf("activity %q has too few rows to learn from", t.Labels[activity])
		}
		first, count := len(t.model.owners), max(min(t.States, longest, frames/(2*hopsPerWindow)), 1)
		t.model.owners = append(t.model.owners, slices.Repeat([]int32{int32(activity)}, count)...)
		for _, r := range own {
			for frame := r.from; frame < r.to; frame++ {
				t.states[frame] = int32(first + count*(frame-r.from)/(r.to-r.from))
			}
		}
	}
	return nil
}

// round learns the scores from the alignment, then the chain and a new alignment from the scores.
func (t *trainer) round(ctx context.Context) error {
	m := t.model
	p, err := learnProjection(t.frames, t.states, len(m.owners))
	if err != nil {
		return err
	}
	emissions := make([]emit.Mixture, len(t.Labels))
	err = parallel.Try(len(emissions), t.Workers, func(activity int) (err error) {
		emissions[activity], err = t.learnEmission(ctx, p, int32(activity))
		return err
	})
	if err != nil {
		return err
	}
	if err := cmp.Or(m.setMixtures(p, emissions), m.setChain(t.countMoves())); err != nil {
		return err
	}
	scores, err := m.scoresGiven(t.frames, t.known, t.Workers)
	if err != nil {
		return err
	}
	// Baum-Welch adds what happens in the frames without a label.
	fit, err := hmm.Fit(ctx, scores, hmm.Spec{
		Init: m.chain, Fix: hmm.Emission | hmm.Start, Iterations: 2, Pseudocount: new(pseudocount), Workers: t.Workers,
	})
	if err != nil {
		return err
	}
	m.chain = fit.Model
	t.states, err = m.align(scores, t.known, t.Workers)
	return err
}

// learnEmission fits a mixture to the frames of each state of an activity.
func (t *trainer) learnEmission(ctx context.Context, p projection, activity int32) (emit.Mixture, error) {
	first, count := t.model.statesOf(activity)
	var values []float64
	var states []int32
	projector, width := p.newProjector(), t.frames.Columns()
	for _, r := range t.runs[activity] {
		for block := range slices.Chunk(t.frames.Values()[r.from*width:r.to*width], blockFrames*width) {
			values = appendColumns(values, projector.project(block, width), len(block)/width)
		}
		for _, state := range t.states[r.from:r.to] {
			states = append(states, state-int32(first))
		}
	}
	d, err := hmm.Numbers(values, len(p.Directions))
	if err != nil {
		return emit.Mixture{}, errTooWide
	}
	components := max(min(len(states)/count/framesPerComponent, mostComponents), 1)
	fit, err := hmm.Fit(ctx, d, hmm.Spec{
		States: count, Labels: states, Emission: emit.Mixture{Components: components},
		MinVariance: minVariance, Iterations: 6, Restarts: 1, Seed: t.Seed, Workers: 1,
	})
	if err != nil {
		return emit.Mixture{}, fmt.Errorf("activity %q: %w", t.Labels[activity], err)
	}
	return fit.Model.Emission().(emit.Mixture), nil
}

func (m *Model) statesOf(activity int32) (first, count int) {
	first, _ = slices.BinarySearch(m.owners, activity)
	end, _ := slices.BinarySearch(m.owners, activity+1)
	return first, end - first
}

// countMoves estimates transitions from the alignment, passing over frames without a label.
func (t *trainer) countMoves() [][]float64 {
	transitions := zeros(len(t.model.owners), len(t.model.owners))
	for i := range t.frames.Sequences() {
		from, to := t.frames.Bounds(i)
		path := slices.DeleteFunc(slices.Clone(t.states[from:to]), func(state int32) bool { return state == hmm.Missing })
		for k := 1; k < len(path); k++ {
			transitions[path[k-1]][path[k]]++
		}
	}
	for state, row := range transitions {
		floats.AddConst(pseudocount, row)
		row[state]++
		floats.Scale(1/floats.Sum(row), row)
	}
	return transitions
}
