package markov

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Edges is the transitions that a chain allows, in the order of the states that they leave.
type Edges struct {
	Firsts  []int // where each state's begin, and then their number
	Targets []int32
}

func (e Edges) states() int { return len(e.Firsts) - 1 }

// Rules estimates transition probabilities that have upper limits, or are tied to be equal.
type Rules struct {
	Edges
	classes []class
}

// A class is some states that share the same ties, or one state that has none. Each of them
// gives the same probability to its tied edges in all, and so the same to its other edges.
type class struct {
	tied     pool
	own      []pool  // a state's edges that are not tied
	from, to float64 // the least and the most that the limits leave to each of own
}

// A pool is some parameters that divide a state's probability, or part of it, among them.
type pool []parameter

type parameter struct {
	edges []int
	times float64 // how many of the edges leave any one state
	limit float64 // of those together
}

// NewRules takes a positive limit for each edge, and lists of edges that are equal.
func NewRules(e Edges, limits []float64, ties [][]int) (*Rules, error) {
	tieOf := map[int]int{}
	for tie, edges := range ties {
		for _, edge := range edges {
			if _, twice := tieOf[edge]; twice {
				return nil, errors.New("a transition is tied twice; join its ties into one")
			}
			tieOf[edge] = tie
		}
	}
	r, classOf, firstUser := &Rules{Edges: e}, map[int]int{}, map[int]int{}
	signatures := make([][]int, e.states())
	for state := range signatures {
		var own pool
		for edge := e.Firsts[state]; edge < e.Firsts[state+1]; edge++ {
			if tie, isTied := tieOf[edge]; isTied {
				signatures[state] = append(signatures[state], tie)
			} else {
				own = append(own, parameter{[]int{edge}, 1, limits[edge]})
			}
		}
		slices.Sort(signatures[state])
		classOf[state] = len(r.classes)
		for _, tie := range signatures[state] {
			if other, seen := firstUser[tie]; !seen {
				firstUser[tie] = state
			} else if classOf[state] = classOf[other]; !slices.Equal(signatures[other], signatures[state]) {
				return nil, fmt.Errorf("states %d and %d share a tie, so they must share all their ties", other, state)
			}
		}
		if classOf[state] == len(r.classes) {
			r.classes = append(r.classes, newClass(signatures[state], ties, limits))
		}
		if !r.classes[classOf[state]].admit(own) {
			return nil, fmt.Errorf("the limits and ties do not let the transitions from state %d add up to 1", state)
		}
	}
	return r, nil
}

func newClass(signature []int, ties [][]int, limits []float64) (c class) {
	for i, tie := range signature {
		if i == 0 || tie != signature[i-1] {
			c.tied = append(c.tied, parameter{edges: ties[tie]})
		}
		limit := 1.0
		for _, edge := range ties[tie] {
			limit = min(limit, limits[edge])
		}
		p := &c.tied[len(c.tied)-1]
		p.times, p.limit = p.times+1, p.limit+limit
	}
	c.from, c.to = max(0, 1-c.tied.room()), 1
	return c
}

// admit adds a state's own edges, and tells whether the class can still be satisfied.
func (c *class) admit(own pool) bool {
	c.own, c.to = append(c.own, own), min(c.to, own.room())
	return c.from <= c.to+1e-12 && (len(own) == 0) == (len(c.own[0]) == 0)
}

func (p pool) room() (sum float64) {
	for _, x := range p {
		sum += x.limit
	}
	return sum
}

// Parameters is how many probabilities are free.
func (r *Rules) Parameters() (count int) {
	for _, c := range r.classes {
		count += len(c.tied)
		for _, own := range c.own {
			count += max(len(own)-1, 0)
		}
		if len(c.own[0]) == 0 {
			count--
		}
	}
	return count
}

// Estimate returns the probabilities that obey the rules and best explain some positive counts.
func (r *Rules) Estimate(counts []float64) []float64 {
	probabilities := make([]float64, len(counts))
	for _, c := range r.classes {
		// The likelihood is concave in the share that is not tied, so bisection finds its peak.
		low, high := min(c.from, c.to), c.to
		for range 50 {
			share, slope := (low+high)/2, 0.0
			for _, own := range c.own {
				slope += own.fill(probabilities, counts, share)
			}
			if slope -= c.tied.fill(probabilities, counts, 1-share); low == high {
				break
			}
			if slope > 0 {
				low = share
			} else {
				high = share
			}
		}
	}
	return probabilities
}

// fill divides a share in proportion to the counts, as far as the limits allow. It returns
// how fast the log-likelihood grows with the share.
func (p pool) fill(probabilities, counts []float64, share float64) (slope float64) {
	totals := make([]float64, len(p))
	for i, x := range p {
		for _, edge := range x.edges {
			totals[i] += counts[edge]
		}
	}
	for slope = math.Inf(1); ; {
		left, unlimited := share, 0.0
		for i, x := range p {
			if totals[i] > slope*x.limit {
				left -= x.limit
			} else {
				unlimited += totals[i]
			}
		}
		if unlimited == 0 || left <= 0 || unlimited/left >= slope {
			break
		}
		slope = unlimited / left
	}
	for i, x := range p {
		for _, edge := range x.edges {
			probabilities[edge] = min(totals[i]/slope, x.limit) / x.times
		}
	}
	return slope
}
