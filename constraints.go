package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm/internal/markov"
	"github.com/gohmm/hmm/internal/nums"
)

// Constraints is what a learnt chain must obey. In all of them a negative state counts from
// the end: -1 is the last.
type Constraints struct {
	// Topology says which transitions exist. The default is all of them.
	Topology Topology
	// First lists the states in which a sequence may begin. The default is those that the
	// Topology lets no other state lead to or, if there are none, all.
	First []int
	// Last lists the states in which a sequence may end. The default is all.
	Last []int
	// Stationary makes the start the stationary distribution of the transitions.
	Stationary bool
	// Limits gives the highest probability of some transitions.
	Limits map[Move]float64
	// Ties lists sets of transitions that are equal. States that share a tie must share all theirs.
	Ties [][]Move
	// SameStay ties the chance of staying in all states that can be left.
	SameStay bool
}

// Move is a transition.
type Move struct{ From, To int }

// Topology tells whether a chain of so many states has a transition.
type Topology func(move Move, states int) bool

// LeftToRight is the [Topology] in which a state stays, or moves on to the next.
func LeftToRight(m Move, _ int) bool { return m.To == m.From || m.To == m.From+1 }

// Ring is [LeftToRight] with a move from the last state to the first.
func Ring(m Move, states int) bool { return m.To == m.From || m.To == (m.From+1)%states }

// Only returns the [Topology] in which a state stays, or makes one of the given moves.
func Only(moves ...Move) Topology {
	listed := map[Move]bool{}
	for _, m := range moves {
		listed[m] = true
	}
	return func(m Move, n int) bool {
		return m.From == m.To || listed[m] || listed[Move{m.From - n, m.To}] || listed[Move{m.From, m.To - n}] || listed[Move{m.From - n, m.To - n}]
	}
}

func (c *Constraints) bindTransitions() bool {
	return c.Topology != nil || c.Stationary || c.SameStay || len(c.Limits)+len(c.Ties) > 0
}

func (c *Constraints) bindAnything() bool {
	return c.bindTransitions() || c.First != nil || c.Last != nil
}

// frame is the Constraints, worked out for a number of states and an initial model.
type frame struct {
	moves       moves     // those allowed; the probabilities are their limits
	tieOf       []int     // for each move: its tie, from 1, or 0
	first, last []float64 // 1 for each state that is allowed; last may be nil
	stationary  bool
	rules       *markov.Rules // nil if each row is estimated freely
}

// newFrame returns nil if there are no constraints.
func newFrame(c Constraints, states int, init *Model) (_ *frame, err error) {
	if !c.bindAnything() {
		return nil, nil
	}
	if c, err = c.resolved(states); err != nil {
		return nil, err
	}
	f := &frame{stationary: c.Stationary, last: indicator(c.Last, states)}
	if err := cmp.Or(f.allowMoves(c, states, init), f.allowStarts(c, states, init)); err != nil {
		return nil, err
	}
	ties, err := f.tie(c)
	if err != nil || !c.Stationary && len(ties)+len(c.Limits) == 0 {
		return f, err
	}
	edges := markov.Edges{Firsts: f.moves.firsts, Targets: f.moves.targets}
	if c.Stationary && !edges.Connected() {
		return nil, errors.New("a stationary start needs every state to lead to every other, sooner or later")
	}
	f.rules, err = markov.NewRules(edges, f.moves.probabilities, ties)
	return f, err
}

// resolved counts all states from the start, and checks that they exist.
func (c Constraints) resolved(states int) (_ Constraints, err error) {
	state := func(i int) int {
		if i < -states || i >= states {
			err = fmt.Errorf("a constraint names state %d, but the states are 0 to %d", i, states-1)
		}
		return (i + states) % states
	}
	move := func(m Move) Move { return Move{state(m.From), state(m.To)} }
	limits := map[Move]float64{}
	for m, limit := range c.Limits {
		if limits[move(m)] = limit; !(limit >= 0 && limit <= 1) {
			return c, errors.New("the limit of a transition must be from 0 to 1")
		}
	}
	c.First, c.Last, c.Limits = mapped(c.First, state), mapped(c.Last, state), limits
	c.Ties = mapped(c.Ties, func(tie []Move) []Move { return mapped(tie, move) })
	if c.Stationary && c.First != nil {
		return c, errors.New("a stationary start cannot be kept to some states")
	}
	return c, err
}

func mapped[A, B any](values []A, convert func(A) B) (results []B) {
	for _, value := range values {
		results = append(results, convert(value))
	}
	return results
}

// indicator is 1 at the listed places, or nil if there are none.
func indicator(places []int, length int) (ones []float64) {
	if places != nil {
		ones = make([]float64, length)
	}
	for _, place := range places {
		ones[place] = 1
	}
	return ones
}

