package trellis

import (
	"cmp"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// queue lines sequences up for tiles.
type queue struct{ lanes []lane }

// queueLength is enough sequences to find equals for most, and few enough to stay in the cache.
const queueLength = 1024

// load lines up the uncut sequences from first to end, longest first.
func (q *queue) load(r *run, first, end int) []lane {
	if end-first == 1 && r.length(first) <= r.longestWhole {
		q.lanes = append(q.lanes[:0], r.whole(first))
		return q.lanes
	}
	// Short sequences are the many, and a counting sort does for them.
	const long = 128
	var place [long + 1]int
	for i := first; i < end; i++ {
		if n := r.length(i); n <= r.longestWhole {
			place[min(n, long)]++
		}
	}
	longOnes, total := place[long], 0
	for n := long; n > 0; n-- {
		place[n], total = total, total+place[n]
	}
	q.lanes = resize(q.lanes, total)
	for i := first; i < end; i++ {
		if n := r.length(i); n <= r.longestWhole {
			q.lanes[place[min(n, long)]] = r.whole(i)
			place[min(n, long)]++
		}
	}
	slices.SortStableFunc(q.lanes[:longOnes], func(a, b lane) int { return cmp.Compare(b.end, a.end) })
	return q.lanes
}

// nextTile says how many lanes from the front of a queue to run together, and how.
func (r *run) nextTile(lanes []lane) (int, kernel.Layout) {
	count, steps, longest := min(len(lanes), r.lanesPerTile, kernel.Width), 0, 0
	for i := range count {
		steps, longest = steps+lanes[i].end, max(longest, lanes[i].end)
	}
	if count == 1 || int64(steps)*int64(r.rowCycles) <= int64(longest)*int64(r.laneCycles) {
		return 1, kernel.Row
	}
	for count < min(len(lanes), r.lanesPerTile) && lanes[count].end >= longest/2 {
		count = min(count+kernel.Width, len(lanes))
	}
	return count, kernel.Lanes
}
