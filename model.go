package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/trellis"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/transform"
)

// Params is everything that defines a model.
type Params struct {
	States      []string            // optional names
	Start       []float64           // the probability of each state at the first step
	Transitions [][]float64         // a row for each state that is left, a column for each that is entered
	Edges       []Edge              // instead of Transitions, for a large chain with few of them
	End         []float64           // optional: a weight from 0 to 1 with which a sequence may end in each state
	Columns     []string            // optional names of the observed columns
	Transform   transform.Transform // optional: what is done to data before the emission sees it
	Emission    emit.Family

	// Durations, if given, makes the model semi-Markov. A state's row has the probabilities that a stay
	// lasts 1 step, 2 steps and so on; the last is that it lasts at least so long. From that step on,
	// the state's row of transitions holds as it stands. Before, it only says where a stay leads.
	// A sequence begins with a new stay, and may end within one. An empty row changes nothing.
	Durations [][]float64
	Drivers   *Drivers // optional: columns that change the transitions from step to step
}

// Model is a hidden Markov model. It is valid, it never changes, and goroutines may share it.
type Model struct {
	names, columns []string
	start, end     []float64
	moves          moves
	transform      transform.Transform
	durations      [][]float64
	drivers        *Drivers
	own            emit.Emission
	ownInput       emit.Input

	// Derived from the above.
	emission emit.Emission // own, or else an expanded
	size     emit.Size
	input    emit.Input     // of emission, after the transform
	chain    *trellis.Chain // over histories
	table    *trellis.Table // if emission is a Tabular
}

// New checks the parameters and copies them into a model. Probabilities that should add up
// to 1 may miss it by 1e-5, and are then normalised.
func New(p Params) (*Model, error) {
	n := len(p.Start)
	if n == 0 {
		return nil, errors.New("start is missing or empty")
	}
	m := &Model{names: slices.Clone(p.States), columns: slices.Clone(p.Columns), start: slices.Clone(p.Start)}
	if err := cmp.Or(valid.Row("start", m.start, n, valid.Probability), valid.Normalise("start", m.start), valid.Names("states", m.names, n)); err != nil {
		return nil, err
	}
	var err error
	if m.moves, err = newMoves(n, p.Transitions, p.Edges); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.setEnd(p.End), m.setDurations(p.Durations), m.setDrivers(p.Drivers)); err != nil {
		return nil, err
	}
	if err := m.setEmission(p.Emission); err != nil {
		return nil, err
	}
	if err := p.Transform.Check(m.size.Columns); err != nil {
		return nil, err
	}
	m.transform = p.Transform.Clone()
	if err := checkBins(m.transform, m.input); err != nil {
		return nil, err
	}
	m.link()
	return m, nil
}

func (m *Model) setEnd(end []float64) error {
	if len(end) == 0 {
		return nil
	}
	if m.end = slices.Clone(end); slices.Max(end) == 0 {
		return errors.New("end is all zeros, so no sequence could end")
	}
	return valid.Row("end", end, m.States(), valid.Range{High: 1, Rule: "a weight lies between 0 and 1"})
}

func (m *Model) setEmission(family emit.Family) (err error) {
	if family == nil {
		return errors.New("emission is missing")
	}
	if m.own, err = family.Compile(); err != nil {
		return fmt.Errorf("emission: %w", err)
	}
	size := m.own.Size()
	if size.States != m.States() {
		return fmt.Errorf("emission has %d states, but start has %d", size.States, m.States())
	}
	m.ownInput = family.Input(size.Columns)
	if m.durations != nil && (m.drivers != nil || m.ownInput.Memory > 0) {
		return errDurationsAlone
	}
	if tabular, ok := m.own.(emit.Tabular); ok {
		m.table = trellis.NewTable(m.States(), tabular.Table())
		if want := (m.ownInput.Symbols + 1) * m.States(); len(tabular.Table()) != want || size.Statistics != want {
			return fmt.Errorf("emission: a table of %d symbols must have %d values, and as many statistics", m.ownInput.Symbols, want)
		}
	}
	m.expand()
	return cmp.Or(valid.Histories(m.States(), m.input.Memory), valid.Names("columns", m.columns, m.size.Columns))
}

// Params returns a copy of the parameters.
func (m *Model) Params() Params { return m.reordered(m.everyState()) }

