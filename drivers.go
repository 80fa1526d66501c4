package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/logit"
	"github.com/gohmm/hmm/internal/spill"
	"github.com/gohmm/hmm/internal/valid"
)

// Drivers makes transitions change from step to step. They are extra columns at the end of the
// data, and those of each row decide the move out of it. A step then costs states³ operations.
type Drivers struct {
	// Effects has a number for each state that is left, state that is entered, and driver. The odds
	// of a move are its usual probability times exp(Σ effect × (driver - mean) / scale).
	// A missing driver counts as its mean.
	Effects [][][]float64 `json:"effects,omitempty"`
	Means   []float64     `json:"means,omitempty"`  // 0 by default
	Scales  []float64     `json:"scales,omitempty"` // 1 by default

	// Given, instead, makes the drivers the matrix itself: states × states columns, row by row.
	// A row need only be in proportion. One with a missing value is the usual one, whose zeros hold.
	Given bool `json:"given,omitempty"`
}

// Drivers returns a copy of the model's, or nil.
func (m *Model) Drivers() *Drivers { return m.drivers.reordered(m.everyState()) }

func (d *Drivers) reordered(order []int) *Drivers {
	if d == nil {
		return nil
	}
	next := &Drivers{Means: slices.Clone(d.Means), Scales: slices.Clone(d.Scales), Given: d.Given}
	for _, from := range order[:len(d.Effects)] {
		next.Effects = append(next.Effects, valid.Clone(mapped(order, func(to int) []float64 { return d.Effects[from][to] })))
	}
	return next
}

func (m *Model) setDrivers(d *Drivers) error {
	if d == nil {
		return nil
	}
	n := m.States()
	if err := valid.Histories(n, 1); err != nil {
		return fmt.Errorf("drivers: %w", err)
	}
	if d.Given {
		if m.drivers = (&Drivers{Given: true}); len(d.Effects)+len(d.Means)+len(d.Scales) > 0 {
			return errors.New("drivers that are given have no effects, means or scales")
		}
		return nil
	}
	if len(d.Effects) == 0 || len(d.Effects[0]) == 0 || len(d.Effects[0][0]) == 0 {
		return errors.New("drivers.effects is missing or empty")
	}
	count := len(d.Effects[0][0])
	err := valid.Count("drivers.effects", len(d.Effects), n)
	for from, row := range d.Effects {
		err = cmp.Or(err, valid.Table(fmt.Sprintf("drivers.effects[%d]", from), row, n, count, valid.Location))
	}
	if err != nil {
		return err
	}
	if m.drivers = d.reordered(m.everyState()); len(d.Means) == 0 {
		m.drivers.Means = make([]float64, count)
	}
	if len(d.Scales) == 0 {
		m.drivers.Scales = slices.Repeat([]float64{1}, count)
	}
	return cmp.Or(valid.Row("drivers.means", m.drivers.Means, count, valid.Location), valid.Row("drivers.scales", m.drivers.Scales, count, valid.Scale))
}

func (d *Drivers) link(matrix [][]float64) *logit.Link {
	if d.Given {
		return logit.Given(matrix)
	}
	return logit.New(matrix, d.Means, d.Scales, d.Effects)
}

// driverLink needs the model to have drivers.
func (m *Model) driverLink() *logit.Link { return m.emission.(*expanded).link }

// drivenRow appends to dst the probabilities of the moves from a state. past begins with the row
// that is left.
func (m *Model) drivenRow(dst []float64, from int, past []float64) []float64 {
	return m.driverLink().Row(dst, from, past[len(m.ownInput.Columns):m.size.Columns])
}

// drive corrects a prediction about histories that was made with the usual transitions.
func (m *Model) drive(odds, past []float64) {
	n := m.States()
	for from := 0; m.drivers != nil && from < n; from++ {
		for to, p := range m.drivenRow(nil, from, past) {
			move := m.moves.find(from, to)
			for history := from*n + to; move >= 0 && history < len(odds); history += n * n {
				odds[history] *= p / m.moves.probabilities[move]
			}
		}
	}
}

// updateDrivers estimates their effects, together with the usual transitions.
func (m *Model) updateDrivers(sums, starts []float64, pseudocount float64) (_ *Drivers, probabilities []float64) {
	if m.drivers.Given {
		return m.drivers, m.moves.probabilities
	}
	matrix, effects := m.driverLink().Update(m.chainSums(sums), starts, pseudocount)
	m.moves.each(func(from, to int, _ float64) { probabilities = append(probabilities, matrix[from][to]) })
	return &Drivers{Effects: effects, Means: m.drivers.Means, Scales: m.drivers.Scales}, probabilities
}

// idleDrivers are the last so many columns of some data, with no effect yet.
func idleDrivers(d *Data, count, states int) *Drivers {
	drivers := &Drivers{Effects: slices.Repeat([][][]float64{slices.Repeat([][]float64{make([]float64, count)}, states)}, states)}
	column := spill.Make[float64](d.Rows())
	defer spill.Free(column)
	for c := d.columns - count; c < d.columns; c++ {
		for row := range column {
			column[row] = d.At(row, c)
		}
		mean, variance := cluster.Moments(column)
		scale := math.Sqrt(variance)
		if !valid.Scale.Holds(scale) {
			scale = 1
		}
		drivers.Means, drivers.Scales = append(drivers.Means, mean), append(drivers.Scales, scale)
	}
	return drivers
}
