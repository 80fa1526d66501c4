package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
)

// Edge is one transition of a sparse chain.
type Edge struct {
	From        int     `json:"from"`
	To          int     `json:"to"`
	Probability float64 `json:"probability"`
}

// moves is the transitions that are not zero, ordered by the state left and then the state entered.
type moves struct {
	firsts        []int // where each state's begin, and then their number
	targets       []int32
	probabilities []float64
	listed        bool // they were given as edges, and are saved so
}

func newMoves(states int, matrix [][]float64, edges []Edge) (moves, error) {
	m := moves{firsts: []int{0}, listed: len(edges) > 0}
	var err error
	switch {
	case m.listed && len(matrix) > 0:
		err = errors.New("there are both transitions and edges; give one or the other")
	case m.listed:
		err = m.addEdges(states, edges)
	case len(matrix) == 0:
		err = errors.New("transitions is missing or empty")
	default:
		err = m.addMatrix(states, matrix)
	}
	return m, err
}

func (m *moves) add(to int, probability float64) {
	if probability > 0 {
		m.targets, m.probabilities = append(m.targets, int32(to)), append(m.probabilities, probability)
	}
}

func (m *moves) addMatrix(states int, matrix [][]float64) error {
	matrix, err := valid.Distributions("transitions", matrix, states, states)
	for _, row := range matrix {
		for to, p := range row {
			m.add(to, p)
		}
		m.firsts = append(m.firsts, len(m.targets))
	}
	return err
}

func compareEdges(a, b Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) }

func (m *moves) addEdges(states int, edges []Edge) error {
	for i, e := range edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= states {
			return fmt.Errorf("edges[%d] goes from %d to %d, but the states are 0 to %d", i, e.From, e.To, states-1)
		}
		if !valid.Probability.Holds(e.Probability) {
			return fmt.Errorf("edges[%d] has probability %v: %s", i, e.Probability, valid.Probability.Rule)
		}
	}
	edges = slices.SortedFunc(slices.Values(edges), compareEdges)
	for from := range states {
		for ; len(edges) > 0 && edges[0].From == from; edges = edges[1:] {
			if len(edges) > 1 && compareEdges(edges[0], edges[1]) == 0 {
				return fmt.Errorf("edges has the one from %d to %d twice", from, edges[0].To)
			}
			m.add(edges[0].To, edges[0].Probability)
		}
		m.firsts = append(m.firsts, len(m.targets))
		if err := valid.Normalise("", m.row(m.probabilities, from)); err != nil {
			return fmt.Errorf("edges: the row of state %d%w", from, err)
		}
	}
	return nil
}

func (m *moves) states() int { return len(m.firsts) - 1 }

// row picks the part of a value per move that belongs to one state.
func (m *moves) row(values []float64, from int) []float64 {
	return values[m.firsts[from]:m.firsts[from+1]]
}

// each visits the moves in their order.
func (m *moves) each(visit func(from, to int, probability float64)) {
	for from := range m.states() {
		for k := m.firsts[from]; k < m.firsts[from+1]; k++ {
			visit(from, int(m.targets[k]), m.probabilities[k])
		}
	}
}

// with returns the same moves with other probabilities, less those that are now zero.
func (m *moves) with(probabilities []float64) moves {
	next := *m
	if next.probabilities = probabilities; !slices.Contains(probabilities, 0) {
		return next
	}
	next = moves{firsts: []int{0}, listed: m.listed}
	for from := range m.states() {
		for k := m.firsts[from]; k < m.firsts[from+1]; k++ {
			next.add(int(m.targets[k]), probabilities[k])
		}
		next.firsts = append(next.firsts, len(next.targets))
	}
	return next
}

func inverse(order []int) []int {
	places := make([]int, len(order))
	for place, i := range order {
		places[i] = place
	}
	return places
}

// matrix and list give the moves with state order[i] as state i.
func (m *moves) matrix(order []int) [][]float64 {
	n, place := m.states(), inverse(order)
	matrix := nums.Zeros(n, n)
	m.each(func(from, to int, p float64) { matrix[place[from]][place[to]] = p })
	return matrix
}

func (m *moves) list(order []int) []Edge {
	var edges []Edge
	place := inverse(order)
	m.each(func(from, to int, p float64) { edges = append(edges, Edge{place[from], place[to], p}) })
	slices.SortFunc(edges, compareEdges)
	return edges
}

// find gives the place of a move, or -1 if there is none.
func (m *moves) find(from, to int) int {
	targets := m.targets[m.firsts[from]:m.firsts[from+1]]
	if len(targets) == m.states() {
		return m.firsts[from] + to
	}
	if k, found := slices.BinarySearch(targets, int32(to)); found {
		return m.firsts[from] + k
	}
	return -1
}

// rows gives each state's probabilities, which must not be changed.
func (m *moves) rows() [][]float64 {
	rows := make([][]float64, m.states())
	for from := range rows {
		rows[from] = m.row(m.probabilities, from)
	}
	return rows
}