func (m *Model) everyState() []int { return nums.UpTo(m.States()) }

// reordered gives the parameters with state order[i] as state i.
func (m *Model) reordered(order []int) Params {
	p := Params{Columns: m.Columns(), Transform: m.Transform(), Emission: m.own.Family(order), Drivers: m.drivers.reordered(order)}
	for _, i := range order {
		if p.Start = append(p.Start, m.start[i]); len(m.names) > 0 {
			p.States = append(p.States, m.names[i])
		}
		if m.end != nil {
			p.End = append(p.End, m.end[i])
		}
		if m.durations != nil {
			p.Durations = append(p.Durations, slices.Clone(m.durations[i]))
		}
	}
	if m.moves.listed {
		p.Edges = m.moves.list(order)
	} else {
		p.Transitions = m.moves.matrix(order)
	}
	return p
}

// Sorted returns the same model with its states in the canonical order: by their means,
// first column first, and then by their variances.
func (m *Model) Sorted() *Model {
	sorted, err := New(m.reordered(m.canonicalOrder()))
	if err != nil {
		panic("hmm: reordering made a valid emission invalid: " + err.Error())
	}
	return sorted
}

func (m *Model) canonicalOrder() []int {
	order, keys := m.everyState(), make([][]float64, m.States())
	if m.drivers != nil && m.drivers.Given { // the columns refer to the states by their places
		return order
	}
	if scores, ok := m.Emission().(emit.Scores); ok { // their states come in the order of their columns
		slices.SortStableFunc(order, func(a, b int) int { return scores.Columns[a] - scores.Columns[b] })
		return order
	}
	for i := range keys {
		mean, variance := m.Moments(i)
		keys[i] = slices.Concat(mean, variance)
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(keys[a], keys[b]) })
	return order
}

// States is the number of states.
func (m *Model) States() int { return len(m.start) }

// StateNames names the states. Unless the model says otherwise they are "0", "1" and so on.
func (m *Model) StateNames() []string { return namesOrNumbers(m.names, m.States()) }

// Symbols names the alphabet, as StateNames does the states. It is nil for a model of numbers,
// unless they go into bins, which it then names.
func (m *Model) Symbols() []string {
	var names []string
	if tabular, ok := m.own.(emit.Tabular); ok {
		names = tabular.Symbols()
	}
	return namesOrNumbers(names, m.ownInput.Symbols)
}

func namesOrNumbers(names []string, count int) []string {
	names = slices.Clone(names)
	for i := len(names); i < count; i++ {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

// Columns names the observed columns, or is nil.
func (m *Model) Columns() []string { return slices.Clone(m.columns) }

// ColumnNames is Columns or, if the model has none, "x1", "x2" and so on, or "symbol".
func (m *Model) ColumnNames() []string {
	names := m.Columns()
	if names == nil && m.Input().Symbols > 0 {
		return []string{"symbol"}
	}
	for c := len(names); c < m.size.Columns; c++ {
		names = append(names, "x"+strconv.Itoa(c+1))
	}
	return names
}

// Start returns the probability of each state at the first step.
func (m *Model) Start() []float64 { return slices.Clone(m.start) }

// End returns the weight with which a sequence may end in each state, or nil if it may end anywhere.
func (m *Model) End() []float64 { return slices.Clone(m.end) }

// Transitions returns the whole transition matrix.
func (m *Model) Transitions() [][]float64 { return m.moves.matrix(m.everyState()) }

// Emission returns the emission parameters.
func (m *Model) Emission() emit.Family { return m.emission.Family(m.everyState()) }

// Input says what observations the model takes, before any transform.
func (m *Model) Input() emit.Input {
	in := m.input
	in.Columns, in.Alphabets = slices.Clone(in.Columns), slices.Clone(in.Alphabets)
	for c, column := range m.transform {
		if column.Active() {
			in.Columns[c], in.Symbols = emit.Real, 0
		}
	}
	for c, alphabet := range in.Alphabets {
		if in.Alphabets[c] = nil; in.Columns[c] == emit.Symbol {
			in.Alphabets[c] = slices.Clone(alphabet)
		}
	}
	return in
}

// Moments gives the mean and variance of each column in a state.
func (m *Model) Moments(state int) (mean, variance []float64) { return m.emission.Moments(state) }
