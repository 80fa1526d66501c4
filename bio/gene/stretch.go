package gene

import (
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

const (
	minGene    = 90 // bases, with the stop codon
	minCutGene = 60 // of a gene that runs off an end
	// minBreak is the shortest run of unknown bases that no gene crosses. Assemblers mark a gap
	// of unknown length with 10 Ns or more.
	minBreak = 10
	// margin lets the start model look past either end of a strand.
	margin = 3*flank + 3
)

// A stretch is a part of a contig between its ends and its runs of N.
type stretch struct {
	contig, offset, length int
	strands                [2]strand // forward, reverse
}

// A strand is a stretch read in one direction. Positions count from its own 5' end.
type strand struct {
	codons []codon // the one at each position, after a margin
	orfs   []orf
}

// An orf is an open reading frame that is long enough to hold a gene.
type orf struct {
	first, end        int32 // its first possible start; the position after its last sense codon
	cutStart, cutStop bool
}

func (s *strand) at(position int) codon { return s.codons[margin+position] }

// baseCodes maps a letter to one more than its two bits, or to 0 if it is no plain base.
var baseCodes = [256]uint8{'A': 1, 'C': 2, 'G': 3, 'T': 4, 'U': 4, 'a': 1, 'c': 2, 'g': 3, 't': 4, 'u': 4}

// bitsOf returns a base's two bits, or more than 3 if it is ambiguous.
func bitsOf(letter byte) uint8 { return baseCodes[letter] - 1 }

// prepare turns contigs into stretches, with their reading frames.
func prepare(contigs []Contig, code Code, workers int) []*stretch {
	parts := make([][]*stretch, len(contigs))
	parallel.For(len(contigs), workers, func(_, i int) { parts[i] = splitContig(i, contigs[i].Bases) })
	all := slices.Concat(parts...)
	parallel.For(2*len(all), workers, func(_, i int) { all[i/2].strands[i%2].findORFs(all[i/2].length, code) })
	return all
}

// splitContig cuts a contig at its runs of unknown bases, and leaves out parts too short for a gene.
func splitContig(contig int, bases []byte) (parts []*stretch) {
	add := func(from, to int) {
		if to-from >= minCutGene {
			parts = append(parts, newStretch(contig, from, bases[from:to]))
		}
	}
	from := 0
	for i := 0; i < len(bases); i++ {
		run := i
		for i < len(bases) && bitsOf(bases[i]) > 3 {
			i++
		}
		if i-run >= minBreak {
			add(from, run)
			from = i
		}
	}
	add(from, len(bases))
	return parts
}

func newStretch(contig, offset int, bases []byte) *stretch {
	n := len(bases)
	forward, reverse := make([]codon, n+2*margin), make([]codon, n+2*margin)
	for i := range margin + 2 {
		forward[i], forward[len(forward)-1-i], reverse[i], reverse[len(reverse)-1-i] = unknown, unknown, unknown, unknown
	}
	var c, back codon
	known := 0
	for i, letter := range bases {
		b := bitsOf(letter)
		c, back = (c<<2|b&3)&63, back>>2|(3-b&3)<<4
		if known++; b > 3 {
			known = 0
		}
		forward[margin+i-2], reverse[margin+n-1-i] = c, back
		if known < 3 {
			forward[margin+i-2], reverse[margin+n-1-i] = unknown, unknown
		}
	}
	return &stretch{contig: contig, offset: offset, length: n, strands: [2]strand{{codons: forward}, {codons: reverse}}}
}

// findORFs lists the reading frames of a strand of n bases.
func (s *strand) findORFs(n int, code Code) {
	var stops [stride]bool
	for c := range unknown {
		stops[c] = code.isStop(c)
	}
	text := s.codons[margin : margin+n-2]
	for frame := range 3 {
		for from := frame; from < len(text); {
			end := from
			for end < len(text) && !stops[text[end]%stride] {
				end += 3
			}
			o := orf{end: int32(end), cutStart: from == frame, cutStop: end >= len(text)}
			for !o.cutStart && o.holdsGene(from) && !isStart(text[from]) {
				from += 3
			}
			if o.first = int32(from); o.holdsGene(from) || o.cutStart && o.past()-from >= minCutGene {
				s.orfs = append(s.orfs, o)
			}
			from = end + 3
		}
	}
}

// past is the position after the frame's stop codon, or after its last codon if it has none.
func (o orf) past() int {
	if o.cutStop {
		return int(o.end)
	}
	return int(o.end) + 3
}

// holdsGene reports whether a gene with a start codon at a position is long enough.
func (o orf) holdsGene(start int) bool {
	return o.past()-start >= minGene || o.cutStop && o.past()-start >= minCutGene
}
