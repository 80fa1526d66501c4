package crf

import (
	"cmp"
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// pairTable numbers the pairs of neighbouring codes that are worth weights of their own, from 1 for
// the commonest. A pair's hash picks a bucket of two slots. Each has a number, and above it more
// bits of the hash: one lookup in thousands finds the wrong pair, but the table stays in the cache.
type pairTable [][2]uint32

const (
	numberBits = 20
	numberMask = 1<<numberBits - 1
)

func pairKey(a, b unit.Code) uint32 { return uint32(a)<<16 | uint32(b) }

func (t pairTable) locate(key uint32) (slots *[2]uint32, mark uint32) {
	hash := uint64(key) * golden
	return &t[hash>>32*uint64(len(t))>>32], uint32(hash) &^ numberMask
}

// number is 0 for a pair that the table lacks. It does not branch, so lookups overlap.
func (t pairTable) number(a, b unit.Code) uint32 {
	slots, mark := t.locate(pairKey(a, b))
	ifMarked := func(slot uint32) uint32 { return (slot ^ mark) & uint32((uint64(slot^mark)-(numberMask+1))>>32) }
	return max(ifMarked(slots[0]), ifMarked(slots[1]))
}

// newPairTable numbers the pairs with the least count or more; the others teach the model what an
// unseen pair means. Where three meet in a bucket, the rarest is lost. It also gives one more than
// the highest number.
func newPairTable(counts map[uint32]int, least int) (t pairTable, numbers int) {
	type pair struct {
		key   uint32
		count int
	}
	var order []pair
	for key, count := range counts {
		if count >= least {
			order = append(order, pair{key, count})
		}
	}
	slices.SortFunc(order, func(a, b pair) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.key, b.key)) })
	order = order[:min(len(order), numberMask)]
	t, numbers = make(pairTable, len(order)+1), 1
	for _, p := range order {
		slots, mark := t.locate(p.key)
		if free := slices.Index(slots[:], 0); free >= 0 {
			slots[free] = mark | uint32(numbers)
			numbers++
		}
	}
	return t, numbers
}

// below tells whether all numbers are below a limit.
func (t pairTable) below(limit int) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(s [2]uint32) bool { return int(max(s[0]&numberMask, s[1]&numberMask)) >= limit })
}
