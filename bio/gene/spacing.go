package gene

import (
	"math"

	"github.com/gohmm/hmm/internal/nums"
)

const (
	maxOverlap = 120 // bases that neighbours may share
	// farGap is the gap from which on the distribution of gaps is geometric.
	farGap = 200
	gaps   = maxOverlap + farGap + 1
)

// How two neighbours lie.
const (
	tandem = iota
	convergent
	divergent
	layouts
)

// layoutOf takes the strands of the left and the right neighbour.
func layoutOf(left, right uint8) int {
	return int([2][2]uint8{{tandem, convergent}, {divergent, tandem}}[left&1][right&1])
}

// spacingModel weighs the gaps between genes. All weights are divided by the geometric decay of
// long gaps, and genes are too, so that every gap from farGap on weighs the same.
type spacingModel struct {
	Gaps  [layouts][gaps]float32 // from an overlap of maxOverlap up
	Edge  [farGap + 1]float32    // for at least so many bases between a gene and the stretch's end
	Rate  float32                // genes per base and strand
	Decay float32                // nats per base
}

func gapIndex(gap int) int { return maxOverlap + min(gap, farGap) }

type spacingCounts struct {
	gaps   [layouts][gaps]float64
	beyond float64 // bases by which long gaps exceed farGap
}

func (n *spacingCounts) add(layout, gap int, weight float64) {
	n.gaps[layout][gapIndex(gap)] += weight
	n.beyond += weight * float64(max(gap-farGap, 0))
}

// sharedBase is about what a base adds to a gene's score, in nats. Both genes have counted the
// bases that they share, so it is taken back once.
const sharedBase = 0.05

func (n *spacingCounts) estimate(geneLength float64) (m spacingModel) {
	const usualBeyond = 300
	far := 0.0
	for layout := range layouts {
		far += n.gaps[layout][gaps-1]
	}
	decay := (far + genePrior) / (n.beyond + genePrior*usualBeyond)
	p := n.probabilities()
	var atLeast [gaps + 1]float64
	for i := gaps - 1; i >= 0; i-- {
		gap := float64(i - maxOverlap)
		atLeast[i] = atLeast[i+1] + p[tandem][i] + (p[convergent][i]+p[divergent][i])/2
		for layout := range layouts {
			weight := p[layout][i] * math.Exp(decay*gap+sharedBase*min(gap, 0))
			if gap == farGap {
				weight *= decay
			}
			m.Gaps[layout][i] = float32(weight)
		}
		if gap >= 0 {
			m.Edge[i-maxOverlap] = float32(atLeast[i] * math.Exp(decay*gap))
		}
	}
	m.Rate, m.Decay = float32(0.5/(geneLength+nums.Sum(atLeast[maxOverlap:]))), float32(decay)
	return m
}

// probabilities returns, given a gene's strand, those of the next one's strand and the gap to it.
func (n *spacingCounts) probabilities() (p [layouts][gaps]float64) {
	total := 0.0
	for layout, share := range [layouts]float64{0.7, 0.15, 0.15} {
		for i := range gaps {
			p[layout][i] = n.smoothed(layout, i) + 5*genePrior*share*usualGap(i-maxOverlap)
		}
		total += nums.Sum(p[layout][:])
	}
	for layout, scale := range [layouts]float64{1, 2, 2} {
		for i := range gaps {
			p[layout][i] *= scale / total
		}
	}
	return p
}

// smoothed averages counts over a window that widens away from 0, where single gaps stand out:
// ATGA and TAATG join a stop codon to the next start.
func (n *spacingCounts) smoothed(layout, i int) float64 {
	if i == gaps-1 {
		return n.gaps[layout][i]
	}
	reach := max(i-maxOverlap, (maxOverlap-i)/2) / 5
	window := n.gaps[layout][max(i-reach, 0):min(i+reach+1, gaps-1)]
	return nums.Sum(window) / float64(len(window))
}

// usualGap is the prior: about a fifth of neighbours overlap a little, and a fifth are far apart.
func usualGap(gap int) float64 {
	switch {
	case gap < 0:
		return 0.2 / 10 * math.Exp(float64(gap)/10)
	case gap < farGap:
		return 0.7 / 100 * math.Exp(-float64(gap)/100)
	}
	return 0.2
}
