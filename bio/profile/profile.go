// Package profile searches protein and DNA sequences with profile hidden Markov models.
//
// It reads and writes the text profiles of HMMER 3. [Search], [Scan], [Align] and [Build] give the
// results of its hmmsearch, hmmscan, hmmalign and hmmbuild. The model is Plan 7 in local mode (Eddy 2008, PLoS Comput
// Biol 4:e1000069), searched through a cascade of filters (Eddy 2011, 7:e1002195).
package profile

import (
	"fmt"
	"slices"
)

// The transitions out of a node, in the order of the file: MD leads from this node's match
// state to the next node's delete state, and MI to this node's insert state.
const (
	MM = iota
	MI
	MD
	IM
	II
	DM
	DD
)

// Node is one consensus position. All its numbers are probabilities.
type Node struct {
	Match, Insert []float64 // one for each canonical residue
	Transitions   [7]float64

	// Annotations, each 0 in all nodes if the profile has none.
	Column                                int // in the alignment that it was built from, from 1
	Consensus, Reference, Mask, Structure byte
}

// Cutoff is a curator's threshold in bits.
type Cutoff struct{ Sequence, Domain float64 }

// Distribution describes the bit scores of unrelated sequences.
type Distribution struct{ Location, Lambda float64 }

// Calibration turns scores into P-values. MSV and Viterbi scores follow a Gumbel distribution,
// and Forward scores have an exponential tail.
type Calibration struct{ MSV, Viterbi, Forward Distribution }

// Profile is a model of a sequence family, as a HMMER3 file holds it.
// Optional fields are zero when absent.
type Profile struct {
	Name, Accession, Description string
	Alphabet                     Alphabet
	// Nodes[k] is consensus position k, from 1. Nodes[0] is the begin state, and has no Match.
	Nodes []Node
	// Composition is the mean residue frequency of the model, for the bias filter.
	Composition []float64
	// Calibration is needed to search, but not to align.
	Calibration               *Calibration
	Gathering, Trusted, Noise *Cutoff

	Date               string
	Commands           []string
	Sequences          int
	EffectiveSequences float64
	Checksum           uint32
	MaxLength          int // of a likely match, for DNA
}

// Len is the number of match states.
func (p *Profile) Len() int { return len(p.Nodes) - 1 }

// check guards against a profile made by hand. Those that are read or built always pass.
func (p *Profile) check() error {
	if p.Alphabet > RNA || p.Len() < 1 || p.Len() > maxLen {
		return fmt.Errorf("profile %s needs an alphabet and 1 to %d match states", p.Name, maxLen)
	}
	size := p.Alphabet.Size()
	if slices.ContainsFunc(p.Nodes[1:], func(n Node) bool { return len(n.Match) != size }) || p.Composition != nil && len(p.Composition) != size {
		return fmt.Errorf("profile %s needs a probability for each residue in every Match, and in Composition", p.Name)
	}
	return nil
}

// occupancy gives, for each node from 1, the chance that a path through the whole model
// uses its match state.
func (p *Profile) occupancy() []float64 {
	used := make([]float64, len(p.Nodes))
	used[0] = 1
	for k, node := range p.Nodes[:p.Len()] {
		t := node.Transitions
		used[k+1] = used[k]*(t[MM]+t[MI]) + (1-used[k])*t[DM]
	}
	used[0] = 0
	return used
}
