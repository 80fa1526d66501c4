package gene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// chainWeight is the model's weight of some genes, from left to right, as its definition has it.
func chainWeight(m *spacingModel, length int32, chain []candidate) float64 {
	edge := func(gap int32) float64 { return float64(m.Edge[min(gap, farGap)]) }
	if len(chain) == 0 {
		return edge(length) / float64(m.Decay)
	}
	weight := edge(chain[0].left) * edge(length-chain[len(chain)-1].right) * math.Exp(float64(chain[0].score))
	for i, c := range chain[1:] {
		before := chain[i]
		if c.left <= before.left || c.right <= before.right || before.right-c.left > maxOverlap {
			return 0
		}
		weight *= float64(m.Gaps[layoutOf(before.strand, c.strand)][gapIndex(int(c.left-before.right))]) * math.Exp(float64(c.score))
	}
	return weight
}

func TestPosteriorsMatchEnumeration(t *testing.T) {
	const length, count = 1200, 9
	random := rand.New(rand.NewPCG(3, 4))
	var counts spacingCounts
	for range 300 {
		counts.add(random.IntN(layouts), random.IntN(500)-maxOverlap, 1)
	}
	m := counts.estimate(900)
	for range 30 {
		p := parse{stretch: &stretch{length: length}}
		for range count {
			left := 20 * random.Int32N(45) // coarse, so that ends coincide and gaps meet the limits
			p.candidates = append(p.candidates, candidate{left: left, right: left + 60 + 20*random.Int32N(12), strand: uint8(random.IntN(2)), score: 12 * random.Float32()})
		}
		slices.SortFunc(p.candidates, func(a, b candidate) int { return int(a.left - b.left) })
		p.weigh(&m)
		var with [count]float64
		total := 0.0
		for set := range 1 << count {
			var chain []candidate
			for i, c := range p.candidates {
				if set>>i&1 == 1 {
					chain = append(chain, c)
				}
			}
			weight := chainWeight(&m, length, chain)
			total += weight
			for i := range with {
				with[i] += weight * float64(set>>i&1)
			}
		}
		for i, c := range p.candidates {
			if want := with[i] / total; !(math.Abs(float64(c.posterior)/want-1) < 1e-5) {
				t.Fatalf("candidate %d of %+v has %v, want %v", i, p.candidates, c.posterior, want)
			}
		}
	}
}
