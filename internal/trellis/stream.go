package trellis

import (
	"context"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// Stream is the forward recursion on a sequence that is still arriving. It ignores end weights.
type Stream struct {
	chain *Chain
	// The prediction for the next row is in plain while isPlain, and else in seam.assumed.
	seam    seam
	plain   []float64
	isPlain bool
	// The log-likelihood so far is logProb + log(factor).
	logProb, factor float64

	belief, spare []float64
	matrix        []float64 // for scalar steps: each four columns, row by row
	tile          *tile
	lane          [1]lane
}

// scalarStates is the most states for which a step in plain Go beats the set-up of a tile.
const scalarStates = 24

// NewStream returns a Stream at the start of a sequence.
func NewStream(c *Chain) *Stream {
	n := c.states
	s := &Stream{chain: c, seam: newSeams(1, n, wide)[0], plain: make([]float64, (n+3)&^3), belief: make([]float64, n)}
	if c.scaled && n <= scalarStates {
		s.matrix, s.spare = c.scalarMatrix(), make([]float64, len(s.plain))
	}
	s.Reset()
	return s
}

func (c *Chain) scalarMatrix() []float64 {
	n := c.states
	matrix := slices.Repeat([]float64{1}, n*((n+3)&^3)) // padding must not look like an underflow
	for i := range n * n {
		matrix[i%n/4*4*n+i/n*4+i%n%4] = 0
	}
	for _, e := range c.edges {
		matrix[int(e.To)/4*4*n+int(e.From)*4+int(e.To)%4] = e.Weight
	}
	return matrix
}

// Reset goes back to the start of a sequence.
func (s *Stream) Reset() {
	s.logProb, s.factor = 0, 1
	s.accept(s.chain.start.wide)
}

func (s *Stream) clone() *Stream {
	c := NewStream(s.chain)
	s.widen()
	c.logProb, c.factor = s.logProb, s.factor
	c.accept(s.seam.assumed)
	return c
}

// LogProb is the log-likelihood of the rows so far.
func (s *Stream) LogProb() float64 { return s.logProb + math.Log(s.factor) }

// Possible tells whether some path explains the rows so far.
func (s *Stream) Possible() bool { return !math.IsInf(s.logProb, -1) }

func (s *Stream) accept(prediction kernel.Wide) {
	s.seam.tell(prediction)
	s.isPlain = s.matrix != nil
	for i, exp := range s.seam.assumed.Exp {
		s.plain[i] = s.seam.assumed.Mant[i] * kernel.Pow2(exp)
		s.isPlain = s.isPlain && (s.plain[i] >= safePrediction || math.IsInf(exp, -1))
	}
}

// widen brings seam.assumed up to date.
func (s *Stream) widen() {
	if s.isPlain {
		for i, p := range s.plain[:s.chain.states] {
			s.seam.assumed.Mant[i], s.seam.assumed.Exp[i] = kernel.Split(p)
		}
	}
}

// Advance takes in rows [from, to) of a source, in which the sequence began at row origin.
func (s *Stream) Advance(source Source, origin, from, to, workers int) {
	s.widen()
	job := Job{
		Chain: s.chain, Source: source, Ends: []int{to}, Workers: workers,
		first: from, past: from - origin, before: &s.seam, after: &s.seam,
	}
	logProbs, _ := job.Score(context.Background()) // only cancellation makes scoring fail
	s.logProb += logProbs[0]
	s.accept(s.seam.sent)
}

// Step takes in the one row of a source, and returns the belief about its state, which is valid
// until the next call. If no path explains the row, it returns nil and changes nothing.
// Each call must pass the same source.
func (s *Stream) Step(source Source) []float64 {
	if s.tile == nil {
		s.tile = newTile()
		s.tile.chain, s.tile.source, s.tile.window.rows = s.chain, source, 1
		s.lane[0] = lane{to: 1, end: 1, before: &s.seam, after: &s.seam}
		s.tile.arrange(s.lane[:], kernel.Row)
	}
	t := s.tile
	if t.arithmetic = scaled; s.isPlain {
		scores, shifts := source.scores(t, t.look(0, 1, 0))
		if belief := s.QuickStep(scores.Mant[:s.chain.states]); belief != nil {
			if shifts != nil {
				s.logProb += shifts[0]
			}
			return belief
		}
	}

	if s.widen(); s.matrix != nil || !s.chain.scaled {
		t.arithmetic = wide
	}
	if t.runForward(false); t.deadEnd() {
		return nil
	}
	s.logProb += s.lane[0].logProb
	s.accept(s.seam.sent)
	sum := 0.0
	for i := range s.belief {
		mant, exp := t.get(&t.alpha, kernel.Width+i)
		s.belief[i] = mant * kernel.Pow2(exp)
		sum += s.belief[i]
	}
	for i := range s.belief {
		s.belief[i] /= sum
	}
	return s.belief
}

// QuickStep is Step for a row whose probabilities are at hand, on a chain whose rows add up
// to 1. It returns nil, and changes nothing, when the row needs Step.
func (s *Stream) QuickStep(probabilities []float64) []float64 {
	if !s.isPlain {
		return nil
	}
	belief, predicted, sum := s.belief[:len(probabilities)], s.plain[:len(probabilities)], 0.0
	for i, p := range probabilities {
		belief[i] = p * predicted[i]
		sum += belief[i]
	}
	share, matrix, next := 1/sum, s.matrix, s.spare
	for j := 0; j < len(next); j += 4 {
		var p0, p1, p2, p3 float64
		for _, b := range belief {
			row := (*[4]float64)(matrix)
			p0, p1, p2, p3, matrix = p0+b*row[0], p1+b*row[1], p2+b*row[2], p3+b*row[3], matrix[4:]
		}
		if p0 < safePrediction || p1 < safePrediction || p2 < safePrediction || p3 < safePrediction {
			return nil
		}
		four := (*[4]float64)(next[j:])
		four[0], four[1], four[2], four[3] = p0*share, p1*share, p2*share, p3*share
	}
	for i := range belief {
		belief[i] *= share
	}
	s.plain, s.spare = next, s.plain
	if s.factor *= sum; s.factor < safePrediction {
		s.logProb, s.factor = s.LogProb(), 1
	}
	return belief
}
