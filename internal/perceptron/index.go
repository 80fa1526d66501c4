package perceptron

import "math/bits"

// Hash names a feature. Models store hashes, so it must never change.
func Hash(text string) uint64 {
	h := uint64(0xcbf29ce484222325) // FNV-1a
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return Mix(h, 0)
}

// Mix names the feature that is a and then b.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}

// A slot has the top bits of a feature above its number plus one. An empty slot is 0.
const (
	numberBits = 26
	numberMask = 1<<numberBits - 1
)

// Index numbers features from 0, in the order they are added. Its zero value is empty.
type Index struct {
	slots []uint64 // a power of two, at most half full
	count int
}

// Len is the number of features.
func (x *Index) Len() int { return x.count }

// home is where the search for a feature begins.
func (x *Index) home(feature uint64) int { return int(feature>>numberBits) & (len(x.slots) - 1) }

// probe finds a feature's slot, or the empty one where it belongs.
func (x *Index) probe(feature uint64) *uint64 {
	for i := x.home(feature); ; i++ {
		if slot := &x.slots[i&(len(x.slots)-1)]; *slot == 0 || (*slot^feature)>>numberBits == 0 {
			return slot
		}
	}
}

// Find gives a feature's number, or -1.
func (x *Index) Find(feature uint64) int {
	if x.count == 0 {
		return -1
	}
	return int(*x.probe(feature)&numberMask) - 1
}

// Add gives a feature's number, making one if need be.
func (x *Index) Add(feature uint64) int {
	if 2*x.count >= len(x.slots) {
		old := x.slots
		x.slots = make([]uint64, max(2*len(old), 16))
		for _, slot := range old {
			if slot != 0 {
				*x.probe(slot) = slot
			}
		}
	}
	slot := x.probe(feature)
	if *slot == 0 {
		x.count++
		*slot = feature&^numberMask | uint64(x.count)
	}
	return int(*slot&numberMask) - 1
}

// sound tells whether every search ends, and at a number below count.
func (x *Index) sound() bool {
	used := 0
	for _, slot := range x.slots {
		if slot&numberMask > uint64(x.count) {
			return false
		}
		if slot != 0 {
			used++
		}
	}
	return x.count == 0 || used < len(x.slots) && bits.OnesCount(uint(len(x.slots))) == 1
}
