package tag

import (
	"math"

	"github.com/gohmm/hmm/internal/perceptron"
)

// trigram is a second-order HMM. Its states are pairs of a tag and a class of words. Each frequent
// word is a class of its own; the others are classed by their look. A move is scored as
//
//	P(tag | two states before) × P(class | tag, state before)
//
// State 0 is the edge of a sentence, whose tag is one more than the last. Tagging mostly waits for
// memory, so the tables are as small as they can be.
type trigram struct {
	tags      int
	beam      int32
	stateTags []uint16 // the tag of each state
	moves     []move   // states × states
	contexts  []uint8  // rows with the cost of each tag, and of the edge

	words      dictionary
	candidates []candidate // of each word in turn

	guesser *perceptron.Weights
	unseen  []candidate // looks × tags: the state, or 0 for none, and the cost of 1 / P(tag | look)
}

// A cost is -log P, in whole parts of which so many make 1. A byte reaches down to P = 1e-9.
const costUnit = 12

func costOf(p float32) int16 { return int16(math.RoundToEven(-costUnit * math.Log(float64(p)))) }

func smallCostOf(p float32) uint8 { return uint8(max(costOf(max(p, 1e-9)), 0)) }

// move is what follows from two states in a row: their row in contexts, and below it a byte with
// the cost of the second one's class.
type move uint32

func (m move) row() int   { return int(m >> 8) }
func (m move) class() int { return int(uint8(m)) }

// candidate is a state that a word can be in, and the cost of the word there, but for a constant.
type candidate struct {
	state uint16
	cost  int16
}

// dictionary finds words by their hashes. Its size is a power of two, and it is never full.
type dictionary []entry

// entry is all 0 for a word that is not known.
type entry struct {
	hash   uint64
	first  uint32 // in candidates
	habits uint16 // a hash of the word's commonest tag, of those that it often has, and of whether it is rare
	count  uint8  // of its candidates
	usual  uint8  // its commonest tag, plus one; among very many tags, several look the same
}

func (e *entry) known() bool { return e.count != 0 }

func (d dictionary) home(hash uint64) int { return int(hash & uint64(len(d)-1)) }

// find gives a word's entry, or the empty one where it belongs.
func (d dictionary) find(hash uint64) *entry {
	for i := hash; ; i++ {
		if e := &d[d.home(i)]; e.hash == hash || !e.known() {
			return e
		}
	}
}

func (d dictionary) lookUp(word string) *entry { return d.find(perceptron.Hash(composed(word))) }

// cousins stands for the usual tags of a word in lower case and with a capital. Each is 0 for a
// form that is not known, or is the word itself.
func (d dictionary) cousins(s *spelling) (tags [2]uint8) {
	for i, form := range [2]uint64{s.lower, s.title} {
		if form != s.exact && s.look <= upperCase {
			tags[i] = d.find(form).usual
		}
	}
	return tags
}
