package wake

import (
	"cmp"
	"math"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// Wrong words fit by lingering in some states and rushing through others, so both are curbed.
const (
	longestStay = 12 // frames in one state of the word
	skipCost    = 6  // nats, beside the chance of a skip
)

// A spotter scores the word as if it ended at each frame. The background is a loop of silence and
// fillers. The word may leave it at any frame, and is measured by how far it then gets ahead.
type spotter struct {
	mixtures   *acoustic.Model
	voice      *voice // nil unless it adapts
	background *acoustic.Search
	moves      []acoustic.Moves // of the word's states, as are tokens and partOf
	tokens     []token
	partOf     []uint8
	now        int64

	scores, frame []float64
}

// token is the best path that is in a state of the word.
type token struct {
	score  float64
	start  int64 // of the word
	timing timing
	stay   uint16 // frames in this state
}

// candidate is a stretch of frames that may be the word.
type candidate struct {
	start, end int64
	score      float64
	timing     timing // by the states that it passed through
}

// mostlyOver is the first frame at which the next word could start.
func (c candidate) mostlyOver() int64 { return c.end - (c.end-c.start)/4 }

func (m *Model) newSpotter() *spotter {
	g, moves := new(acoustic.Graph), m.mixtures.Moves()
	g.Junction(true)
	unknown := []int32{int32(len(moves))}
	for _, chain := range append(m.chains()[1:], unknown) {
		g.Links = append(g.Links, acoustic.Link{States: chain})
	}
	s := &spotter{
		mixtures: m.mixtures, background: acoustic.NewSearch(g, append(moves, acoustic.Moves{})), moves: moves[firstState:][:m.States()],
		tokens: make([]token, m.States()), frame: make([]float64, len(moves)+1),
	}
	for i := range s.tokens {
		s.partOf = append(s.partOf, uint8(i*parts/len(s.tokens)))
	}
	s.frame[len(moves)] = -acoustic.UnknownCost(len(moves))
	s.background.Endless = true
	s.reset()
	return s
}

// firstState is the word's.
const firstState = acoustic.Silence + 1

func (s *spotter) reset() {
	s.background.Start(math.Inf(1))
	s.forget(math.MaxInt64)
	s.now = 0
}

// forget drops the paths that began the word before some frame.
func (s *spotter) forget(before int64) {
	for i, t := range s.tokens {
		if t.start < before {
			s.tokens[i] = token{score: math.Inf(-1)}
		}
	}
}

// advance takes in features, and gives a candidate for each frame.
func (s *spotter) advance(features []float64, visit func(candidate)) {
	states := s.mixtures.States()
	for len(features) > 0 {
		size := min(len(features)/audio.Dimensions, acoustic.Block) * states
		if s.voice != nil {
			size = min(size, (period-int(s.now%period))*states)
		}
		s.scores = slices.Grow(s.scores[:0], size)[:size]
		s.mixtures.Score(s.scores, features, 0)
		for scores := range slices.Chunk(s.scores, states) {
			best := scores[0]
			for _, score := range scores {
				if score > best {
					best = score
				}
			}
			for i, score := range scores {
				s.frame[i] = score - best
			}
			s.step(s.background.Reached(0), s.frame[firstState:])
			s.background.Step(s.frame)
			visit(s.judge())
			if s.voice != nil && s.now%stride == 0 {
				s.voice.hear(features[:audio.Dimensions], slices.Index(scores, best))
			}
			features = features[audio.Dimensions:]
		}
		if s.voice != nil && s.now%period == 0 {
			s.mixtures = cmp.Or(s.voice.refit(), s.mixtures)
		}
	}
}

// step is the Viterbi recursion on the word's states, which a path with the given score may enter.
func (s *spotter) step(entry float64, scores []float64) {
	tokens, moves, fresh := s.tokens, s.moves, token{start: s.now}
	for i := len(tokens) - 1; i >= 0; i-- {
		from, in := &fresh, entry
		if i > 0 {
			from, in = &tokens[i-1], tokens[i-1].score+moves[i-1].Next
		}
		if i > 1 {
			if skip := tokens[i-2].score + moves[i-2].Skip - skipCost; skip > in {
				from, in = &tokens[i-2], skip
			}
		}
		t := &tokens[i]
		score := t.score + moves[i].Stay
		if in > score || t.stay >= longestStay {
			score, t.start, t.timing, t.stay = in, from.start, from.timing, 0
		}
		t.score = score + scores[i]
		t.stay++
		t.timing[s.partOf[i]]++
	}
	s.now++
}

// judge scores the path that leaves the word now: its lead per frame, less a little for an odd length.
func (s *spotter) judge() candidate {
	last := len(s.tokens) - 1
	t := s.tokens[last]
	lead, frames := t.score+s.moves[last].Next-s.background.Leader(), float64(s.now-t.start)
	usual := float64(acoustic.FramesPerState * len(s.tokens))
	return candidate{t.start, s.now, 2*lead/(frames+usual) - math.Abs(math.Log(frames/usual)), t.timing}
}
