package trellis

import (
	"math/bits"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// Tests lower these.
var (
	// memoryBudget is what a tile may keep for the way back, in bytes. Beyond it, a tile keeps
	// checkpoints. Falling back on wide numbers doubles it.
	memoryBudget = 64 << 20
	// shortMargin is the least margin that pieces get.
	shortMargin = 64
	// leastTaskCycles is the least work that is worth handing to another goroutine.
	leastTaskCycles = 400_000
)

// longestPiece, in margins, weighs the work done twice against the room in the cache.
const longestPiece = 16

// task is one goroutine's share: pieces of long sequences, or a range of sequences of which it
// takes those that are not cut.
type task struct {
	pieces     []lane
	first, end int
	counts     *Counts
	done       bool
}

// firstMargin is the margin that pieces get until it proves too short. Observations usually speed
// forgetting up, so it is capped; but with many seams even a rare wrong guess is likely, and long
// pieces can afford more.
func (r *run) firstMargin() int {
	if r.rows() <= 3*shortMargin {
		return shortMargin
	}
	affordable := min(r.rows()/(longestPiece*r.lanesPerTile), r.stepsInBudget(r.lanesPerTile)/8)
	limit := min(max(affordable, 3*shortMargin), 5*shortMargin)
	return max(min(r.Chain.memory(), limit), shortMargin)
}

// plan cuts the work into tasks.
func (r *run) plan(margin int) {
	r.margin, r.tasks, r.pieces, r.longestWhole = margin, r.firstTask[:0], nil, r.rows()
	if r.rows()/3 > margin && r.Chain.mayForget(margin) {
		r.cut()
	}
	pieceRows := 0
	for i := range r.pieces {
		pieceRows += r.pieces[i].to - r.pieces[i].from
	}

	if len(r.pieces) > 0 {
		tiles := (len(r.pieces) + r.lanesPerTile - 1) / r.lanesPerTile
		// A task needs a few seams of its own to notice early that the margins are too short.
		tasks := min(r.taskCount(pieceRows), tiles, (len(r.pieces)+3)/4)
		for i := range tasks {
			from, to := i*tiles/tasks*r.lanesPerTile, (i+1)*tiles/tasks*r.lanesPerTile
			r.tasks = append(r.tasks, task{pieces: r.pieces[from:min(to, len(r.pieces))]})
		}
	}
	if pieceRows < r.rows() {
		r.shareSequences()
	}
}

// taskCount gives a power of two, which divides evenly among the usual numbers of cores.
// Each task must be worth handing over, and worth the zeroing and merging of its counts.
func (r *run) taskCount(rows int) int {
	const most, cyclesPerCount, countsBudget = 256, 60, 8 << 20
	least, limit := int64(leastTaskCycles), most
	if r.goal == counting {
		size := len(r.Chain.edges) + r.emissionSize + 1
		least, limit = least+cyclesPerCount*int64(size), min(most, max(2, countsBudget/size))
	}
	count := min(int64(rows)*int64(r.cyclesPerRow())/least, int64(limit))
	return 1 << (bits.Len(uint(max(count, 1))) - 1)
}

func (r *run) cyclesPerRow() int { return min(r.rowCycles, r.laneCycles/kernel.Width) }

// shareSequences adds tasks for the sequences that are not cut. Each gets an equal share of all
// rows, rounded to whole groups of lanes.
func (r *run) shareSequences() {
	tasks, group, first := r.taskCount(r.rows()), min(r.lanesPerTile, kernel.Width), 0
	for i := 1; i <= tasks; i++ {
		end, _ := slices.BinarySearch(r.Ends, r.first+int(int64(r.rows())*int64(i)/int64(tasks)))
		if end = min(end/group*group+group, len(r.Ends)); end > first {
			r.tasks, first = append(r.tasks, task{first: first, end: end}), end
		}
	}
}

// cut makes pieces of the sequences that are too long to fill lanes, or cores, on their own.
func (r *run) cut() {
	lanes, margins := r.lanesPerTile, r.margin
	// Pieces grow with very long data, since each takes some memory.
	const pieceBytes, bytesPerState = 240, 48
	longest := max(longestPiece*r.margin, r.rows()/max(memoryBudget/4/(pieceBytes+bytesPerState*r.Chain.states), 1))
	if r.goal != scoring {
		margins *= 2
		longest = min(longest, r.stepsInBudget(lanes)-margins)
	}
	if longest < r.margin {
		return
	}
	for lanes > kernel.Width && r.rows() < 2*lanes*margins {
		lanes /= 2
	}
	tiles := (r.rows() + lanes*longest - 1) / (lanes * longest)
	if tiles > 1 {
		tiles += tiles % 2
	}
	length := (r.rows() + tiles*lanes - 1) / (tiles * lanes)
	if tiles == 1 && (lanes == 1 || int64(length+margins)*int64(r.laneCycles) >= int64(r.rows())*int64(r.rowCycles)*kernel.Width/int64(lanes)) {
		return
	}

	r.longestWhole = length + 2*margins
	for i := range r.Ends {
		if from, to := r.bounds(i); to-from > r.longestWhole {
			r.cutSequence(i, min((to-from+length-1)/length, to-from-margins), margins)
		}
	}
}

// cutSequence gives the first and last pieces, which lack a margin, that much more of their own.
func (r *run) cutSequence(sequence, count, margins int) {
	whole := r.whole(sequence)
	seams, inner := newSeams(count-1, r.Chain.states, r.arithmetic), int64(whole.end-margins)
	from := 0
	for i := range count {
		piece, to := whole, whole.end
		if i > 0 {
			piece.before = &seams[i-1]
		}
		if i < count-1 {
			piece.after, to = &seams[i], r.margin+int(inner*int64(i+1)/int64(count))
		}
		piece.row, piece.to = whole.row+from, to-from
		r.pieces = append(r.pieces, piece)
		from = to
	}
}

// addMargins gives a piece the margins that it needs for what it has not been told.
func (r *run) addMargins(l *lane) {
	l.row, l.from, l.to = l.row+l.from, 0, l.to-l.from
	if l.before != nil && !l.before.toldForward {
		l.row, l.from, l.to = l.row-r.margin, r.margin, l.to+r.margin
	}
	if l.end = l.to; r.goal != scoring && l.after != nil && !l.after.toldBackward {
		l.end += r.margin
	}
}

// stepsInBudget is how many steps of so many lanes a tile may keep.
func (r *run) stepsInBudget(lanes int) int {
	perValue := [...]int{scaled: 16, wide: 32, maxPlus: 4}[r.arithmetic]
	return max(memoryBudget/(perValue*max(lanes*r.Chain.states, kernel.Width)), 1)
}
