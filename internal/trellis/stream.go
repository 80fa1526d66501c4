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
	matrix        []float64 // see scalarMatrix
	tile          *tile
	lane          [1]lane
}

// NewStream returns a Stream at the start of a sequence.
func NewStream(c *Chain) *Stream {
	n := c.states
	c.convert()
	s := &Stream{chain: c, seam: newSeams(1, n, wide)[0], plain: make([]float64, (n+3)&^3), belief: make([]float64, n, (n+3)&^3)}
	if c.scaled && n <= scalarStates {
		s.matrix, s.spare = c.scalarMatrix(), make([]float64, len(s.plain))
	}
	s.Reset()
	return s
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

// Prediction gives the probability of each state at the next row.
func (s *Stream) Prediction(dst []float64) []float64 {
	s.widen()
	dst = dst[:0]
	for i, exp := range s.seam.assumed.Exp {
		dst = append(dst, s.seam.assumed.Mant[i]*kernel.Pow2(exp))
	}
	return dst
}

// LogScores gives the scores that Step would take in. They are valid until the next call of either.
func (s *Stream) LogScores(source Source) []float64 {
	t := s.tileFor(source)
	t.arithmetic = maxPlus
	if keyed := t.keyed(); keyed != nil {
		return keyed.recordAt(t, 0).Exp[:s.chain.states]
	}
	scores, _ := source.scores(t, t.look(0, 1, 0))
	return scores.Exp[:s.chain.states]
}

func (s *Stream) tileFor(source Source) *tile {
	if s.tile == nil {
		s.tile = &tile{chain: s.chain, source: source, window: Window{rows: 1}}
		s.lane[0] = lane{to: 1, end: 1, before: &s.seam, after: &s.seam}
		s.tile.arrange(s.lane[:], kernel.Row)
	}
	return s.tile
}

// Step takes in the one row of a source, and returns the belief about its state, which is valid
// until the next call. If no path explains the row, it returns nil and changes nothing.
// Each call must pass the same source.
func (s *Stream) Step(source Source) []float64 {
	t := s.tileFor(source)
	if s.isPlain {
		probabilities, shift := source.single(t)
		if belief := s.QuickStep(probabilities); belief != nil {
			s.logProb += shift
			return belief
		}
	}

	t.arithmetic = scaled
	if s.widen(); s.matrix != nil || !s.chain.scaled {
		t.arithmetic = wide
	}
	if t.runForward(false); t.deadEnd() {
		return nil
	}
	s.logProb += s.lane[0].logProb
	s.accept(s.seam.sent)
	sum, top := 0.0, 0.0
	if t.arithmetic == wide {
		top = slices.Max(t.alpha.Exp[kernel.Width:][:len(s.belief)])
	}
	for i := range s.belief {
		mant, exp := t.get(&t.alpha, kernel.Width+i)
		s.belief[i] = mant * kernel.Pow2(exp-top)
		sum += s.belief[i]
	}
	for i := range s.belief {
		s.belief[i] /= sum
	}
	return s.belief
}
