package vision

import (
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
)

// cellsPerWindow is about what field.blur reaches over.
const cellsPerWindow = 6

// appearance is the emission model: a pixel is its state's colour at that place, plus Gaussian noise.
// All states share the noise, which puts a blurred edge halfway between the colours on its sides.
type appearance struct {
	*picture
	states, cell int
	colours      [][]field // by state and plane
	noise        emit.Emission
	floor        float64 // of its variance

	// What a sweep of the rows gathers, weighted by the beliefs.
	weights   []field     // by state
	sums      [][]field   // like colours
	noiseSums [][]float64 // by row of cells, so that workers share nothing
}

func newAppearance(p *picture, means, covariance [][]float64, floor float64, window int) (*appearance, error) {
	a := &appearance{picture: p, states: len(means), cell: window / cellsPerWindow, floor: floor}
	for _, mean := range means {
		var colours, sums []field
		for _, level := range mean {
			colour := newField(p, a.cell)
			for i := range colour.values {
				colour.values[i] = level
			}
			colours, sums = append(colours, colour), append(sums, newField(p, a.cell))
		}
		a.colours, a.sums, a.weights = append(a.colours, colours), append(a.sums, sums), append(a.weights, newField(p, a.cell))
	}
	if err := a.setNoise(covariance); err != nil {
		return nil, err
	}
	for y := 0; y < p.height; y += a.cell {
		a.noiseSums = append(a.noiseSums, make([]float64, a.noise.Size().Statistics))
	}
	return a, nil
}

func (a *appearance) setNoise(covariance [][]float64) (err error) {
	a.noise, err = emit.TiedGaussian{Means: [][]float64{make([]float64, len(a.planes))}, Covariance: covariance}.Compile()
	return err
}

// A scanner applies an appearance to rows of pixels, for one goroutine.
type scanner struct {
	*appearance
	residuals emit.Batch
	scores    kernel.Matrix // a row for each state
	beliefs   emit.Matrix   // in one state
	peaks     []float64
}

func (a *appearance) newScanner() *scanner {
	padded := kernel.Pad(a.width)
	s := &scanner{appearance: a, peaks: make([]float64, padded), beliefs: emit.NewMatrix(1, padded)}
	s.residuals.Values = emit.NewMatrix(len(a.planes), padded)
	s.scores.Resize(a.states, padded)
	return s
}

func (s *scanner) findResiduals(state, y int) {
	for c, plane := range s.planes {
		s.colours[state][c].subtract(s.residuals.Values.Row(c), plane[y*s.width:][:s.width], y)
	}
}

// likelihoods has a row for each state, and a column for each pixel, whose best state has 1.
// It is valid until the next call.
func (s *scanner) likelihoods(y int) kernel.Matrix {
	for state := range s.states {
		s.findResiduals(state, y)
		row := s.scores
		row.Values, row.Rows = row.Values[state*row.Stride:], 1
		s.noise.LogDensities(emit.Matrix(row), &s.residuals)
	}
	kernel.ExpColumns(s.scores, s.peaks)
	return s.scores
}

// gather takes in a row's beliefs, pixel by pixel. The rows of a cell must come in order.
func (s *scanner) gather(y int, beliefs []float64) {
	weights, first := s.beliefs.Row(0)[:s.width], y%s.cell == 0
	if first {
		s.forget(y)
	}
	for state := range s.states {
		for x := range weights {
			weights[x] = beliefs[x*s.states+state]
		}
		s.addToCells(state, y, weights)
		if first { // one row in a cell is plenty for a few numbers
			s.findResiduals(state, y)
			s.noise.Accumulate(s.noiseSums[y/s.cell], &s.residuals, s.beliefs)
		}
	}
}

// forget clears what was gathered for the cells of a row.
func (a *appearance) forget(y int) {
	clear(a.noiseSums[y/a.cell])
	for state, weights := range a.weights {
		clear(weights.row(y))
		for _, sums := range a.sums[state] {
			clear(sums.row(y))
		}
	}
}

func (a *appearance) addToCells(state, y int, weights []float64) {
	const absent = 0.02 // pixels; most states are, from most cells
	totals, firstCell := a.weights[state].row(y), y/a.cell*a.weights[state].columns
	for i := range totals {
		from, total := i*a.cell, 0.0
		inCell := weights[from:min(from+a.cell, a.width)]
		for _, w := range inCell {
			total += w
		}
		if total < absent {
			continue
		}
		totals[i] += total
		for c, plane := range a.planes {
			sum := 0.0
			for x, v := range plane[y*a.width+from:][:len(inCell)] {
				sum += inCell[x] * float64(v)
			}
			a.sums[state][c].values[firstCell+i] += sum
		}
	}
}

// usualShare is the share of a window that a state must fill for its colour there to count as
// much as its colour overall.
const usualShare = 0.02

// update learns from what was gathered. With local, colours may differ from place to place.
func (a *appearance) update(local bool) error {
	prior := usualShare * float64(a.cell*a.cell)
	for state, weights := range a.weights {
		total := weights.total()
		if total == 0 {
			continue
		}
		weights.blur()
		for c, sums := range a.sums[state] {
			mean, colour := sums.total()/total, a.colours[state][c].values
			sums.blur()
			for i := range colour {
				if colour[i] = mean; local {
					colour[i] = (sums.values[i] + prior*mean) / (weights.values[i] + prior)
				}
			}
		}
	}
	sums := make([]float64, len(a.noiseSums[0]))
	for _, part := range a.noiseSums {
		kernel.Add(sums, part)
	}
	next, _ := a.noise.Update(sums, emit.Prior{Floors: slices.Repeat([]float64{a.floor}, len(a.planes))})
	noise, _ := next.(emit.TiedGaussian)
	return a.setNoise(noise.Covariance)
}
