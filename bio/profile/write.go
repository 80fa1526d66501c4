package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
)

// WriteTo writes the profile as HMMER3/f text.
func (p *Profile) WriteTo(w io.Writer) (int64, error) {
	var b bytes.Buffer
	p.writeHeader(&b)
	b.WriteString("HMM     ")
	for _, letter := range p.Alphabet.letters()[:p.Alphabet.Size()] {
		fmt.Fprintf(&b, "     %c   ", letter)
	}
	b.WriteString("\n            m->m     m->i     m->d     i->m     i->i     d->m     d->d\n")
	if p.Composition != nil {
		writeCosts(&b, "COMPO", p.Composition, "")
	}
	for k, n := range p.Nodes {
		if k > 0 {
			column := "-"
			if n.Column > 0 {
				column = strconv.Itoa(n.Column)
			}
			writeCosts(&b, strconv.Itoa(k), n.Match, fmt.Sprintf(" %6s %c %c %c %c", column,
				cmp.Or(n.Consensus, '-'), cmp.Or(n.Reference, '-'), cmp.Or(n.Mask, '-'), cmp.Or(n.Structure, '-')))
		}
		writeCosts(&b, "", n.Insert, "")
		writeCosts(&b, "", n.Transitions[:], "")
	}
	b.WriteString("//\n")
	return b.WriteTo(w)
}

func (p *Profile) writeHeader(b *bytes.Buffer) {
	line := func(present bool, tag, format string, values ...any) {
		if present {
			fmt.Fprintf(b, "%-5s %s\n", tag, fmt.Sprintf(format, values...))
		}
	}
	b.WriteString("HMMER3/f [hmm]\n")
	line(true, "NAME", "%s", p.Name)
	line(p.Accession != "", "ACC", "%s", p.Accession)
	line(p.Description != "", "DESC", "%s", p.Description)
	line(true, "LENG", "%d", p.Len())
	line(p.MaxLength > 0, "MAXL", "%d", p.MaxLength)
	line(true, "ALPH", "%s", p.Alphabet)
	first := p.Nodes[1]
	for i, has := range []bool{first.Reference != 0, first.Mask != 0, first.Consensus != 0, first.Structure != 0, first.Column != 0} {
		line(true, []string{"RF", "MM", "CONS", "CS", "MAP"}[i], "%s", map[bool]string{true: "yes", false: "no"}[has])
	}
	line(p.Date != "", "DATE", "%s", p.Date)
	for i, command := range p.Commands {
		line(true, "COM", "[%d] %s", i+1, command)
	}
	line(p.Sequences > 0, "NSEQ", "%d", p.Sequences)
	line(p.EffectiveSequences > 0, "EFFN", "%f", p.EffectiveSequences)
	line(p.Checksum != 0, "CKSUM", "%d", p.Checksum)
	for kind := Gathering; kind <= Noise; kind++ {
		if c := *p.cutoff(kind); c != nil {
			single := p.Alphabet != Protein && c.Sequence == c.Domain
			line(single, cutoffTags[kind], "%.2f", c.Sequence)
			line(!single, cutoffTags[kind], "%.2f %.2f", c.Sequence, c.Domain)
		}
	}
	if c := p.Calibration; c != nil {
		for i, d := range []Distribution{c.MSV, c.Viterbi, c.Forward} {
			line(true, "STATS", "LOCAL %-8s %8.4f %8.5f", []string{"MSV", "VITERBI", "FORWARD"}[i], d.Location, d.Lambda)
		}
	}
}

func writeCosts(b *bytes.Buffer, label string, probabilities []float64, notes string) {
	fmt.Fprintf(b, "%7s ", label)
	for _, p := range probabilities {
		if p == 0 {
			b.WriteString("        *")
		} else {
			fmt.Fprintf(b, " %8.5f", math.Abs(math.Log(p)))
		}
	}
	b.WriteString(notes + "\n")
}