func (f *frame) allowMoves(c Constraints, states int, init *Model) error {
	f.moves = moves{firsts: []int{0}, listed: init != nil && init.moves.listed}
	for from := range states {
		for to := range states {
			limit, limited := c.Limits[Move{from, to}]
			if !limited {
				limit = 1
			}
			if (c.Topology == nil || c.Topology(Move{from, to}, states)) && (init == nil || init.moves.find(from, to) >= 0) {
				f.moves.add(to, limit)
			}
		}
		if f.moves.firsts = append(f.moves.firsts, len(f.moves.targets)); f.moves.firsts[from] == len(f.moves.targets) {
			return fmt.Errorf("the constraints leave state %d no transition", from)
		}
	}
	return nil
}

func (f *frame) allowStarts(c Constraints, states int, init *Model) error {
	f.first = slices.Repeat([]float64{1}, states)
	if c.First != nil {
		f.first = indicator(c.First, states)
	} else if c.Topology != nil {
		sources := slices.Clone(f.first)
		f.moves.each(func(from, to int, _ float64) {
			if from != to {
				sources[to] = 0
			}
		})
		if nums.Sum(sources) > 0 {
			f.first = sources
		}
	}
	for state := range f.first {
		if init != nil && init.start[state] == 0 && !c.Stationary {
			f.first[state] = 0
		}
	}
	if nums.Sum(f.first) == 0 {
		return errors.New("the initial model never starts in a state that the constraints allow")
	}
	return nil
}

// tie returns the ties as lists of places in f.moves.
func (f *frame) tie(c Constraints) (ties [][]int, err error) {
	if c.SameStay {
		var stays []Move
		for state := range f.moves.states() {
			if f.moves.find(state, state) >= 0 && len(f.moves.row(f.moves.probabilities, state)) > 1 {
				stays = append(stays, Move{state, state})
			}
		}
		c.Ties = append(c.Ties, stays)
	}
	f.tieOf = make([]int, len(f.moves.targets))
	for i, tie := range c.Ties {
		ties = append(ties, nil)
		for _, m := range tie {
			place := f.moves.find(m.From, m.To)
			if place < 0 {
				return nil, fmt.Errorf("the transition from %d to %d is tied, but it is ruled out", m.From, m.To)
			}
			f.tieOf[place], ties[i] = i+1, append(ties[i], place)
		}
	}
	return ties, nil
}

// impose returns the nearest model that obeys the frame. m must have all its moves.
func (f *frame) impose(m *Model) *Model {
	if f == nil {
		return m
	}
	next := *m
	probabilities := make([]float64, 0, len(f.moves.targets))
	f.moves.each(func(from, to int, _ float64) {
		probabilities = append(probabilities, m.moves.probabilities[m.moves.find(from, to)])
	})
	next.start = slices.Clone(m.start)
	for state, allowed := range f.first {
		normalise(f.moves.row(probabilities, state))
		next.start[state] *= allowed
	}
	normalise(next.start)
	if f.rules != nil {
		probabilities = f.rules.Estimate(probabilities)
	}
	if f.stationary {
		next.start = f.rules.Stationary(probabilities)
	}
	if f.last != nil {
		next.end = f.last
	}
	next.moves = f.moves.with(probabilities)
	next.link()
	return &next
}

// normalise leaves alone, to the bit, what already adds up to 1.
func normalise(probabilities []float64) {
	if sum := nums.Sum(probabilities); sum < 1-1e-14 || sum > 1+1e-14 {
		for i := range probabilities {
			probabilities[i] /= sum
		}
	}
}

// allows tells whether a model would still obey the frame with state order[i] as state i.
func (f *frame) allows(order []int) bool {
	if f == nil {
		return true
	}
	same := true
	f.moves.each(func(from, to int, limit float64) {
		old := f.moves.find(order[from], order[to])
		same = same && old >= 0 && f.moves.probabilities[old] == limit && f.tieOf[old] == f.tieOf[f.moves.find(from, to)] &&
			f.first[from] == f.first[order[from]] && (f.last == nil || f.last[from] == f.last[order[from]])
	})
	return same
}

// symmetric tells whether the frame treats all states alike. A rotation and a swap make any order.
func (f *frame) symmetric() bool {
	if f == nil || f.moves.states() == 1 {
		return true
	}
	swapped := rotation(0, f.moves.states())
	swapped[0], swapped[1] = 1, 0
	return f.allows(swapped) && f.allows(rotation(1, len(swapped)))
}

// rotation is the order of a ring of states that begins with one of them.
func rotation(first, states int) []int {
	order := make([]int, states)
	for i := range order {
		order[i] = (first + i) % states
	}
	return order
}
