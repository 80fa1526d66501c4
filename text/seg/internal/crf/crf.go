// Package crf is the accurate model: a conditional random field that gives the lattice's six states
// their costs at each unit, from the characters around it and from what two lexicons make of them.
// One is that of the training corpus; the other, the general one, knows many more words.
package crf

import (
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Model never changes once it is trained.
type Model struct {
	general *lexicon.Lexicon
	layout  layout
	pairs   pairTable
	// weights has a row for each feature: from the lowest byte up, each state's cost in steps of
	// weightStep. Only differences within a row matter, so none is negative.
	weights []uint64
}

const weightStep = lattice.PerNat / 32

// rowOf shifts costs so that the lowest is 0.
func rowOf(costs *[lattice.States]int32, code unit.Code) (row lattice.Row) {
	if code == unit.Space {
		return lattice.Only(lattice.Single)
	}
	least := min(costs[0], costs[1], costs[2], costs[3], costs[4], costs[5])
	for state, cost := range costs {
		row[state] = lattice.Cost(min(cost-least, int32(lattice.Dearest)))
	}
	return row
}

// chain is a lattice without edges, in which each unit has a row of its own.
type chain struct {
	lattice lattice.Lattice
	keys    [lattice.Size]uint16
	rows    [lattice.Size]lattice.Row
}

func (c *chain) reset(units int) {
	for i := range units {
		c.keys[i], c.lattice.Edges[i] = uint16(i), lattice.NoEdges()
	}
	c.lattice.Reset(c.keys[:units], c.rows[:units])
}

// Decoder is the room that one goroutine needs to apply a model.
type Decoder struct {
	observer
	chain   chain
	rows    [batch][featureCount]uint32
	fetched uint64 // keeps the compiler from dropping the loads of fetch
}

// batch is how many units get their features before any is summed.
const batch = 64

// Fill sets up the lattice of a window of text, given the decoded lattice of the corpus's lexicon.
func (d *Decoder) Fill(m *Model, text string, a *unit.Alphabet, w *unit.Window, own *lattice.Lattice) *lattice.Lattice {
	places := d.observe(m, text, a, w, own)
	d.chain.reset(w.Len)
	for first := 0; first < w.Len; first += batch {
		rows := d.rows[:min(batch, w.Len-first)]
		for i := range rows {
			m.layout.features(&rows[i], (*[2*margin + 1]place)(places[first+i:]))
		}
		d.fetched += fetch(m.weights, rows)
		for i := range rows {
			costs := sum(m.weights, &rows[i])
			d.chain.rows[first+i] = rowOf(&costs, w.Codes[first+i])
		}
	}
	return &d.chain.lattice
}

// fetch brings the rows that are seldom in the cache there: those of a unit's pair and of its code.
// So short a loop has many misses under way at once, where sum would wait for them in turn.
func fetch(weights []uint64, rows [][featureCount]uint32) (junk uint64) {
	for i := range rows {
		r := &rows[i]
		junk += weights[r[0]] + weights[r[4]] + weights[r[5]] + weights[r[8]] + weights[r[19]] + weights[r[20]] + weights[r[21]] + weights[r[22]]
	}
	return junk
}

// sum adds three states at a time, each in 16 bits of a word.
func sum(weights []uint64, rows *[featureCount]uint32) [lattice.States]int32 {
	const everyOther = 0x00ff00ff00ff
	var even, all uint64
	for _, row := range rows {
		w := weights[row]
		even, all = even+w&everyOther, all+w
	}
	odd := (all - even) >> 8
	cost := func(lanes uint64) int32 { return int32(uint16(lanes)) * weightStep }
	return [...]int32{cost(even), cost(odd), cost(even >> 16), cost(odd >> 16), cost(even >> 32), cost(odd >> 32)}
}

const generalPrefix = "general."

// Put adds the model to a file, with its own copy of the general lexicon.
func (m *Model) Put(w *pack.Writer) {
	m.general.Put(w, generalPrefix)
	pack.Put(w, "layout", []layout{m.layout})
	pack.Put(w, "pairs", m.pairs)
	pack.Put(w, "weights", m.weights)
}

// IsIn tells whether a file has such a model.
func IsIn(f *pack.File) bool { return f.Has("weights") }

// Get finds and checks what Put stored, for the alphabet of the corpus's lexicon.
func Get(f *pack.File, a *unit.Alphabet) (*Model, error) {
	layouts, pairs, weights := pack.Get[layout](f, "layout"), pairTable(pack.Get[[2]uint32](f, "pairs")), pack.Get[uint64](f, "weights")
	general, err := lexicon.Get(f, generalPrefix)
	if err != nil {
		return nil, err
	}
	if len(layouts) != 1 || int(layouts[0].Codes) != a.Size() || !pairs.below((len(weights)-layouts[0].firstPair())/rowsPerPair) {
		return nil, pack.Damaged("its features lead outside its weights")
	}
	return &Model{general, layouts[0], pairs, weights}, general.Check()
}
