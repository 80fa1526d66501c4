package tag

import (
	"context"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/perceptron"
	"github.com/gohmm/hmm/internal/trellis"
)

// linear is a first-order chain whose emission scores are sums of the weights of features.
//
// A token can be in one of several situations, each with its own copy of the tags as states. So
// in a dialogue, the moves between acts depend on whether the speaker has changed.
type linear struct {
	tags, situations int
	types            []int32 // for entities: the class, beyond the tags, whose score each tag of a type shares
	weights          *perceptron.Weights
	moves            []float64 // (states+1)²; the last row is for starting, the last column for ending
	chain            *trellis.Chain
}

// evidence describes the tokens of some sentences.
type evidence interface {
	// features fills f for a token.
	features(f features, token int) features
	situation(token int) int
}

func (m *linear) states() int { return m.tags * m.situations }

func (m *linear) classes() int {
	if m.types == nil {
		return m.tags
	}
	return int(slices.Max(m.types)) + 1
}

// link makes the chain from the moves.
func (m *linear) link() {
	const floor = -600 // so that no weight underflows
	n, top := m.states(), slices.Max(m.moves)
	weight := func(from, to int) float64 { return math.Exp(max(m.moves[from*(n+1)+to]-top, floor)) }
	start, end, edges := make([]float64, n), make([]float64, n), make([]trellis.Edge, 0, n*n)
	for from := range n {
		start[from], end[from] = weight(n, from), weight(from, n)
		for to := range n {
			edges = append(edges, trellis.Edge{From: int32(from), To: int32(to), Weight: weight(from, to)})
		}
	}
	m.chain = trellis.NewChain(start, end, edges)
}

// decode gives the best state of each token.
func (m *linear) decode(s *scorer, ends []int, states []int32) {
	job := trellis.Job{Chain: m.chain, Source: trellis.Compute(s), Ends: ends}
	s.row = -1
	// It cannot fail: every move is possible, and every token has a state.
	_, _ = job.Decode(context.Background(), states)
}

// scorer gives the trellis the scores of the tokens from first on. It is for one goroutine.
type scorer struct {
	model    *linear
	evidence evidence
	first    int
	learner  *learner // in training

	row      int32 // whose scores are at hand; idle cells all show the same row
	features features
	scores   []float64
}

func (m *linear) newScorer(e evidence) *scorer {
	return &scorer{model: m, evidence: e, scores: make([]float64, m.classes())}
}

func (s *scorer) score(token int) {
	s.features = s.evidence.features(s.features, token)
	s.model.weights.Sum(s.scores, s.features)
	for tag, class := range s.model.types {
		s.scores[tag] += s.scores[class]
	}
}

func (s *scorer) NewScorer() trellis.Scorer { return s }

func (s *scorer) Score(dst kernel.Matrix, w *trellis.Window) {
	for cell, row := range w.Rows() {
		token := s.first + int(row)
		if row != s.row {
			if s.row = row; s.learner != nil {
				s.learner.score(token)
			} else {
				s.score(token)
			}
		}
		column := dst.Values[cell:]
		if s.model.situations > 1 {
			for state := range dst.Rows {
				column[state*dst.Stride] = math.Inf(-1)
			}
			column = column[s.evidence.situation(token)*s.model.tags*dst.Stride:]
		}
		for tag, score := range s.scores[:s.model.tags] {
			column[tag*dst.Stride] = score
		}
	}
}

func (*scorer) Learn([]float64, *trellis.Window, kernel.Matrix) {}

func (*scorer) Close() {}
