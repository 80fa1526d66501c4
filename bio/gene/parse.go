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

// logSum adds up numbers that are each a weight times the exponential of a logarithm.
type logSum struct{ scale, sum float64 }

func (s *logSum) add(log, weight float64) {
	if s.sum == 0 || log > s.scale {
		s.scale, s.sum = log, s.sum*exp(min(s.scale-log, 0))+weight
	} else {
		s.sum += weight * exp(log-s.scale)
	}
}

func (s logSum) log() float64 { return s.scale + math.Log(s.sum) }

// A span is a candidate as one direction of the recursion sees it.
type span struct {
	from, to int32
	index    int32
	strand   uint8
}

// weigh runs the forward-backward algorithm over all chains of candidates.
func (p *parse) weigh(m *spacingModel) {
	forward, total := p.sweep(m, false)
	backward, _ := p.sweep(m, true)
	for i := range p.candidates {
		c := &p.candidates[i]
		c.posterior = float32(exp(forward[i] + backward[i] - float64(c.score) + math.Log(float64(m.Rate)) - total))
	}
	p.logOdds = total - float64(m.Decay)*float64(p.length)
}

// sweep returns the log weight of all chains that end with each candidate, and of all chains.
// The model looks the same from either strand, so the backward sweep is that of the mirror image.
func (p *parse) sweep(m *spacingModel, mirrored bool) (chains []float64, total float64) {
	spans := make([]span, len(p.candidates))
	for i, c := range p.candidates {
		spans[i] = span{c.left, c.right, int32(i), c.strand}
		if mirrored {
			spans[i] = span{int32(p.length) - c.right, int32(p.length) - c.left, int32(i), 1 - c.strand}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.to, b.to) })
	edge := func(gap int32) float64 { return float64(m.Edge[min(gap, farGap)]) }
	chains = make([]float64, len(spans))
	earlier := make([][2]logSum, len(spans)+1) // the chains that end with the first i spans, by strand
	var all logSum
	all.add(0, edge(int32(p.length))/float64(m.Decay))
	for i, s := range spans {
		var ways logSum
		ways.add(0, edge(s.from))
		near, _ := slices.BinarySearchFunc(spans[:i], s.from-farGap+1, func(a span, to int32) int { return cmp.Compare(a.to, to) })
		for strand, far := range earlier[near] {
			if far.sum > 0 {
				ways.add(far.scale, far.sum*float64(m.Gaps[layoutOf(uint8(strand), s.strand)][gaps-1]))
			}
		}
		for _, before := range spans[near:i] {
			if before.to > s.from+maxOverlap || before.to == s.to {
				break
			}
			if before.from < s.from {
				ways.add(chains[before.index], float64(m.Gaps[layoutOf(before.strand, s.strand)][gapIndex(int(s.from-before.to))]))
			}
		}
		chain := ways.log() + float64(p.candidates[s.index].score)
		chains[s.index], earlier[i+1] = chain, earlier[i]
		earlier[i+1][s.strand].add(chain, 1)
		all.add(chain, edge(int32(p.length)-s.to))
	}
	return chains, all.log() + math.Log(float64(m.Rate))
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
