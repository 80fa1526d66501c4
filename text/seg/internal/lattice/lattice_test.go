package lattice

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomLattice(r *rand.Rand, units int) *Lattice {
	cost := func() Cost { return Cost(r.IntN(6 * PerNat)) }
	l, keys, rows := new(Lattice), make([]uint16, units), make([]Row, units)
	for i := range units {
		keys[i], l.Edges[i] = uint16(i), NoEdges()
		for state := range States {
			if rows[i][state] = cost(); state != Single && r.IntN(6) == 0 {
				rows[i][state] = Never
			}
		}
	}
	l.Reset(keys, rows)
	for range units {
		start := r.IntN(units)
		l.Offer(start, start+1+r.IntN(min(units-start, 7)), cost())
	}
	return l
}

// ways gives the cost of a word as an edge and as spelled, where those are possible.
func ways(l *Lattice, start, end int) (costs []int) {
	if cost := l.Edge(start, end); cost != Never {
		costs = append(costs, int(cost))
	}
	total := 0
	for i := start; i < end; i++ {
		cost := l.Rows[i][StateAt(i-start, end-start)]
		if total += int(cost); cost == Never {
			return costs
		}
	}
	return append(costs, total)
}

func enumerate(l *Lattice, words [][2]int, start, cost int, visit func(words [][2]int, cost int)) {
	if start == len(l.Keys) {
		visit(words, cost)
	}
	for end := start + 1; end <= len(l.Keys); end++ {
		for _, way := range ways(l, start, end) {
			enumerate(l, append(words, [2]int{start, end}), end, cost+way, visit)
		}
	}
}

func TestAgainstEnumeration(t *testing.T) {
	r, sums := rand.New(rand.NewPCG(1, 1)), new(Sums)
	for range 100 {
		l := randomLattice(r, 1+r.IntN(9))
		l.Decode()
		sums.Run(l)
		best, decoded, total, weights := math.MaxInt, math.MaxInt, 0.0, map[[2]int]float64{}
		enumerate(l, nil, 0, 0, func(words [][2]int, cost int) {
			weight, isDecoded := math.Exp(-float64(cost)/PerNat), true
			for _, w := range words {
				weights[w] += weight
				isDecoded = isDecoded && l.Next(w[0]) == w[1]
			}
			if best, total = min(best, cost), total+weight; isDecoded {
				decoded = min(decoded, cost)
			}
		})
		if decoded != best || l.Total() != best {
			t.Fatalf("the path costs %d and claims %d, but the best costs %d", decoded, l.Total(), best)
		}
		for w, weight := range weights {
			if got := sums.Word(w[0], w[1]); math.Abs(got-weight/total) > 1e-9 {
				t.Fatalf("word %v has probability %v, want %v", w, got, weight/total)
			}
		}
	}
}

// A full window's weight is far below the smallest float64.
func TestWordsOverEachUnitAddUpToOne(t *testing.T) {
	l, sums := randomLattice(rand.New(rand.NewPCG(2, 2)), Size), new(Sums)
	sums.Run(l)
	for _, unit := range []int{0, Size / 2, Size - 1} {
		total := 0.0
		for start := max(unit-30, 0); start <= unit; start++ {
			for end := unit + 1; end <= min(unit+30, Size); end++ {
				total += sums.Word(start, end)
			}
		}
		if math.Abs(total-1) > 1e-9 {
			t.Errorf("unit %d is in a word with probability %v", unit, total)
		}
	}
}
