// Package lexicon is the fast model: a dictionary of known words with their frequencies, and a
// hidden Markov model that spells the others.
package lexicon

import (
	"slices"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/trie"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// LongestWord is the most units in a word of the dictionary.
const LongestWord = 32

// Lexicon never changes once it is built.
type Lexicon struct {
	Alphabet *unit.Alphabet
	words    trie.Trie     // the value of a word is its cost
	bases    []uint32      // by code: the base of the node below the root
	rows     []lattice.Row // by code
	guesses  []guess       // by code
	tags     []string      // the first is empty
}

// Fill sets up the lattice of some units, which None must follow.
//
// It walks the trie from all units in step, a level at a time. No lookup then waits for another,
// and nothing branches on whether a word goes on, which cannot be predicted.
func (x *Lexicon) Fill(l *lattice.Lattice, w *unit.Window) {
	walks := &l.Walks
	l.Reset(w.Codes[:w.Len], x.rows)
	live := x.findPairs(l, w, walks)
	for length := 3; length <= lattice.ShortWord; length++ {
		live = x.findShort(l, w, walks, live, length)
	}
	for _, walk := range walks[:live] {
		start, base := int(walk.Start), walk.Base
		for end := start + lattice.ShortWord + 1; base != 0 && end <= min(w.Len, start+LongestWord); end++ {
			cell := x.words.Child(base, w.Codes[end-1])
			if base = cell.Base(); cell.Value() != trie.NoValue {
				l.Offer(start, end, cell.Value())
			}
		}
	}
}

const mask = lattice.Size - 1

// goesOn is 1 for the base of a node with children, and otherwise 0.
func goesOn(base uint32) int { return int(-base >> 31) }

func (x *Lexicon) findPairs(l *lattice.Lattice, w *unit.Window, walks *lattice.Walks) (live int) {
	words, bases := x.words, x.bases
	for i := range w.Len {
		i &= mask
		cell := words.Child(bases[w.Codes[i]], w.Codes[i+1])
		l.Edges[i] = lattice.Edges{Short: [...]lattice.Cost{cell.Value(), lattice.Never, lattice.Never}}
		walk := &walks[live&mask]
		walk.Start, walk.Base = uint32(i), cell.Base()
		live += goesOn(cell.Base())
	}
	return live
}

func (x *Lexicon) findShort(l *lattice.Lattice, w *unit.Window, walks *lattice.Walks, before, length int) (live int) {
	words := x.words
	for _, old := range walks[:before] {
		cell := words.Child(old.Base, w.Codes[int(old.Start)+length-1])
		l.Edges[old.Start&mask].Short[length-2] = cell.Value()
		walk := &walks[live&mask]
		walk.Start, walk.Base = old.Start, cell.Base()
		live += goesOn(cell.Base())
	}
	return live
}

// Has tells whether the dictionary has a word.
func (x *Lexicon) Has(word []unit.Code) bool { return x.words.Find(word).Value() != trie.NoValue }

// Words counts the words of the dictionary.
func (x *Lexicon) Words() (n int) {
	for _, cell := range x.words {
		if cell.Value() != trie.NoValue {
			n++
		}
	}
	return n
}

// Closed is the same model without the spelling of unknown words: each of their units stands alone.
func (x *Lexicon) Closed() *Lexicon {
	closed := *x
	closed.rows = make([]lattice.Row, len(x.rows))
	for code, row := range x.rows {
		closed.rows[code] = lattice.Only(lattice.Single)
		closed.rows[code][lattice.Single] = row[lattice.Single]
	}
	return &closed
}

// Put adds the lexicon to a model file, in sections whose names begin with prefix.
func (x *Lexicon) Put(w *pack.Writer, prefix string) {
	x.Alphabet.Put(w, prefix)
	pack.Put(w, prefix+"bases", x.bases)
	pack.Put(w, prefix+"rows", x.rows)
	pack.Put(w, prefix+"words", x.words)
	pack.Put(w, prefix+"guesses", x.guesses)
	w.PutStrings(prefix+"tags", x.tags)
}

// Get finds what Put stored, and uses it in place. Unless the file is trusted, call Check next.
func Get(f *pack.File, prefix string) (*Lexicon, error) {
	alphabet, err := unit.GetAlphabet(f, prefix)
	if err != nil {
		return nil, err
	}
	return &Lexicon{
		Alphabet: alphabet,
		words:    pack.Get[trie.Cell](f, prefix+"words"),
		bases:    pack.Get[uint32](f, prefix+"bases"),
		rows:     pack.Get[lattice.Row](f, prefix+"rows"),
		guesses:  pack.Get[guess](f, prefix+"guesses"),
		tags:     f.Strings(prefix + "tags"),
	}, f.Err()
}

// Check refuses a lexicon that could lead outside its tables or the text.
func (x *Lexicon) Check() error {
	size := x.Alphabet.Size()
	switch {
	case !x.Alphabet.Valid():
		return pack.Damaged("its alphabet is out of range")
	case len(x.bases) != size || len(x.rows) != size || len(x.guesses) != size || len(x.tags) == 0:
		return pack.Damaged("its tables differ in size")
	case !x.words.Valid(size) || int(slices.Max(x.bases))+size > len(x.words):
		return pack.Damaged("its dictionary leads outside itself")
	case slices.ContainsFunc(x.words, func(c trie.Cell) bool { return c.Code() <= unit.Space }):
		return pack.Damaged("a word has a space")
	case x.rows[unit.Space] != lattice.Only(lattice.Single),
		slices.ContainsFunc(x.rows, func(r lattice.Row) bool { return r[lattice.Single] > lattice.Dearest }):
		return pack.Damaged("a character cannot stand alone")
	}
	return nil
}

// Format is that of a segmenter's model file.
func Format() pack.Format { return pack.Format{Kind: "seg", Version: 1} }
