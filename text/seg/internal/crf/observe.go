package crf

import (
	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// place is what is known of one unit, before its neighbours are looked at.
type place struct {
	pair         uint32 // the number of this code followed by the next
	code         unit.Code
	class        unit.Class
	tag          uint8 // the part of speech of its word on the general lexicon's path
	own, general opinion
}

// opinion is what a lexicon says about a unit.
type opinion struct {
	// known has three bits for this unit, and three more for each of the three before it: whether a
	// known word of 2, 3 or 4 units begins there.
	known uint16
	state lattice.State // on the best path
	// rarity is that of the unit's word on the best path, in steps from 1; 0 if it is only spelled.
	rarity uint8
}

// The bits of known for words that begin at a unit, end at it, and pass through it.
const (
	begins = 0b000_000_000_111
	ends   = 0b100_010_001_000
	passes = 0b000_100_110_000
)

// margin is how many places a feature may look to either side.
const margin = 2

// observer turns text into places.
type observer struct {
	window   unit.Window
	lattice  lattice.Lattice
	opinions [2][lattice.Size]opinion
	tags     [lattice.Size]uint8
	places   [lattice.Size + 2*margin]place
}

// observe gives a place for each unit of a window, whose own lattice is decoded, between blank
// margins. They are valid until the next call.
func (o *observer) observe(m *Model, text string, a *unit.Alphabet, w *unit.Window, own *lattice.Lattice) []place {
	m.general.Alphabet.Scan(&o.window, text[:w.End()], w.Starts[0])
	m.general.Fill(&o.lattice, &o.window)
	o.lattice.Decode()
	consult(&o.opinions[0], own)
	consult(&o.opinions[1], &o.lattice)
	for start := 0; start < o.window.Len; {
		end := o.lattice.Next(start)
		for tag := m.general.TagNumber(o.window.Codes[start:end]); start < end; start++ {
			o.tags[start] = tag
		}
	}
	blank := place{code: unit.Space}
	o.places[0], o.places[1], o.places[w.Len+margin], o.places[w.Len+margin+1] = blank, blank, blank, blank
	for i, code := range w.Codes[:w.Len] {
		o.places[i+margin] = place{m.pairs.number(code, w.Codes[i+1]), code, a.Class(code), o.tags[i], o.opinions[0][i], o.opinions[1][i]}
	}
	return o.places[:w.Len+2*margin]
}

func consult(opinions *[lattice.Size]opinion, l *lattice.Lattice) {
	const step, rarest = 2 * lattice.PerNat, 14
	exists := func(c lattice.Cost) uint16 { return ^c >> 15 } // Dearest is far below the top bit
	var known uint16
	for start := 0; start < len(l.Keys); {
		end := l.Next(start)
		cost := l.Rows[l.Keys[start]][lattice.Single]
		if end-start > 1 {
			cost = l.Edge(start, end)
		}
		rarity := uint8(exists(cost) * (1 + min(cost/step, rarest)))
		for i := start; i < end; i++ {
			short := &l.Edges[i].Short
			known = known<<3 | exists(short[0]) | exists(short[1])<<1 | exists(short[2])<<2
			opinions[i] = opinion{known, lattice.StateAt(i-start, end-start), rarity}
		}
		start = end
	}
}
