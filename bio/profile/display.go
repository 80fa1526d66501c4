package profile

import "strconv"

// legend is what an alignment shows of a profile. Hits keep it, so that the profile itself can be freed.
type legend struct {
	codes     *[256]byte
	consensus []byte   // for each position, from 1
	favoured  []uint32 // a bit for each code that scores above zero
	notes     []note
}

// note is a line of annotation, with a character for each position from 1.
type note struct {
	tag  string
	text []byte
}

func newLegend(p *Profile, scores [][]float32) *legend {
	l := &legend{codes: p.Alphabet.codes(), consensus: make([]byte, len(p.Nodes)), favoured: make([]uint32, len(p.Nodes))}
	notes := []note{{"CS", []byte{0}}, {"RF", []byte{0}}, {"MM", []byte{0}}}
	for k := 1; k < len(p.Nodes); k++ {
		n := &p.Nodes[k]
		if l.consensus[k] = n.Consensus; n.Consensus == 0 {
			l.consensus[k] = p.Alphabet.consensus(n.Match)
		}
		for code, row := range scores {
			if row[k] > 0 {
				l.favoured[k] |= 1 << code
			}
		}
		for i, c := range [...]byte{n.Structure, n.Reference, n.Mask} {
			notes[i].text = append(notes[i].text, c)
		}
	}
	for _, n := range notes {
		if n.text[1] != 0 {
			l.notes = append(l.notes, n)
		}
	}
	return l
}

// confidenceMark rounds a probability to a digit, or to '*' for ten tenths.
func confidenceMark(p float32) byte { return "0123456789*"[min(max(int(10*p+0.5), 0), 10)] }

// spread gives a character for each column of a path that starts at position k.
func (p Path) spread(positions []byte, k int) []byte {
	line := make([]byte, len(p.Text))
	for i, inserted := range p.Inserted {
		if line[i] = '.'; !inserted {
			line[i] = positions[k]
			k++
		}
	}
	return line
}

// compare shows the consensus where a path agrees with it, and '+' where it scores well.
func (l *legend) compare(p Path, k int) (agreement, confidence []byte) {
	agreement, confidence = make([]byte, len(p.Text)), make([]byte, len(p.Text))
	for i, c := range p.Text {
		agreement[i], confidence[i] = ' ', confidenceMark(p.Confidence[i])
		switch code := l.codes[c]; {
		case p.Inserted[i]:
			continue
		case c == '-':
			confidence[i] = '.'
		case code == l.codes[l.consensus[k]]:
			agreement[i] = l.consensus[k]
		case l.favoured[k]>>code&1 != 0:
			agreement[i] = '+'
		}
		k++
	}
	return agreement, confidence
}

// alignment prints a domain under the profile's consensus, in blocks that fit the line.
func (r report) alignment(h *Hit, d *Domain) {
	model, sequence := r.name(h.Profile), r.name(h.Sequence)
	names, digits := max(len(model), len(sequence)), len(strconv.Itoa(max(d.Model.To, d.Aligned.To)))
	margin, width := 2+names+1+digits, r.room(names+2*digits+5, 40)
	agreement, confidence := h.legend.compare(d.Path, d.Model.From)
	k, i := d.Model.From, d.Aligned.From
	for from := 0; from < len(d.Text); from += width {
		to := min(from+width, len(d.Text))
		block, positions, residues := Path{Text: d.Text[from:to], Inserted: d.Inserted[from:to]}, 0, 0
		for at, c := range block.Text {
			if !block.Inserted[at] {
				positions++
			}
			if c != '-' {
				residues++
			}
		}
		first, last := "-", "-"
		if residues > 0 {
			first, last = strconv.Itoa(i), strconv.Itoa(i+residues-1)
		}
		for _, n := range h.legend.notes {
			r.printf("%*s %s %s\n", margin, "", block.spread(n.text, k), n.tag)
		}
		r.printf("  %*s %*d %s %-*d\n", names, model, digits, k, block.spread(h.legend.consensus, k), digits, k+positions-1)
		r.printf("%*s %s\n", margin, "", agreement[from:to])
		r.printf("  %*s %*s %s %-*s\n", names, sequence, digits, first, block.Text, digits, last)
		r.printf("%*s %s PP\n\n", margin, "", confidence[from:to])
		k, i = k+positions, i+residues
	}
}
