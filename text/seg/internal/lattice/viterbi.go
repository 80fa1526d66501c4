package lattice

// A path is its cost above the end of its first word, so that one minimum picks both, without a
// branch. Of equal paths, the one with the shorter first word wins.
const (
	endBits        = 16
	endMask        = 1<<endBits - 1
	noPath  uint64 = 1 << 60
)

// weigh extends the sign of Never, which makes it dearer than any possible path.
func weigh(c Cost) uint64 { return uint64(uint32(int16(c))) << endBits }

// Decode finds the best path from every unit to the end. It runs from the right, so that the words
// can be read off from the left.
func (l *Lattice) Decode() {
	n := len(l.Keys)
	keys, rows := l.Keys, l.Rows
	l.best[n] = uint64(n)
	for j := n + 1; j < n+ShortWord; j++ {
		l.best[j] = noPath
	}
	// These are the best paths from unit i+1: as the start of a word, or in the named states.
	after, second, inside, middle := uint64(n), noPath, noPath, noPath
	for i := n - 1; i >= 0; i-- {
		row, edges := &rows[keys[i]], &l.Edges[i&(Size-1)]
		ahead := (*[ShortWord + 1]uint64)(l.best[i&(Size-1):])
		best := min(
			weigh(row[First])+second, weigh(row[Begin])+middle,
			weigh(edges.Short[0])+ahead[2], weigh(edges.Short[1])+ahead[3], weigh(edges.Short[2])+ahead[4])
		if edges.Long != 0 {
			for e := l.heads[i&(Size-1)]; e >= 0; e = l.long[e].next {
				best = min(best, weigh(l.long[e].cost)+l.best[l.long[e].end])
			}
		}
		best = min(best, weigh(row[Single])+after)
		second, middle = weigh(row[Second])+after, weigh(row[Middle])+inside
		inside = min(middle, weigh(row[End])+after)
		after = best&^endMask | uint64(i)
		ahead[0], l.next[i&(Size-1)] = after, uint16(best)
	}
}

// Next is the end of the first word on the best path from a unit.
func (l *Lattice) Next(start int) int { return int(l.next[start&(Size-1)]) }

// Force makes a word of units [start, end), whenever the path comes to start.
func (l *Lattice) Force(start, end int) { l.next[start] = uint16(end) }

// Total is the cost of the best path.
func (l *Lattice) Total() int { return int(l.best[0] >> endBits) }
