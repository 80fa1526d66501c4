package gene

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// ID names a gene by its contig and its number there.
func (g Gene) ID() string { return g.Contig + "_" + strconv.Itoa(g.Number) }

// Bases returns the gene from start to stop, in capitals, with N for any unknown base.
func (g Gene) Bases() []byte {
	letters := "NACGT"
	bases := slices.Clone(g.bases)
	if g.Reverse {
		letters = "NTGCA"
		slices.Reverse(bases)
	}
	for i, letter := range bases {
		bases[i] = letters[baseCodes[letter]]
	}
	return bases
}

// Protein translates the gene, without its stop. Any start codon gives M, and an unknown one X.
func (g Gene) Protein() []byte {
	var protein []byte
	for triplet := range slices.Chunk(g.Bases(), 3) {
		a, b, c := bitsOf(triplet[0]), bitsOf(triplet[1]), bitsOf(triplet[2])
		switch {
		case len(protein) == 0 && !g.CutStart:
			protein = append(protein, 'M')
		case a|b|c > 3:
			protein = append(protein, 'X')
		case !g.code.isStop(a<<4 | b<<2 | c):
			protein = append(protein, g.code.translate(a<<4|b<<2|c))
		}
	}
	return protein
}

func (l Location) strand() string {
	if l.Reverse {
		return "-"
	}
	return "+"
}

// partial has a digit for the left end and one for the right: 1 if it is cut.
func (g Gene) partial() string {
	digits := map[bool]string{false: "0", true: "1"}
	if g.Reverse {
		return digits[g.CutStop] + digits[g.CutStart]
	}
	return digits[g.CutStart] + digits[g.CutStop]
}

// WriteGFF writes genes as the CDS rows of a GFF3 file.
func WriteGFF(to io.Writer, contigs []Contig, genes []Gene) error {
	w := bufio.NewWriter(to) // it keeps the first error for Flush
	_, _ = w.WriteString("##gff-version 3\n")
	for _, c := range contigs {
		if len(c.Bases) > 0 {
			_, _ = fmt.Fprintf(w, "##sequence-region %s 1 %d\n", escape(c.Name, notInSeqID), len(c.Bases))
		}
	}
	for _, g := range genes {
		start := "Edge"
		if !g.CutStart {
			start = string(g.Bases()[:3])
		}
		_, _ = fmt.Fprintf(w, "%s\thmm\tCDS\t%d\t%d\t%.1f\t%s\t0\tID=%s;partial=%s;start_type=%s;probability=%.3f;start_probability=%.3f;transl_table=%d\n",
			escape(g.Contig, notInSeqID), g.Left, g.Right, g.Score, g.strand(),
			escape(g.ID(), notInAttribute), g.partial(), start, g.Probability, g.StartProbability, g.code)
	}
	return w.Flush()
}

// The printable characters that GFF3 wants escaped, in the first column and in the last.
const (
	notInSeqID     = " \"#%&'(),/;<=>[\\]`{}~"
	notInAttribute = "%&,;="
)

func escape(text, reserved string) string {
	var escaped []byte
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || strings.IndexByte(reserved, c) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// WriteFASTA writes a sequence for each gene: pass [Gene.Protein] or [Gene.Bases].
func WriteFASTA(to io.Writer, genes []Gene, sequence func(Gene) []byte) error {
	w := bufio.NewWriter(to)
	for _, g := range genes {
		where := fmt.Sprintf("%d..%d %s partial=%s", g.Left, g.Right, g.strand(), g.partial())
		_, _ = w.Write(seqio.AppendFASTA(w.AvailableBuffer(), seqio.Record{Name: g.ID(), Description: where, Residues: sequence(g)}))
	}
	return w.Flush()
}
