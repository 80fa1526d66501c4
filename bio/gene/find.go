package gene

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

// A Location is where a gene lies. Positions count from 1 on the forward strand, and include both
// ends and the stop codon, as in GFF3.
type Location struct {
	Contig      string
	Left, Right int
	Reverse     bool
}

// A Gene is a predicted coding sequence.
type Gene struct {
	Location
	Number int // within its contig, from 1
	// A gene is cut where it runs into the end of its contig or a run of N.
	// It then ends with its last whole codon.
	CutStart, CutStop bool

	Score            float64 // log odds against no gene, in bits, without regard to its neighbours
	Probability      float64 // that the reading frame is a gene
	StartProbability float64 // that it starts here, if it is one

	code  Code
	bases []byte // part of the contig
}

// Find returns the genes of some contigs, in their order and from left to right.
// The result is the same for any number of workers.
func (m *Model) Find(contigs []Contig, workers int) (genes []Gene) {
	const batchSize = 4 << 20 // bases whose candidates are held at once, unless one contig has more
	for len(contigs) > 0 {
		n := 0
		for bases := 0; n < len(contigs) && bases < batchSize; n++ {
			bases += len(contigs[n].Bases)
		}
		last, number := -1, 0
		for _, p := range m.parse(prepare(contigs[:n], m.code, workers), workers) {
			if p.contig != last {
				last, number = p.contig, 0
			}
			for _, c := range p.calls() {
				number++
				genes = append(genes, m.describe(contigs[p.contig], p.stretch, c, number))
			}
		}
		contigs = contigs[n:]
	}
	return genes
}

func (m *Model) describe(contig Contig, s *stretch, c call, number int) Gene {
	left, right := s.offset+int(c.left), s.offset+int(c.right)
	return Gene{
		Location:         Location{Contig: contig.Name, Left: left + 1, Right: right, Reverse: c.strand == 1},
		Number:           number,
		CutStart:         c.cutStart,
		CutStop:          s.strands[c.strand].orfs[c.orf].cutStop,
		Score:            float64(c.score) / math.Ln2,
		Probability:      float64(min(c.probability, 1)),
		StartProbability: float64(c.posterior / c.probability),
		code:             m.code,
		bases:            contig.Bases[left:right],
	}
}

// parse scores the candidates of each stretch, and weighs them against each other.
func (m *Model) parse(stretches []*stretch, workers int) []*parse {
	const blockSize = 2048 // reading frames
	type block struct {
		stretch  *stretch
		strand   uint8
		from, to int
	}
	var blocks []block
	bounds := []int{0}
	for _, s := range stretches {
		for side, on := range s.strands {
			for from := 0; from < len(on.orfs); from += blockSize {
				blocks = append(blocks, block{s, uint8(side), from, min(from+blockSize, len(on.orfs))})
			}
		}
		bounds = append(bounds, len(blocks))
	}
	found := make([][]candidate, len(blocks))
	parallel.For(len(blocks), workers, func(_, i int) {
		b := blocks[i]
		found[i] = m.candidates(b.stretch, b.strand, b.from, b.to)
	})
	parses := make([]*parse, len(stretches))
	parallel.For(len(stretches), workers, func(_, i int) {
		parses[i] = &parse{stretch: stretches[i], candidates: slices.Concat(found[bounds[i]:bounds[i+1]]...)}
		parses[i].weigh(&m.spacing)
	})
	return parses
}
