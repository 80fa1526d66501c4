package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gohmm/hmm/bio/internal/seqio"
	"github.com/gohmm/hmm/internal/nums"
)

// BuildOptions adjusts [Build]. The zero value gives hmmbuild's defaults.
type BuildOptions struct {
	// Name is the profile's name. Without it, that is the alignment's ID, or else DefaultName.
	Name, DefaultName string
	// Alphabet is guessed from the residues if it is nil.
	Alphabet *Alphabet
	// Hand takes the match columns from the RF line. Otherwise they are those
	// in which at least the part SymbolFraction of the sequences have a residue; 0.5 if nil.
	Hand           bool
	SymbolFraction *float64
	// Seed is for the random sequences that calibrate E-values. The default is HMMER's, 42.
	Seed uint32
}

// Build estimates and calibrates a profile from an alignment, by the rules of hmmbuild.
func Build(a *Alignment, o BuildOptions) (*Profile, error) {
	p := &Profile{Name: cmp.Or(o.Name, string(seqio.Find(a.Notes, "ID")), o.DefaultName), Sequences: len(a.Rows)}
	if p.Name = strings.Join(strings.Fields(p.Name), "_"); p.Name == "" {
		return nil, errors.New("the alignment has no name (#=GF ID)")
	}
	if o.Alphabet == nil {
		o.Alphabet = new(guessAlphabet(a))
	}
	p.Alphabet = *o.Alphabet
	m, err := newMSA(a, p.Alphabet)
	if err == nil {
		err = m.chooseColumns(o)
	}
	if err == nil {
		err = p.annotate(a, m.columns)
	}
	if err != nil {
		return nil, fmt.Errorf("alignment %s: %w", p.Name, err)
	}
	counts, prior := m.count(), priorOf(p.Alphabet)
	p.EffectiveSequences = p.effectiveSequences(counts, prior)
	p.estimate(counts, prior, p.EffectiveSequences/float64(p.Sequences))
	p.Composition = p.meanComposition()
	p.Calibration = p.calibrate(cmp.Or(o.Seed, defaultSeed))
	if p.Alphabet != Protein {
		p.MaxLength = p.longestLikely()
	}
	return p, nil
}

func guessAlphabet(a *Alignment) Alphabet {
	var count [256]int
	for _, row := range a.Rows {
		for _, c := range row.Text {
			count[lower(c)]++
		}
	}
	letters, bases := 0, count['a']+count['c']+count['g']+count['t']+count['u']+count['n']
	for c := 'a'; c <= 'z'; c++ {
		if letters += count[c]; count[c] > 0 && DNA.codes()[c] == noCode {
			return Protein
		}
	}
	switch {
	case 10*bases < 8*letters:
		return Protein
	case count['u'] > count['t']:
		return RNA
	}
	return DNA
}

// annotate makes the nodes, and copies what the alignment says of itself and of its match columns.
func (p *Profile) annotate(a *Alignment, columns []int) error {
	h := header{Profile: p}
	for _, n := range a.Notes {
		switch text := string(n.Text); n.Tag {
		case "DE":
			p.Description = strings.TrimSpace(p.Description + " " + text)
		case "AC":
			p.Accession, _, _ = strings.Cut(text, " ")
		case "GA", "TC", "NC":
			if err := h.set(n.Tag, text); err != nil {
				return fmt.Errorf("%s cannot be %q: %w", n.Tag, text, err)
			}
		}
	}
	mark := func(tag string, column int) byte {
		if line := seqio.Find(a.Columns, tag); column < len(line) {
			return max(line[column], '!')
		}
		return 0
	}
	p.Nodes = make([]Node, 1, len(columns)+1)
	for _, c := range columns {
		p.Nodes = append(p.Nodes, Node{Column: c + 1, Reference: mark("RF", c), Mask: mark("MM", c), Structure: mark("SS_cons", c)})
	}
	return nil
}

