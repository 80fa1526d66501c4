package trie

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestHoldsItsKeysAndNoOthers(t *testing.T) {
	const codes, longest = 40, 4
	r := rand.New(rand.NewPCG(1, 1))
	draw := func() []uint16 {
		key := make([]uint16, 1+r.IntN(longest))
		for i := range key {
			key[i] = uint16(1 + r.IntN(codes-1))
		}
		return key
	}
	var entries []Entry
	for i := range 2000 {
		entries = append(entries, Entry{draw(), uint16(i), uint8(i)})
	}
	compare := func(e Entry, key []uint16) int { return slices.Compare(e.Key, key) }
	slices.SortFunc(entries, func(a, b Entry) int { return compare(a, b.Key) })
	entries = slices.CompactFunc(entries, func(a, b Entry) bool { return compare(a, b.Key) == 0 })
	trie, err := Build(entries, codes)
	if err != nil || !trie.Valid(codes) || !reflect.DeepEqual(trie.Entries(codes, longest), entries) {
		t.Fatalf("the trie does not list its entries: %v", err)
	}
	for range 5000 {
		key, want := draw(), uint16(NoValue)
		if i, found := slices.BinarySearchFunc(entries, key, compare); found {
			want = entries[i].Value
		}
		if got := trie.Find(key).Value(); got != want {
			t.Fatalf("%v has the value %d, want %d", key, got, want)
		}
	}
}
