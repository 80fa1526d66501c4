package seg

import (
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

type ruleKind uint8

const (
	added ruleKind = iota
	removed
	split
)

// rule is what the user said about a word. It never changes.
type rule struct {
	kind ruleKind
	cost lattice.Cost // if added
	tag  string
	ends []int // if split: of the parts, in units
}

// userWords is a trie over the characters of the user's words. Unlike the model's, it can change,
// and it sees the text itself: spaces, case, and the letters of Latin words.
type userWords struct {
	ignoreCase, ignoreWidth bool

	any      atomic.Bool // spares the lock where there are no words
	mutex    sync.RWMutex
	children map[uint64]int32 // by link
	rules    []*rule          // by node; the root is 0
	// Most links that are tried do not exist, and these say so far sooner than the map.
	links, openings *filter
}

func link(node int32, r rune) uint64 { return uint64(node)<<32 | uint64(uint32(r)) }

const filterBits = 19

// filter has a bit for the hash of each key.
type filter [1 << filterBits / 64]uint64

func filterHash(key uint64) uint64 { return key * 0x9e3779b97f4a7c15 >> (64 - filterBits) }

func (f *filter) add(key uint64) { f[filterHash(key)/64] |= 1 << (filterHash(key) % 64) }

func (f *filter) mayHave(key uint64) bool { return f[filterHash(key)/64]>>(filterHash(key)%64)&1 != 0 }

const hanSize = 3

// hanAt gives the bytes at text[at] if they are a common Han character, which has no case or width.
// Otherwise it gives 0. A word's opening is this of its first two characters.
func hanAt(text string, at int) uint64 {
	if at+hanSize > len(text) || text[at] < 0xe4 || text[at] > 0xe9 {
		return 0
	}
	return uint64(text[at]) | uint64(text[at+1])<<8 | uint64(text[at+2])<<16
}

func (u *userWords) fold(r rune) rune {
	if r == '\u00a0' { // as pasted from a web page
		return ' '
	}
	if u.ignoreWidth {
		r = unit.Narrow(r)
	}
	if u.ignoreCase && (r < '⺀' || r > '鿿') {
		r = unicode.ToLower(unicode.ToUpper(r))
	}
	return r
}

func (u *userWords) set(word string, r *rule) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.children == nil {
		u.children, u.rules, u.links, u.openings = map[uint64]int32{}, []*rule{nil}, new(filter), new(filter)
	}
	u.openings.add(hanAt(word, 0)<<32 | hanAt(word, hanSize))
	var node int32
	for _, character := range word {
		l := link(node, u.fold(character))
		if node = u.children[l]; node == 0 {
			node = int32(len(u.rules))
			u.children[l], u.rules = node, append(u.rules, nil)
			u.links.add(l)
		}
	}
	u.rules[node] = r
	u.any.Store(true)
}

// follow walks from a node along a text. It gives 0 if no word goes that way.
func (u *userWords) follow(node int32, text string) int32 {
	for _, r := range text {
		l := link(node, u.fold(r))
		if !u.links.mayHave(l) || r == utf8.RuneError {
			return 0
		}
		if node = u.children[l]; node == 0 {
			return 0
		}
	}
	return node
}

func (u *userWords) get(word string) *rule {
	if !u.any.Load() {
		return nil
	}
	u.mutex.RLock()
	defer u.mutex.RUnlock()
	return u.rules[u.follow(0, word)]
}

// match is a user's word in units [start, end) of a window.
type match struct {
	span
	*rule
}

// find appends all matches, by their start and then their end.
func (u *userWords) find(matches []match, text string, w *unit.Window) []match {
	if !u.any.Load() {
		return matches
	}
	u.mutex.RLock()
	defer u.mutex.RUnlock()
	for start := range w.Len {
		at := w.Starts[start]
		if first := hanAt(text, at) << 32; first != 0 && !u.openings.mayHave(first|hanAt(text, at+hanSize)) && !u.openings.mayHave(first) {
			continue
		}
		var node int32
		for end := start + 1; end <= w.Len; end++ {
			if node = u.follow(node, text[w.Starts[end-1]:w.Starts[end]]); node == 0 {
				break
			}
			if r := u.rules[node]; r != nil {
				matches = append(matches, match{span{start, end}, r})
			}
		}
	}
	return matches
}

func offerMatches(l *lattice.Lattice, matches []match) {
	for _, m := range matches {
		if m.kind == added {
			l.Offer(m.start, m.end, m.cost)
		} else {
			l.Withdraw(m.start, m.end)
		}
	}
}

// pinMatches makes the accurate model keep the user's words that are on the lexicon's best path.
func pinMatches(accurate, known *lattice.Lattice, matches []match) {
	start := 0
	for _, m := range matches {
		for start < m.start {
			start = known.Next(start)
		}
		if m.kind == added && start == m.start && known.Next(start) == m.end {
			for i := m.start; i < m.end; i++ {
				accurate.Rows[i] = lattice.Only(lattice.StateAt(i-m.start, m.end-m.start))
			}
		}
	}
}

// enforceMatches breaks up, in a decoded lattice, the words that must not be. Withdrawing their
// edges is not enough, because any word can be spelled.
func enforceMatches(path, known *lattice.Lattice, matches []match) {
	// From the right, and longest first, so that what is forced is not undone and is itself checked.
	for i := len(matches) - 1; i >= 0; i-- {
		switch m := matches[i]; {
		case m.kind == removed && path.Next(m.start) == m.end:
			path.Force(m.start, longestBelow(known, m.start, m.end))
		case m.kind == split && m.ends[len(m.ends)-1] == m.end-m.start && reaches(path, m.start, m.end):
			start := m.start
			for _, end := range m.ends {
				path.Force(start, m.start+end)
				start = m.start + end
			}
		}
	}
}

// reaches tells whether the path from start has a word that ends at end.
func reaches(path *lattice.Lattice, start, end int) bool {
	for start < end {
		start = path.Next(start)
	}
	return start == end
}

// longestBelow is the end of the longest known word from start that stops short of limit.
func longestBelow(known *lattice.Lattice, start, limit int) int {
	longest := start + 1
	for end := range known.From(start) {
		if end < limit {
			longest = max(longest, end)
		}
	}
	return longest
}