// effectiveSequences finds what the sequences must weigh in all for the match states to carry
// a set number of bits. A sharper profile would miss distant relatives (Johnson 2006).
func (p *Profile) effectiveSequences(counts []Node, prior *prior) float64 {
	const leastTotalBits, tolerance = 45, 0.01
	length, all := float64(p.Len()), float64(p.Sequences)
	goal := max(prior.bitsPerPosition, (leastTotalBits+math.Log2(length*(length+1)/2))/length)
	tooSharp := func(sequences float64) bool {
		for k := 1; k < len(counts); k++ {
			p.Nodes[k].Match = prior.match.mean(counts[k].Match, sequences/all)
		}
		return p.Information() > goal
	}
	if !tooSharp(all) {
		return all
	}
	low, high := 0.0, all
	for high-low >= tolerance {
		if middle := (low + high) / 2; tooSharp(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return (low + high) / 2
}

// Information is the mean relative entropy of the match states, in bits.
func (p *Profile) Information() float64 {
	bits, background := 0.0, p.Alphabet.Background()
	for _, node := range p.Nodes[1:] {
		for x, probability := range node.Match {
			if probability > 0 {
				bits += probability * math.Log2(probability/background[x])
			}
		}
	}
	return bits / float64(p.Len())
}

// estimate sets every probability to its posterior mean.
func (p *Profile) estimate(counts []Node, prior *prior, scale float64) {
	for k, c := range counts {
		n := &p.Nodes[k]
		t := &n.Transitions
		copy(t[MM:], prior.fromMatch.mean(c.Transitions[MM:IM], scale))
		copy(t[IM:], prior.fromInsert.mean(c.Transitions[IM:DM], scale))
		copy(t[DM:], prior.fromDelete.mean(c.Transitions[DM:], scale))
		n.Insert = prior.insert.mean(c.Insert, scale)
		if k == 0 || k == p.Len() {
			t[DM], t[DD] = 1, 0
		}
		if k == p.Len() {
			t[MM], t[MI], t[MD] = t[MM]/(1-t[MD]), t[MI]/(1-t[MD]), 0
		}
		if k == 0 {
			continue
		}
		n.Match = prior.match.mean(c.Match, scale)
		if n.Consensus = p.Alphabet.consensus(n.Match); n.Mask == 'm' {
			n.Match = p.Alphabet.Background()
		}
	}
}

// meanComposition weighs each state's emissions by how often it is used.
func (p *Profile) meanComposition() []float64 {
	composition, used := make([]float64, p.Alphabet.Size()), p.occupancy()
	used[0] = 1
	for k, n := range p.Nodes {
		inserted := used[k] * n.Transitions[MI] / n.Transitions[IM]
		for x := range composition {
			if composition[x] += inserted * n.Insert[x]; k > 0 {
				composition[x] += used[k] * n.Match[x]
			}
		}
	}
	return normalise(composition)
}

// longestLikely is the length that all but 1e-7 of the profile's sequences stay within. nhmmer needs it.
func (p *Profile) longestLikely() int {
	const tail = 1e-7
	length := p.Len()
	limit := max(length, min(20*length, maxLen))
	type cell struct{ matched, inserted, deleted float64 }
	cells, entering := make([]cell, length+1), 1.0
	for residues := 1; residues < limit; residues++ {
		arriving, deleting, reaching := entering, 0.0, 0.0
		for k := 1; k <= length; k++ {
			old, t := cells[k], &p.Nodes[k].Transitions
			c := cell{arriving, old.matched*t[MI] + old.inserted*t[II], deleting}
			arriving, deleting = old.matched*t[MM]+old.inserted*t[IM]+old.deleted*t[DM], c.matched*t[MD]+c.deleted*t[DD]
			if k == length {
				c.inserted = 0
			}
			cells[k], reaching = c, reaching+c.matched+c.inserted+c.deleted-deleting
		}
		if entering = 0; reaching < tail {
			return residues
		}
	}
	return limit
}

func normalise(weights []float64) []float64 {
	nums.Normalise(weights)
	return weights
}

// consensus is the likeliest residue, as a capital if it is well conserved.
func (a Alphabet) consensus(probabilities []float64) byte {
	best, conserved := slices.Max(probabilities), 0.9
	if a == Protein {
		conserved = 0.5
	}
	letter := a.letters()[slices.Index(probabilities, best)]
	if best < conserved {
		return lower(letter)
	}
	return letter
}
