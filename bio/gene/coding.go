package gene

import (
	"math"

	"github.com/gohmm/hmm/internal/nums"
)

// classes is the number of kinds of gene, each with its own use of codons. Highly expressed genes
// and those that came from other species differ from the rest.
const classes = 3

type byClass [classes]float32

// codingModel scores a reading frame against DNA that codes for nothing, in nats.
type codingModel struct {
	// Pairs scores a codon after another: a three-periodic Markov chain of order 3 to 5.
	Pairs  [(codons + 1) * stride]byClass
	Shares byClass         // log of each class's share of the genes
	Ends   [stride]float32 // for a start or stop codon in that role
	Scale  float32         // of the gamma distribution of lengths in codons, whose shape is 2
}

func pairOf(previous, c codon) int { return int(previous)*stride + int(c) }

// lengthScore is the log probability of a gene's number of codons, when some ends are cut off.
func (m *codingModel) lengthScore(length, cutEnds int) float32 {
	scale := float64(m.Scale)
	x := float64(length) / scale
	// The density, its integral from x on, and the integral of that.
	return float32(math.Log([...]float64{x / scale, 1 + x, (2 + x) * scale}[cutEnds]) - x)
}

type codingCounts struct {
	pairs         [(codons + 1) * stride]byClass
	genes         [classes]float64
	ends          [stride]float64
	whole, length float64 // genes with both ends, and their codons
}

// How much evidence each prior is worth.
const (
	usagePrior = 3000 // codons
	pairPrior  = 30   // sightings of a pair
	genePrior  = 20   // genes
)

const usualLength = 310 // codons

// codingTrust scales the evidence of codon usage. A Markov chain takes a gene's codons for more
// independent than they are, and so is too sure of itself.
const codingTrust = 0.6

func (n *codingCounts) estimate(code Code, gc float64, background *[codons]float64) (m codingModel, average [codons]float64) {
	usage, before := n.usage(code, gc)
	for previous := range codon(codons) {
		// All classes share the bias of a pair, over what its two codons predict.
		var bias, chance [codons]float64
		for c := range codon(codons) {
			seen, expected := 0.0, 0.0
			for k := range classes {
				seen += float64(n.pairs[pairOf(previous, c)][k])
				expected += before[k][previous] * usage[k][c]
			}
			if !code.isStop(c) {
				bias[c], chance[c] = (seen+pairPrior)/(expected+pairPrior), follow(background, int(previous), int(c))
			}
		}
		noStop := nums.Sum(chance[:]) // that no stop codon comes is exact evidence, and counts in full
		for k, next := range usage {
			for c := range next {
				next[c] *= bias[c]
			}
			nums.Normalise(next[:])
			for c, p := range next {
				if p > 0 {
					m.Pairs[pairOf(previous, codon(c))][k] = codingTrust*log32(p*noStop/chance[c]) - log32(noStop)
				}
			}
		}
	}
	for k, genes := range n.genes {
		share := (genes + genePrior) / (nums.Sum(n.genes[:]) + classes*genePrior)
		m.Shares[k] = log32(share)
		for c, p := range usage[k] {
			average[c] += share * p
		}
	}
	m.Ends = n.endScores(code, background)
	m.Scale = float32((n.length + genePrior*usualLength) / (n.whole + genePrior) / 2)
	return m, average
}

// usage returns each class's probability of each codon, and how often each came first in a pair.
func (n *codingCounts) usage(code Code, gc float64) (usage, before [classes][codons]float64) {
	// The classes set out from different shares of G and C. Foreign genes tend to have less.
	for k, shift := range [classes]float64{-0.1, 0, 0.05} {
		for c, p := range usualCodons(code, gc+shift) {
			usage[k][c] += usagePrior * p
			for previous := range codon(codons) {
				seen := float64(n.pairs[pairOf(previous, codon(c))][k])
				usage[k][c] += seen
				before[k][previous] += seen
			}
		}
		nums.Normalise(usage[k][:])
	}
	return usage, before
}

func (n *codingCounts) endScores(code Code, background *[codons]float64) (scores [stride]float32) {
	var starts, stops [codons]float64
	starts[atg], starts[gtg], starts[ttg] = 0.8*genePrior, 0.13*genePrior, 0.07*genePrior
	for c := range codon(codons) {
		if isStart(c) {
			starts[c] += n.ends[c]
		} else if code.isStop(c) {
			stops[c] = n.ends[c] + genePrior/3.0
		}
	}
	nums.Normalise(starts[:])
	nums.Normalise(stops[:])
	for c := range codons {
		if p := starts[c] + stops[c]; p > 0 {
			scores[c] = log32(p / background[c])
		}
	}
	return scores
}

// follow is the probability of three bases after three others, in the second-order Markov chain
// that has the given frequencies of triplets.
func follow(triplets *[codons]float64, previous, c int) float64 {
	p := 1.0
	for shift := 4; shift >= 0; shift -= 2 {
		t := (previous<<6 | c) >> shift & 63
		p *= triplets[t] / nums.Sum(triplets[t&^3:][:4])
	}
	return p
}

func log32(x float64) float32 { return float32(math.Log(x)) }
