package gene

import (
	"cmp"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
)

const (
	rounds = 6
	// maxTraining is how many bases are learned from: more than the largest bacterial genome.
	maxTraining = 16 << 20
	// minTeacher is the shortest gene that is learned from. Wrong calls are mostly shorter, and
	// would teach the model to make more of them.
	minTeacher = 200
	// backgroundPrior is how many triplets the whole genome counts for among the noncoding ones.
	backgroundPrior = 10000
)

// counts is what a round of training learns from.
type counts struct {
	coding    codingCounts
	start     startCounts
	spacing   spacingCounts
	noncoding [stride]float64 // triplets
}

func (n *counts) add(m *Model, p *parse) {
	for i := range p.candidates {
		if c := &p.candidates[i]; c.posterior > 0.01 && !c.cutStart {
			on := &p.strands[c.strand]
			n.start.add(&m.start, on.around(c.start(p.stretch)), float64(c.posterior))
			n.coding.ends[on.at(c.start(p.stretch))] += float64(c.posterior)
		}
	}
	covered := 0
	calls := slices.DeleteFunc(p.calls(), func(c call) bool { return c.right-c.left < minTeacher })
	for i, c := range calls {
		n.coding.add(p.stretch, c)
		if i > 0 && int(c.left-calls[i-1].right) >= -maxOverlap {
			n.spacing.add(layoutOf(calls[i-1].strand, c.strand), int(c.left-calls[i-1].right), 1)
		}
		countTriplets(&n.noncoding, p.stretch, covered, int(c.left))
		covered = max(covered, int(c.right))
	}
	countTriplets(&n.noncoding, p.stretch, covered, p.length)
}

func (n *codingCounts) add(s *stretch, c call) {
	on := &s.strands[c.strand]
	o := on.orfs[c.orf]
	text := on.codons[margin+c.start(s) : margin+int(o.end)]
	w0, w1, w2 := c.classes[0]*c.probability, c.classes[1]*c.probability, c.classes[2]*c.probability
	for i := 3; i < len(text); i += 3 {
		pair := &n.pairs[pairOf(text[i-3], text[i])]
		pair[0], pair[1], pair[2] = pair[0]+w0, pair[1]+w1, pair[2]+w2
	}
	for k, share := range c.classes {
		n.genes[k] += float64(share)
	}
	n.ends[on.at(int(o.end))]++
	if !c.cutStart && !o.cutStop {
		n.whole++
		n.length += float64(len(text) / 3)
	}
}

func countTriplets(triplets *[stride]float64, s *stretch, from, to int) {
	for i := from; i < to-2; i++ {
		triplets[s.strands[0].at(i)%stride]++
	}
}

// bothStrands turns counts on one strand into frequencies on both, with a prior.
func bothStrands(triplets *[stride]float64, prior func(c int) float64) (frequencies [codons]float64) {
	for c := range frequencies {
		frequencies[c] = triplets[c] + triplets[reverseComplement(c)] + prior(c)
	}
	nums.Normalise(frequencies[:])
	return frequencies
}

// estimate makes a model from counts and the frequencies of triplets in the whole genome.
func (n *counts) estimate(code Code, genome *[codons]float64) *Model {
	background := bothStrands(&n.noncoding, func(c int) float64 { return backgroundPrior * genome[c] })
	m := &Model{code: code}
	var coding [codons]float64
	m.coding, coding = n.coding.estimate(code, gcShare(genome), &background)
	m.start = n.start.estimate(&background, &coding)
	m.spacing = n.spacing.estimate(6 * float64(m.coding.Scale))
	return m
}

// Options says how to train.
type Options struct {
	Code    Code // 0 picks the one that explains the genome best
	Workers int  // 0 means one; the result is the same for any number
}

// Train learns a model from the contigs of one genome, which need no annotation.
// The fewer their bases, the more it relies on what is usual for their share of G and C.
func Train(contigs []Contig, o Options) (*Model, error) {
	if o.Code == 0 {
		o.Code = chooseCode(contigs, o.Workers)
	}
	if err := o.Code.check(); err != nil {
		return nil, err
	}
	return train(prepare(longest(contigs, maxTraining), o.Code, o.Workers), o.Code, rounds, o.Workers), nil
}

// train is expectation maximisation, from a model made of priors alone.
func train(stretches []*stretch, code Code, rounds, workers int) *Model {
	var triplets [stride]float64
	for _, s := range stretches {
		countTriplets(&triplets, s, 0, s.length)
	}
	genome := bothStrands(&triplets, func(int) float64 { return 10 })
	m := new(counts).estimate(code, &genome)
	for range rounds {
		n := new(counts)
		for _, p := range m.parse(stretches, workers) {
			n.add(m, p)
		}
		m = n.estimate(code, &genome)
	}
	return m
}

// chooseCode trains briefly on a sample with each code, and compares the likelihoods.
func chooseCode(contigs []Contig, workers int) Code {
	const sampleSize, briefRounds = 200_000, 2
	const rarity = 20 // nats that the rarer code must win by
	sample, codes := longest(contigs, sampleSize), [...]Code{Bacterial, Mycoplasma}
	var logOdds [len(codes)]float64
	parallel.For(len(codes), workers, func(_, i int) {
		stretches := prepare(sample, codes[i], 1)
		for _, p := range train(stretches, codes[i], briefRounds, 1).parse(stretches, 1) {
			logOdds[i] += p.logOdds
		}
	})
	if logOdds[1] > logOdds[0]+rarity {
		return Mycoplasma
	}
	return Bacterial
}

// longest returns the longest contigs, up to a number of bases.
func longest(contigs []Contig, bases int) []Contig {
	contigs = slices.Clone(contigs)
	slices.SortStableFunc(contigs, func(a, b Contig) int { return cmp.Compare(len(b.Bases), len(a.Bases)) })
	for i, c := range contigs {
		if len(c.Bases) >= bases {
			contigs[i].Bases = c.Bases[:bases]
			return contigs[:i+1]
		}
		bases -= len(c.Bases)
	}
	return contigs
}
