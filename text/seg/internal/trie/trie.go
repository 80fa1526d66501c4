// Package trie is a double-array trie over 16-bit codes, laid out to be used straight from a file.
//
// The child of a node for a code lies at the node's base plus the code, if the cell there holds
// that code. No two nodes share a base, so the code is proof enough. Nodes with no children have
// base 0, where nothing matches.
package trie

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
)

// Cell is a node: from the lowest bits up, a 16-bit code, a 16-bit value, an 8-bit tag and the base.
type Cell uint64

// NoValue is the value of a node at which no key ends.
const NoValue = 0xffff

const (
	baseShift = 40
	maxCells  = 1 << (64 - baseShift)
	// Absent matches no code, and has no value and no children.
	Absent Cell = NoValue<<16 | 0xffff
)

// Code is the code that leads to the node.
func (c Cell) Code() uint16 { return uint16(c) }

// Value is that of the key which ends here, or NoValue.
func (c Cell) Value() uint16 { return uint16(c >> 16) }

// Tag is that of the key which ends here.
func (c Cell) Tag() uint8 { return uint8(c >> 32) }

// Base is where the children are counted from.
func (c Cell) Base() uint32 { return uint32(c >> baseShift) }

// Trie is the cells. The root's base is in the first.
type Trie []Cell

// Child steps from a node's base, without a branch. It gives Absent if there is no such child.
func (t Trie) Child(base uint32, code uint16) Cell {
	c := t[base+uint32(code)]
	if c.Code() != code {
		c = Absent
	}
	return c
}

// Find follows a key from the root.
func (t Trie) Find(key []uint16) Cell {
	c := t[0]
	for _, code := range key {
		c = t.Child(c.Base(), code)
	}
	return c
}

// Valid tells whether Child stays within the cells, for codes below the given number.
func (t Trie) Valid(codes int) bool {
	return len(t) >= max(codes, 1) && !slices.ContainsFunc(t, func(c Cell) bool { return int(c.Base())+codes > len(t) })
}

// Entry is a key and what is stored for it. No code is 0.
type Entry struct {
	Key   []uint16
	Value uint16
	Tag   uint8
}

// Entries lists the keys of up to longest codes, each below the given number, in order.
func (t Trie) Entries(codes, longest int) []Entry {
	children := map[uint32][]Cell{}
	for at, c := range t {
		if code := int(c.Code()); code < codes && code < at {
			children[uint32(at-code)] = append(children[uint32(at-code)], c)
		}
	}
	var entries []Entry
	var visit func(key []uint16, base uint32)
	visit = func(key []uint16, base uint32) {
		below := children[base]
		delete(children, base) // a damaged trie may have loops
		for _, c := range below {
			longer := append(slices.Clip(key), c.Code())
			if c.Value() != NoValue {
				entries = append(entries, Entry{longer, c.Value(), c.Tag()})
			}
			if len(longer) < longest {
				visit(longer, c.Base())
			}
		}
	}
	visit(nil, t[0].Base())
	return entries
}

// node is a cell that has no place yet.
type node struct {
	cell         Cell
	first, count int32 // of its children
}

// Build makes a trie of entries that are sorted by key, with none twice and none empty.
func Build(entries []Entry, codes int) (Trie, error) {
	nodes := []node{{cell: Absent}}
	nodes = grow(nodes, 0, entries, 0)
	var parents []int32
	for i, n := range nodes {
		if n.count > 0 {
			parents = append(parents, int32(i))
		}
	}
	// Big families are hard to fit, so they go first, and small ones fill the holes.
	slices.SortFunc(parents, func(a, b int32) int { return cmp.Or(cmp.Compare(nodes[b].count, nodes[a].count), cmp.Compare(a, b)) })
	var cells, bases bitset
	bases.set(0)
	from, size, highest := 0, 0, 0
	for _, i := range parents {
		family := nodes[nodes[i].first:][:nodes[i].count]
		if class := sizeClass(len(family)); class != size {
			from, size = 0, class
		}
		base := fit(family, cells, bases, from)
		if base+codes > maxCells {
			return nil, errors.New("the dictionary is too large")
		}
		bases.set(base)
		for _, child := range family {
			cells.set(base + int(child.cell.Code()))
		}
		nodes[i].cell |= Cell(base) << baseShift
		from, highest = max(from, base-lookBack), max(highest, base)
	}
	t := slices.Repeat(Trie{Absent}, highest+codes)
	t[0] = nodes[0].cell
	for _, i := range parents {
		for _, child := range nodes[nodes[i].first:][:nodes[i].count] {
			t[nodes[i].cell.Base()+uint32(child.cell.Code())] = child.cell
		}
	}
	return t, nil
}

// lookBack is how far behind the last family of its size the search for the next one begins.
const lookBack = 4096

func sizeClass(children int) int { return bits.Len(uint(children * children)) }

// grow adds the descendants of a node, which all entries pass through at the given depth.
func grow(nodes []node, parent int, entries []Entry, depth int) []node {
	if len(entries) > 0 && len(entries[0].Key) == depth {
		e := entries[0]
		nodes[parent].cell = Cell(e.Key[depth-1]) | Cell(e.Value)<<16 | Cell(e.Tag)<<32
		entries = entries[1:]
	}
	first := len(nodes)
	for i, e := range entries {
		if i == 0 || e.Key[depth] != entries[i-1].Key[depth] {
			nodes = append(nodes, node{cell: Cell(e.Key[depth]) | NoValue<<16})
		}
	}
	nodes[parent].first, nodes[parent].count = int32(first), int32(len(nodes)-first)
	for child := first; len(entries) > 0; child++ {
		n := 1
		for n < len(entries) && entries[n].Key[depth] == entries[0].Key[depth] {
			n++
		}
		nodes, entries = grow(nodes, child, entries[:n], depth+1), entries[n:]
	}
	return nodes
}

// fit finds the first free base, from the given one, with room for a family. It tries 64 at a time.
func fit(family []node, cells, bases bitset, from int) int {
	for ; ; from += 64 {
		free := ^bases.from(from)
		for i := 0; i < len(family) && free != 0; i++ {
			free &^= cells.from(from + int(family[i].cell.Code()))
		}
		if free != 0 {
			return from + bits.TrailingZeros64(free)
		}
	}
}

type bitset []uint64

func (b *bitset) set(i int) {
	for len(*b) < i/64+2 {
		*b = append(*b, 0)
	}
	(*b)[i/64] |= 1 << (i % 64)
}

// from gives 64 bits, from bit i up.
func (b bitset) from(i int) uint64 {
	word, shift := uint(i)/64, uint(i)%64
	if word+1 >= uint(len(b)) {
		return 0
	}
	return b[word]>>shift | b[word+1]<<(64-shift)
}
