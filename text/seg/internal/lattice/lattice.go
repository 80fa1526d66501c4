// Package lattice finds the best way, and weighs all ways, to cut a row of units into words.
//
// A word is either an edge that a dictionary offers, or is spelled unit by unit by a hidden Markov
// model with six states: a word of one unit, the halves of a word of two, and the beginning,
// middle and end of a longer one. Transition costs are folded into those of the states.
package lattice

import (
	"math"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Size is the most units that a lattice holds.
const Size = unit.WindowSize

// Cost is a negative logarithm of a probability, in units of 1/PerNat.
type Cost = uint16

// The scale of costs.
const (
	PerNat       = 128
	Dearest Cost = 60 * PerNat // of anything that is possible
	Never   Cost = math.MaxUint16
)

// CostOf converts a probability.
func CostOf(p float64) Cost {
	if !(p > 0) {
		return Never
	}
	return Cost(min(max(-math.Log(p)*PerNat+0.5, 0), float64(Dearest)))
}

// Probability converts a cost.
func Probability(c Cost) float64 {
	if c == Never {
		return 0
	}
	return math.Exp(-float64(c) / PerNat)
}

// State is the place of a unit in its word.
type State = uint8

// The states.
const (
	Single State = iota
	First        // of two
	Second
	Begin // of three or more
	Middle
	End
	States // how many there are
)

// StateAt is the state of unit i of a word of the given length.
func StateAt(i, length int) State {
	switch {
	case length <= 2:
		return State(length - 1 + i)
	case i == 0:
		return Begin
	case i == length-1:
		return End
	}
	return Middle
}

// Row is the cost of a unit in each state. That of Single is never Never.
type Row [States]Cost

// Only is the row that allows one state, for free.
func Only(s State) Row {
	row := Row{Never, Never, Never, Never, Never, Never}
	row[s] = 0
	return row
}

// ShortWord is the length up to which every edge has a place of its own.
const ShortWord = 4

// Edges is the dictionary words that begin at one unit.
type Edges struct {
	Short [ShortWord - 1]Cost // by length, from 2
	Long  uint16              // 1 if there are others
}

// NoEdges offers no word.
func NoEdges() Edges { return Edges{Short: [...]Cost{Never, Never, Never}} }

// longEdge is a link in the list of edges from one unit.
type longEdge struct {
	end  uint16
	cost Cost
	next int32 // or -1
}

// Walks is the walks through a trie that are still going: where each began, and where it is.
type Walks [Size]struct{ Start, Base uint32 }

// Lattice is the words that a row of units may be cut into.
type Lattice struct {
	Keys  []uint16 // for each unit, its place in Rows
	Rows  []Row
	Edges [Size]Edges
	Walks Walks // scratch, for whoever finds the edges

	heads [Size]int32
	long  []longEdge
	best  [Size + ShortWord]uint64 // the cost of the best path from each unit on, above that unit's number
	next  [Size]uint16             // the end of that path's first word
}

// Reset starts anew. The caller then sets the Edges of every unit.
func (l *Lattice) Reset(keys []uint16, rows []Row) { l.Keys, l.Rows, l.long = keys, rows, l.long[:0] }

// Offer adds an edge, or lowers its cost.
func (l *Lattice) Offer(start, end int, cost Cost) {
	e := &l.Edges[start]
	if length := end - start; length >= 2 && length <= ShortWord {
		e.Short[length-2] = min(e.Short[length-2], cost)
		return
	}
	if e.Long == 0 {
		e.Long, l.heads[start] = 1, -1
	}
	if edge := l.find(start, end); edge != nil {
		edge.cost = min(edge.cost, cost)
		return
	}
	l.long = append(l.long, longEdge{uint16(end), cost, l.heads[start]})
	l.heads[start] = int32(len(l.long) - 1)
}

// Withdraw removes an edge, if it is there.
func (l *Lattice) Withdraw(start, end int) {
	if length := end - start; length >= 2 && length <= ShortWord {
		l.Edges[start].Short[length-2] = Never
	} else if edge := l.find(start, end); edge != nil {
		edge.cost = Never
	}
}

// Edge is the cost of an edge, or Never.
func (l *Lattice) Edge(start, end int) Cost {
	if length := end - start; length >= 2 && length <= ShortWord {
		return l.Edges[start].Short[length-2]
	}
	if edge := l.find(start, end); edge != nil {
		return edge.cost
	}
	return Never
}

func (l *Lattice) find(start, end int) *longEdge {
	for i := l.head(start); i >= 0; i = l.long[i].next {
		if int(l.long[i].end) == end {
			return &l.long[i]
		}
	}
	return nil
}

func (l *Lattice) head(start int) int32 {
	if l.Edges[start].Long == 0 {
		return -1
	}
	return l.heads[start]
}

// From yields the end and the cost of each edge that begins at a unit.
func (l *Lattice) From(start int) func(yield func(end int, cost Cost) bool) {
	return func(yield func(int, Cost) bool) {
		for i, cost := range l.Edges[start].Short {
			if cost != Never && !yield(start+i+2, cost) {
				return
			}
		}
		for i := l.head(start); i >= 0; i = l.long[i].next {
			if e := l.long[i]; e.cost != Never && !yield(int(e.end), e.cost) {
				return
			}
		}
	}
}
