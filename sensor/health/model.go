// Package health learns how units, such as engines or bearings, wear out, and tells how worn one is
// and how long it has left.
//
// A unit goes through stages of wear in order. It has a hidden pace, which stretches the time it
// dwells in each, and a hidden mode of failure. Its sensors are read against its own baseline.
// The belief about all three, run forward, gives the distribution of its remaining life.
package health

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
)

var errSymbols = errors.New("sensor rows must be numbers, not symbols")

// Model judges units. It never changes, and goroutines may share it.
type Model struct {
	columns  []string
	sequence string
	gauge    gauge
	chain    *chain
	running  *hmm.Model
	stretch  float64 // of each distribution around its median, to make its intervals true
}

func newModel(columns []string, g gauge, w *wear, stretch float64) (m *Model, err error) {
	m = &Model{columns: columns, gauge: g, chain: newChain(w), stretch: stretch}
	if m.running, err = m.chain.model(false); err != nil {
		return nil, err
	}
	return m, nil
}

// Columns names the sensor columns, or is nil.
func (m *Model) Columns() []string { return slices.Clone(m.columns) }

// Sequence names the column that told units apart in training, or is empty.
func (m *Model) Sequence() string { return m.sequence }

// Width is the number of sensor columns.
func (m *Model) Width() int { return len(m.gauge.Scales) }

// Stages is the number of stages of wear.
func (m *Model) Stages() int { return m.chain.stages() }

// Mode describes a way to fail.
type Mode struct {
	Share  float64   // of the units
	Dwells []float64 // the mean number of rows in each stage
}

// Modes lists the ways to fail.
func (m *Model) Modes() (modes []Mode) {
	for _, mode := range m.chain.Modes {
		share := nums.Sum(mode.Weights)
		life := float64(m.gauge.Stride) * floats.Dot(mode.Weights, m.chain.Paces) / share
		modes = append(modes, Mode{share, floats.ScaleTo(make([]float64, m.Stages()), life, mode.Dwells)})
	}
	return modes
}

// Outlook is what a model makes of a unit at its last row.
type Outlook struct {
	Stages []float64 // the probability of each stage, from new to worn out
	Modes  []float64 // and of each way to fail

	within          []float64 // the probability of a failure within so many steps
	stride, stretch float64
}

// Predict judges each unit by its history, which begins when it was new. It uses up to so many
// goroutines, or one per core if that is 0.
func (m *Model) Predict(histories *hmm.Data, workers int) ([]Outlook, error) {
	if histories.Values() == nil {
		return nil, errSymbols
	}
	if histories.Columns() != m.Width() {
		return nil, fmt.Errorf("the model takes %d columns, and the data has %d", m.Width(), histories.Columns())
	}
	outlooks := make([]Outlook, histories.Sequences())
	err := parallel.Try(len(outlooks), workers, func(unit int) error {
		h, err := m.gauge.read(histories, unit)
		if err != nil {
			return err
		}
		last, err := m.follow(h, []int{len(h.drifts) - 1})
		copy(outlooks[unit:], last)
		return err
	})
	if err != nil {
		return nil, err
	}
	return outlooks, nil
}

// follow filters a history, and stops for an outlook after each of some steps, which rise.
func (m *Model) follow(h history, stops []int) (outlooks []Outlook, err error) {
	filter, rows, width := m.running.NewFilter(), observe(m.chain.Indexes, h), 2*len(m.chain.Indexes)
	for _, stop := range stops {
		if stop > filter.Steps() {
			before, err := hmm.Numbers(rows[filter.Steps()*width:stop*width], width)
			if err == nil {
				err = filter.Advance(before)
			}
			if err != nil {
				return nil, err
			}
		}
		belief, err := filter.Update(rows[stop*width:][:width]...)
		if err != nil {
			return nil, err
		}
		outlooks = append(outlooks, m.outlook(belief))
	}
	return outlooks, nil
}

func (m *Model) outlook(belief []float64) Outlook {
	// A step with no reading leaves room for a failure, but the unit is known to be running.
	belief = slices.Clone(belief[:len(m.chain.states)])
	if sum := nums.Sum(belief); sum > 1e-300 {
		floats.Scale(1/sum, belief)
	} else {
		belief[len(belief)-1] = 1
	}
	o := Outlook{
		Stages: make([]float64, m.Stages()), Modes: make([]float64, len(m.chain.Modes)),
		within: m.chain.remaining(belief), stride: float64(m.gauge.Stride), stretch: m.stretch,
	}
	for i, s := range m.chain.states {
		o.Stages[s.stage] += belief[i]
		o.Modes[s.mode] += belief[i]
	}
	return o
}

// Remaining gives a quantile of the number of rows that are still to come before the unit fails:
// 0.5 for the median, and 0.05 and 0.95 for a 90% interval.
func (o Outlook) Remaining(p float64) float64 {
	median := o.steps(0.5)
	return max(o.stride*(median+o.stretch*(o.steps(p)-median)), 0)
}

// steps is a quantile of the chain's distribution, with each count spread over a whole step.
func (o Outlook) steps(p float64) float64 {
	step, below := sort.SearchFloat64s(o.within, max(p, 1e-12)), 0.0
	if step == len(o.within) {
		return float64(step)
	}
	if step > 0 {
		below = o.within[step-1]
	}
	return float64(step) - 0.5 + (p-below)/(o.within[step]-below)
}

// FailsWithin is the probability that no more than so many rows are still to come.
func (o Outlook) FailsWithin(rows float64) float64 {
	const resolution = 10_000
	return float64(sort.Search(resolution, func(i int) bool { return o.Remaining((float64(i)+0.5)/resolution) > rows+0.5 })) / resolution
}
