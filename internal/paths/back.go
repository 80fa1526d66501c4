package paths

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/cluster"
)

// Both searches here walk back through a forward table of one sequence, rows × states.

// choices lists the states that a path can be in at a row, given its states after that,
// and the score of reaching the next one by way of each.
func (g *Graph) choices(dst []link, table []float64, path []int32, row int) []link {
	next := g.states
	if row+1 < len(path) {
		next = int(path[row+1])
	}
	dst = dst[:0]
	for _, l := range g.in[next] {
		if l.log += table[row*g.states+int(l.state)]; l.log > math.Inf(-1) {
			dst = append(dst, l)
		}
	}
	return dst
}

func best(links []link) link {
	return slices.MaxFunc(links, func(a, b link) int { return cmp.Compare(a.log, b.log) })
}

// detour is a path that follows an earlier one back from the end, leaves it at a row for
// another state, and is the best one from there.
type detour struct {
	earlier []int32
	row     int
	state   int32
	logProb float64
}

// Best returns up to count paths, best first, from a table of best scores. Each path found
// divides those that are left by where they leave it (Lawler, 1972).
func (g *Graph) Best(table []float64, count int) (found []Path) {
	rows := len(table) / g.states
	path := make([]int32, rows)
	links := g.choices(nil, table, path, rows-1)
	if len(links) == 0 {
		return nil
	}
	waiting := []detour{{earlier: path, row: rows, logProb: best(links).log}}
	for len(waiting) > 0 && len(found) < count {
		d := waiting[0]
		if waiting, path = waiting[1:], slices.Clone(d.earlier); d.row < rows {
			path[d.row] = d.state
		}
		found = append(found, Path{path, d.logProb})
		for row := d.row - 1; row >= 0; row-- {
			links = g.choices(links, table, path, row)
			top := best(links)
			path[row] = top.state
			for _, l := range links {
				if l.state != top.state {
					waiting = offer(waiting, count-len(found), detour{path, row, l.state, d.logProb + (l.log - top.log)})
				}
			}
		}
	}
	return found
}

// offer keeps the best so many detours, in order.
func offer(waiting []detour, room int, d detour) []detour {
	place := len(waiting)
	for place > 0 && waiting[place-1].logProb < d.logProb {
		place--
	}
	if place >= room {
		return waiting
	}
	return slices.Insert(waiting[:min(len(waiting), room-1)], place, d)
}

// Draw fills path with a draw from the posterior, given a table of log alpha in which some
// path reaches the end.
func (g *Graph) Draw(path []int32, table []float64, rng *rand.Rand) {
	var links []link
	var odds []float64
	for row := len(path) - 1; row >= 0; row-- {
		links, odds = g.choices(links, table, path, row), odds[:0]
		top := best(links).log
		for _, l := range links {
			odds = append(odds, math.Exp(l.log-top))
		}
		path[row] = links[cluster.Draw(odds, rng)].state
	}
}
