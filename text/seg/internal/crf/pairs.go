package crf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// pairTable numbers the pairs of neighbouring codes that are worth weights of their own, from 1 for
// the commonest. A pair's hash picks a bucket, which has room for two.
type pairTable [][2]pairSlot

type pairSlot struct{ Key, Number uint32 }

func pairKey(a, b unit.Code) uint32 { return uint32(a)<<16 | uint32(b) }

func (t pairTable) bucket(key uint32) *[2]pairSlot {
	return &t[uint64(key)*golden>>32*uint64(len(t))>>32]
}

// number is 0 for a pair that the table lacks. It does not branch, so lookups overlap.
func (t pairTable) number(a, b unit.Code) uint32 {
	key := pairKey(a, b)
	slots := t.bucket(key)
	matches := func(s pairSlot) uint32 { return uint32((uint64(s.Key^key) - 1) >> 32) }
	return slots[0].Number&matches(slots[0]) | slots[1].Number&matches(slots[1])
}

// newPairTable numbers the pairs that were seen more than once, so that the others teach the model
// what an unseen pair means. Where three meet in a bucket, the rarest is lost. It also gives one
// more than the highest number.
func newPairTable(counts map[uint32]int) (t pairTable, numbers int) {
	maps.DeleteFunc(counts, func(_ uint32, count int) bool { return count == 1 })
	order := make([]pairSlot, 0, len(counts))
	for key, count := range counts {
		order = append(order, pairSlot{key, uint32(count)})
	}
	slices.SortFunc(order, func(a, b pairSlot) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(a.Key, b.Key)) })
	t, numbers = make(pairTable, len(order)*3/2+1), 1
	for _, pair := range order {
		slots := t.bucket(pair.Key)
		if free := slices.Index(slots[:], pairSlot{}); free >= 0 {
			slots[free] = pairSlot{pair.Key, uint32(numbers)}
			numbers++
		}
	}
	return t, numbers
}

// below tells whether all numbers are below a limit, however the slots combine.
func (t pairTable) below(limit int) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(s [2]pairSlot) bool {
		return int(max(s[0].Number, s[1].Number)) >= limit || s[0].Key == s[1].Key && s[1].Number != 0
	})
}
