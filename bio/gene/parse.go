package gene

import (
	"cmp"
	"math"
	"slices"
)

// A parse holds the candidates of a stretch, each with its posterior probability.
type parse struct {
	*stretch
	candidates []candidate // a frame's are together
	logOdds    float64     // of the stretch, against its having no genes
}

// A span is a candidate as one direction of the recursion sees it.
type span struct {
	from, to int32
	index    uint32
	strand   uint8
}

// weigh runs the forward-backward algorithm over all chains of candidates.
func (p *parse) weigh(m *spacingModel) {
	odds := make([]wide, len(p.candidates))
	for i, c := range p.candidates {
		odds[i] = wideExp(float64(c.score))
	}
	forward, total := p.sweep(m, odds, false)
	backward, _ := p.sweep(m, odds, true)
	for i := range p.candidates {
		p.candidates[i].posterior = float32(forward[i].times(backward[i]).over(total.times(odds[i])))
	}
	p.logOdds = total.log() + math.Log(float64(m.Rate)) - float64(m.Decay)*float64(p.length)
}

// sweep returns the weight of all chains that end with each candidate, and of all chains.
// The model looks the same from either strand, so the backward sweep is that of the mirror image.
func (p *parse) sweep(m *spacingModel, odds []wide, mirrored bool) (chains []wide, total wide) {
	spans, ends := p.spans(mirrored)
	edge := func(gap int32) float32 { return m.Edge[min(gap, farGap)] }
	chains = make([]wide, len(spans))
	earlier := make([][2]wide, len(spans)+1) // the chains that end with the first i spans, by strand
	total = wide{float64(edge(int32(p.length)) / m.Decay), 0}
	for i, s := range spans {
		ways := wide{float64(edge(s.from)), 0}
		near, _ := slices.BinarySearch(ends[:i], s.from-farGap+1)
		for strand, far := range earlier[near] {
			ways = ways.plus(far, m.Gaps[layoutOf(uint8(strand), s.strand)][gaps-1])
		}
		for _, before := range spans[near:i] {
			if before.to > s.from+maxOverlap || before.to == s.to {
				break
			}
			if before.from < s.from {
				ways = ways.plus(chains[before.index], m.Gaps[layoutOf(before.strand, s.strand)][gapIndex(int(s.from-before.to))])
			}
		}
		chain := ways.times(odds[s.index])
		chains[s.index], earlier[i+1] = chain, earlier[i]
		earlier[i+1][s.strand] = earlier[i][s.strand].plus(chain, 1)
		total = total.plus(chain, edge(int32(p.length)-s.to))
	}
	return chains, total
}

// spans lists the candidates in the order of their far ends, and those ends.
func (p *parse) spans(mirrored bool) (spans []span, ends []int32) {
	spanOf := func(i uint32) span {
		c := &p.candidates[i]
		if mirrored {
			return span{int32(p.length) - c.right, int32(p.length) - c.left, i, 1 - c.strand}
		}
		return span{c.left, c.right, i, c.strand}
	}
	order := make([]uint64, len(p.candidates)) // plain numbers sort several times faster
	for i := range order {
		order[i] = uint64(spanOf(uint32(i)).to)<<32 | uint64(i)
	}
	slices.Sort(order)
	spans, ends = make([]span, len(order)), make([]int32, len(order))
	for i, key := range order {
		spans[i], ends[i] = spanOf(uint32(key)), int32(key>>32)
	}
	return spans, ends
}

// A call is a reading frame that is more likely a gene than not, with its likeliest start.
type call struct {
	*candidate
	probability float32 // with any start
}

// calls lists the genes from left to right.
func (p *parse) calls() (calls []call) {
	for i := 0; i < len(p.candidates); {
		best := call{candidate: &p.candidates[i]}
		for ; i < len(p.candidates) && p.candidates[i].orf == best.orf && p.candidates[i].strand == best.strand; i++ {
			if best.probability += p.candidates[i].posterior; p.candidates[i].posterior > best.posterior {
				best.candidate = &p.candidates[i]
			}
		}
		if best.probability > 0.5 {
			calls = append(calls, best)
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.left, b.left) })
	return calls
}
