package hmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/spill"
)

// fitInStages searches among ordinary models, which are far cheaper, and then gives the best one
// the durations or drivers that the spec asks for, and trains on.
func fitInStages(ctx context.Context, d *Data, spec Spec) (*Result, error) {
	if err := spec.checkStages(d); err != nil {
		return nil, err
	}
	second := spec
	second.Durations, second.Drivers = 0, 0
	if spec.Init == nil {
		first, own := second, d.withoutLast(spec.Drivers, spec.Emission)
		first.Columns = first.Columns[:min(len(first.Columns), own.columns)]
		ordinary, err := Fit(ctx, own, first)
		if ordinary == nil || err != nil && spec.Drivers == 0 {
			return ordinary, err
		}
		second.Init, second.Emission, second.Restarts, second.Constraints = ordinary.Model, nil, 0, Constraints{}
	}
	var err error
	if second.Init, err = second.Init.extended(d, spec); err != nil {
		return nil, err
	}
	return Fit(ctx, d, second)
}

func (s *Spec) checkStages(d *Data) error {
	switch {
	case d == nil || d.ends == nil:
		return errNoData
	case s.Durations < 0 || s.Drivers < 0:
		return errors.New("the longest duration and the number of drivers cannot be negative")
	case s.Durations > 0 && s.Drivers > 0:
		return errDurationsAlone
	case s.Drivers >= d.columns:
		return fmt.Errorf("%d drivers leave none of the %d columns to model", s.Drivers, d.columns)
	case s.Init != nil && !s.Init.ordinary():
		return errors.New("the initial model has durations or drivers already, and training keeps them")
	case s.Init != nil && s.Init.transform != nil && s.Drivers > 0:
		return errors.New("drivers cannot be added to an initial model that has a transform")
	}
	return s.checkExtended()
}

// checkExtended refuses what only ordinary transitions allow.
func (s *Spec) checkExtended() error {
	if s.Stationary || s.SameStay || len(s.Limits)+len(s.Ties) > 0 {
		return errors.New("durations and drivers go with no limits or ties on transitions, nor a stationary start")
	}
	if s.Init != nil && s.Restarts > 0 {
		return errors.New("an initial model with durations or drivers takes no restarts")
	}
	if s.Init != nil && s.Init.drivers != nil && s.Init.size.Statistics > maxTable {
		return errors.New("there are too many states and drivers to learn their effects; use fewer")
	}
	return nil
}

var errDurationsAlone = errors.New("durations go with neither drivers nor an emission that depends on earlier states")

// ordinary tells whether the transitions alone say how the states follow each other.
func (m *Model) ordinary() bool { return m.durations == nil && m.drivers == nil }

// extended returns the same model, with durations or drivers that change nothing yet.
func (m *Model) extended(d *Data, spec Spec) (_ *Model, err error) {
	p := m.Params()
	if spec.Drivers > 0 {
		p.Columns, p.Drivers = nil, idleDrivers(d, spec.Drivers, m.States())
	} else if p.Durations, err = m.geometric(spec.Durations); err != nil {
		return nil, err
	}
	return New(p)
}

// withoutLast leaves out some columns. What is left becomes symbols if the family takes those.
func (d *Data) withoutLast(count int, family emit.Family) *Data {
	if count == 0 {
		return d
	}
	kept := d.columns - count
	values := spill.Make[float64](d.Rows() * kept)[:0]
	for row := range d.Rows() {
		values = append(values, d.values[row*d.columns:][:kept]...)
	}
	part := &Data{values: values, columns: kept, ends: d.ends}
	_ = part.inspect() // the values have passed before
	if in := cmp.Or[emit.Family](family, emit.Gaussian{}).Input(kept); checkShape(in, true, kept) == nil && part.checkColumn(0, emit.Symbol, 0) == nil {
		part.values, part.symbols = nil, spill.Make[int32](len(values))
		for row, x := range values {
			part.symbols[row] = symbolOf(x)
			part.alphabet = max(part.alphabet, int(part.symbols[row])+1)
		}
	}
	return part
}
