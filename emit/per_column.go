package emit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gohmm/hmm/internal/kernel"
)

// PerColumn gives each column a family of its own. The columns are independent within a state.
// The data is numbers, and a [Categorical] column holds the indexes of its symbols.
type PerColumn struct {
	Columns []Typed `json:"columns"`
}

// Columns returns the PerColumn of some families.
func Columns(families ...Family) PerColumn {
	var p PerColumn
	for _, family := range families {
		p.Columns = append(p.Columns, Typed{family})
	}
	return p
}

// Type implements [Family].
func (PerColumn) Type() string { return "per_column" }

// Input implements [Family].
func (p PerColumn) Input(int) Input {
	in := Input{Columns: make([]Domain, len(p.Columns)), Alphabets: make([][]string, len(p.Columns))}
	for d, part := range p.Columns {
		if part.Family == nil {
			continue // Compile will object
		}
		own := part.Input(1)
		if len(own.Columns) > 0 {
			in.Columns[d] = own.Columns[0]
		}
		if c, ok := part.Family.(Categorical); ok {
			in.Alphabets[d] = slices.Clone(c.Symbols)
		}
		for k := len(in.Alphabets[d]); k < own.Symbols; k++ {
			in.Alphabets[d] = append(in.Alphabets[d], strconv.Itoa(k))
		}
	}
	return in
}

// Guess implements [Family]. A categorical column should declare its Symbols; if it does not,
// its alphabet ends at the largest in the hint.
func (p PerColumn) Guess(h Hint) Family {
	guess, in := PerColumn{slices.Clone(p.Columns)}, p.Input(0)
	for d, part := range p.Columns {
		if part.Family == nil || !isSimple(part.Input(1)) {
			continue // Compile will object
		}
		own := h
		own.Batch, own.Prior, own.Symbols = h.Batch.part(d), h.Prior.only(d), in.Alphabet(d)
		for _, x := range own.Batch.Values.Row(0) {
			if in.Columns[d] == Symbol && x >= float64(own.Symbols) {
				own.Symbols = int(min(x, mostUndeclared)) + 1
			}
		}
		if own.Symbols <= mostUndeclared || in.Alphabet(d) > 0 {
			guess.Columns[d] = Typed{part.Guess(own)}
		}
	}
	return guess
}

// mostUndeclared keeps a stray number from making a huge alphabet.
const mostUndeclared = 1 << 16

func isSimple(in Input) bool { return len(in.Columns) == 1 && in.Lags == 0 && in.Alphabets == nil }

// only is the prior of column d.
func (p Prior) only(d int) Prior {
	if p.Means != nil {
		p.Means = p.Means[d : d+1]
	}
	if p.Floors != nil {
		p.Floors = p.Floors[d : d+1]
	}
	return p
}

// Compile implements [Family].
func (p PerColumn) Compile() (Emission, error) {
	if len(p.Columns) == 0 {
		return nil, errors.New("columns is missing or empty")
	}
	e := &perColumn{size: Size{Columns: len(p.Columns)}}
	for d, part := range p.Columns {
		field := fmt.Sprintf("columns[%d]", d)
		if part.Family != nil && !isSimple(part.Input(1)) {
			return nil, fmt.Errorf("%s: %s emissions look beyond one column of one row", field, part.Type())
		}
		own, err := part.compile(field)
		if err != nil {
			return nil, err
		}
		size := own.Size()
		if d == 0 {
			e.size.States = size.States
		}
		if size.Columns != 1 || size.States != e.size.States {
			return nil, fmt.Errorf("%s has %d states and %d columns, want %d and 1", field, size.States, size.Columns, e.size.States)
		}
		e.parts, e.offsets = append(e.parts, own), append(e.offsets, e.size.Statistics)
		e.size.Parameters, e.size.Statistics = e.size.Parameters+size.Parameters, e.size.Statistics+size.Statistics
	}
	e.offsets = append(e.offsets, e.size.Statistics)
	return e, nil
}

type perColumn struct {
	parts   []Emission
	offsets []int // of each one's statistics, and then their end
	size    Size
}

func (e *perColumn) Family(states []int) Family {
	var p PerColumn
	for _, part := range e.parts {
		p.Columns = append(p.Columns, Typed{part.Family(states)})
	}
	return p
}

func (e *perColumn) Size() Size { return e.size }

func (e *perColumn) LogDensities(dst Matrix, b *Batch) {
	e.parts[0].LogDensities(dst, b.part(0))
	scores := Matrix(b.temporary(2, dst.Rows))
	for d := 1; d < len(e.parts); d++ {
		e.parts[d].LogDensities(scores, b.part(d))
		for i := range dst.Rows {
			kernel.Add(dst.Row(i), scores.Row(i))
		}
	}
}

func (e *perColumn) Accumulate(sums []float64, b *Batch, weights Matrix) {
	for d, part := range e.parts {
		part.Accumulate(sums[e.offsets[d]:e.offsets[d+1]], b.part(d), weights)
	}
}

func (e *perColumn) Update(sums []float64, p Prior) (Family, []int) {
	var next PerColumn
	var floored []int
	for d, part := range e.parts {
		family, own := part.Update(sums[e.offsets[d]:e.offsets[d+1]], p.only(d))
		next.Columns, floored = append(next.Columns, Typed{family}), append(floored, own...)
	}
	slices.Sort(floored)
	return next, slices.Compact(floored)
}

func (e *perColumn) LogPrior(p Prior) (sum float64) {
	for d, part := range e.parts {
		sum += part.LogPrior(p.only(d))
	}
	return sum
}

func (e *perColumn) Sample(dst, _ []float64, state int, rng *rand.Rand) {
	for d, part := range e.parts {
		part.Sample(dst[d:d+1], nil, state, rng)
	}
}

func (e *perColumn) Moments(state int) (mean, variance []float64) {
	for _, part := range e.parts {
		m, v := part.Moments(state)
		mean, variance = append(mean, m...), append(variance, v...)
	}
	return mean, variance
}

func (e *perColumn) CDF(state, column int, row, _ []float64) float64 {
	return cdfOf(e.parts[column], state, 0, row[column:column+1], nil)
}
