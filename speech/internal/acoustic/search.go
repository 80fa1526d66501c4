package acoustic

import (
	"math"
	"slices"
)

// A Search finds the best path through a graph, a frame at a time. It drops the paths that fall
// more than a beam behind the best, so that its work depends on the doubt and not on the graph's size.
// It is for one goroutine, and can be used again.
type Search struct {
	// Endless keeps scores and no paths, so that memory stays constant. It does not prune.
	Endless bool

	graph   *Graph
	moves   []Moves
	firsts  []int32   // each link's first node
	leaving [][]int32 // the links out of each junction

	beam, bar float64 // a token below bar is dropped
	leader    float64
	frame     int32
	tokens    []token // for each node
	junctions []token
	active    []int32 // links that hold a token
	isActive  []bool
	reached   []int32 // junctions that hold one
	steps     []step
	tidyAt    int
}

// token is the best path to some place.
type token struct {
	score float64
	last  int32 // its latest step, or -1
}

// step is a path's entry into a node.
type step struct{ link, position, frame, before int32 }

// leastSteps is how many steps may be made between calls of tidy.
const leastSteps = 1 << 14

var nowhere = token{math.Inf(-1), -1}

// NewSearch returns a Search of a graph, which must not change afterwards. Call Start first.
func NewSearch(g *Graph, moves []Moves) *Search {
	s := &Search{graph: g, moves: moves, leaving: make([][]int32, len(g.Final)), isActive: make([]bool, len(g.Links))}
	nodes := 0
	for i, l := range g.Links {
		s.firsts, s.leaving[l.From] = append(s.firsts, int32(nodes)), append(s.leaving[l.From], int32(i))
		nodes += len(l.States)
	}
	s.tokens, s.junctions = slices.Repeat([]token{nowhere}, nodes), slices.Repeat([]token{nowhere}, len(g.Final))
	return s
}

// Start begins a sequence.
func (s *Search) Start(beam float64) {
	for _, link := range s.active {
		for i := range s.graph.Links[link].States {
			s.tokens[int(s.firsts[link])+i] = nowhere
		}
		s.isActive[link] = false
	}
	s.clearJunctions()
	s.beam, s.bar, s.frame, s.active, s.steps, s.tidyAt = beam, -math.MaxFloat64, 0, s.active[:0], s.steps[:0], leastSteps
	s.junctions[0], s.reached = token{0, -1}, append(s.reached, 0)
}

func (s *Search) clearJunctions() {
	for _, j := range s.reached {
		s.junctions[j] = nowhere
	}
	s.reached = s.reached[:0]
}

// Step takes in a frame: the log-likelihood of each state.
func (s *Search) Step(scores []float64) {
	for _, j := range s.reached {
		for _, link := range s.leaving[j] {
			if !s.isActive[link] && s.junctions[j].score-s.graph.Links[link].Cost >= s.bar {
				s.isActive[link], s.active = true, append(s.active, link)
			}
		}
	}
	best, kept := math.Inf(-1), s.active[:0]
	for _, link := range s.active {
		top := s.advance(link, scores)
		if s.isActive[link] = top > nowhere.score; s.isActive[link] {
			best, kept = max(best, top), append(kept, link)
		}
	}
	s.active, s.leader, s.bar = kept, best, max(best-s.beam, -math.MaxFloat64)
	s.clearJunctions()
	for _, link := range s.active {
		if out, to := s.exit(link), s.graph.Links[link].To; out.score > s.junctions[to].score {
			if s.junctions[to] == nowhere {
				s.reached = append(s.reached, to)
			}
			s.junctions[to] = out
		}
	}
	if s.frame++; len(s.steps) > s.tidyAt {
		s.tidy()
	}
}

// advance moves the tokens of a link on by a frame, and returns their best score.
func (s *Search) advance(link int32, scores []float64) float64 {
	l := &s.graph.Links[link]
	tokens, top := s.tokens[s.firsts[link]:][:len(l.States)], nowhere.score
	if s.Endless { // with no paths to keep, there is no branch to mispredict
		in, skipping := s.junctions[l.From].score-l.Cost, nowhere.score
		for i, state := range l.States {
			m, before := &s.moves[state], tokens[i].score
			tokens[i].score = max(before+m.Stay, in) + scores[state]
			in, skipping, top = max(before+m.Next, skipping), before+m.Skip, max(top, tokens[i].score)
		}
		return top
	}
	for i := len(tokens) - 1; i >= 0; i-- {
		var in token
		if i == 0 {
			in = s.junctions[l.From]
			in.score -= l.Cost
		} else {
			in = tokens[i-1]
			in.score += s.moves[l.States[i-1]].Next
		}
		if i > 1 {
			if skip := tokens[i-2].score + s.moves[l.States[i-2]].Skip; skip > in.score {
				in = token{skip, tokens[i-2].last}
			}
		}
		t, state := &tokens[i], l.States[i]
		if t.score += s.moves[state].Stay; in.score > t.score && in.score >= s.bar {
			*t, s.steps = token{in.score, int32(len(s.steps))}, append(s.steps, step{link, int32(i), s.frame, in.last})
		}
		if t.score < s.bar {
			*t = nowhere
		} else if t.score += scores[state]; t.score > top {
			top = t.score
		}
	}
	return top
}

// exit is the path that leaves a link now.
func (s *Search) exit(link int32) token {
	states := s.graph.Links[link].States
	t := s.tokens[int(s.firsts[link])+len(states)-1]
	return token{t.score + s.moves[states[len(states)-1]].Next, t.last}
}

// tidy frees the steps that no path has any more.
func (s *Search) tidy() {
	eachToken := func(visit func(*token)) {
		for _, link := range s.active {
			for i := range s.graph.Links[link].States {
				visit(&s.tokens[int(s.firsts[link])+i])
			}
		}
		for _, j := range s.reached {
			visit(&s.junctions[j])
		}
	}
	places := make([]int32, len(s.steps)+1) // shifted by one, as is each place, so that -1 maps to itself
	eachToken(func(t *token) {
		for i := t.last; i >= 0 && places[i+1] == 0; i = s.steps[i].before {
			places[i+1] = 1
		}
	})
	kept := s.steps[:0]
	for i, st := range s.steps {
		if places[i+1] != 0 {
			st.before = places[st.before+1] - 1
			kept = append(kept, st)
			places[i+1] = int32(len(kept))
		}
	}
	eachToken(func(t *token) { t.last = places[t.last+1] - 1 })
	s.steps, s.tidyAt = kept, 2*len(kept)+leastSteps
}

// A Visit is a path's stay in one state, from frame Start up to End.
type Visit struct {
	Link, Position int // the state is Links[Link].States[Position]
	Start, End     int
}

// Best returns the best path that may end now, and its score. If there is none, that is -Inf.
func (s *Search) Best() ([]Visit, float64) {
	best := nowhere
	for _, j := range s.reached {
		if s.graph.Final[j] && s.junctions[j].score > best.score {
			best = s.junctions[j]
		}
	}
	var path []Visit
	for i, end := best.last, s.frame; i >= 0; i = s.steps[i].before {
		st := s.steps[i]
		path, end = append(path, Visit{int(st.link), int(st.position), int(st.frame), int(end)}), st.frame
	}
	slices.Reverse(path)
	return path, best.score
}

// Leader is the score of the best path so far, wherever it is.
func (s *Search) Leader() float64 { return s.leader }

// Reached is the score of the best path that is at a junction now.
func (s *Search) Reached(junction int32) float64 { return s.junctions[junction].score }
