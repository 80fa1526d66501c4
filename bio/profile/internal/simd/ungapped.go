package simd

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

const (
	bandVectors = 8 // as many vectors of diagonals as stay in registers
	longStride  = 4 // the residues that a kernel may take before it goes round the ring

	byteScale = 3 / math.Ln2 // scores are in thirds of a bit
	byteFloor = math.MinInt8 // a sum of zero, so that saturation starts a new segment
	// HMMER's unsigned bytes start at 190 and so overflow this far above, less the best emission.
	byteHeadroom = 255 - 190
)

// Ungapped scores the best set of ungapped segments: the MSV filter.
//
// A lane follows one diagonal of the matrix, so its sum never moves between lanes: the scores slide
// past instead. The model is bent into a ring, closed by two positions that empty any sum,
// so that a lane which runs off its end starts a new diagonal and none is ever idle.
type Ungapped struct {
	path             *path
	scores           []int8 // for each residue, the ring unrolled twice
	period, rowBytes int
	lanes, vectors   int
	entry, best      int // the cost of entering anywhere, and the highest score
}

// diagonalJob is the argument of the kernels band and climb.
type diagonalJob struct {
	scores           []int8
	rowBytes, period int
	column           int // of the first diagonal at the first residue
	residues         []byte
	vectors, lanes   int
	sums             []int8
	limit            int8
	best             int // the highest score
}

// NewUngapped rounds scores to bytes.
func NewUngapped(scores Scores) *Ungapped { return newUngapped(active, scores) }

func newUngapped(p *path, scores Scores) *Ungapped {
	length := len(scores[0]) - 1
	u := &Ungapped{path: p, period: max(length+2, longStride), lanes: p.width}
	if u.lanes == 0 {
		u.lanes = wordBytes * ceilDiv(u.period, wordBytes)
	}
	u.vectors = ceilDiv(u.period, u.lanes)
	u.rowBytes = u.period + longStride + u.vectors*u.lanes
	u.entry = byteCost(math.Log(2 / (float64(length) * float64(length+1))))
	u.scores = make([]int8, len(scores)*u.rowBytes)
	for code, nats := range scores {
		row := u.scores[code*u.rowBytes:][:u.rowBytes]
		for k, score := range nats[1:] {
			row[k] = int8(round(byteScale*float64(score), byteFloor, math.MaxInt8))
			u.best = max(u.best, int(row[k]))
		}
		fill(row[length:u.period], byteFloor)
		for n := u.period; n < len(row); n += u.period {
			copy(row[n:], row[:u.period])
		}
	}
	return u
}

func byteCost(nats float64) int { return round(-byteScale*nats, 0, math.MaxUint8) }

// Score returns the log odds in nats, or +Inf for a score too high to be in doubt.
func (u *Ungapped) Score(t Target, s *Scratch) float64 {
	j := &s.diagonals
	j.scores, j.rowBytes, j.period, j.lanes, j.residues = u.scores, u.rowBytes, u.period, u.lanes, t.Codes
	j.sums, j.best = aligned(j.sums, u.vectors*u.lanes), u.best
	const exit = 3 // one bit, for the choice between another segment and none
	move := t.moveCost
	toll := move + u.entry + exit
	// A second segment can help only if the best one pays for itself, which is rare.
	gain := u.bestSegment(j) - toll
	if gain > 0 {
		ceiling := byteHeadroom - u.best - exit
		if gain < ceiling {
			gain = u.allSegments(j, toll, ceiling)
		}
		if gain >= ceiling {
			return math.Inf(1)
		}
	}
	return float64(gain-move)/byteScale - flankCost
}

func (u *Ungapped) bestSegment(j *diagonalJob) int {
	top := int8(byteFloor)
	for done, passes := 0, ceilDiv(u.vectors, bandVectors); passes > 0; passes-- {
		j.column, j.vectors = done*u.lanes, (u.vectors-done)/passes
		top = max(top, int8(u.path.band[j.vectors-1](j)))
		done += j.vectors
	}
	return int(top) - byteFloor
}

// allSegments returns the gain of the best set of segments, each paying the toll. It stops at the ceiling.
func (u *Ungapped) allSegments(j *diagonalJob, toll, ceiling int) (gain int) {
	j.column, j.vectors, j.limit = 0, u.vectors, int8(byteFloor+toll)
	fill(j.sums, byteFloor)
	for rest := j.residues; len(rest) > 0 && gain < ceiling; {
		j.residues = rest[:min(len(rest), 4*cellsPerCall/u.period)]
		done, top := u.path.climb(j)
		rest, j.column = rest[done:], (j.column+done)%u.period
		// Sums count from the best place to start a segment, which has just risen.
		if rise := int(int8(top)) - int(j.limit); rise > 0 {
			gain += rise
			for i, sum := range j.sums {
				j.sums[i] = int8(max(int(sum)-rise, byteFloor))
			}
		}
	}
	return gain
}

// bandGo returns, in its lowest byte, the highest sum that the job's diagonals reach from the floor.
func bandGo(j *diagonalJob) int32 {
	whole := *j
	whole.sums, whole.limit = j.sums[:j.vectors*j.lanes], math.MaxInt8
	fill(whole.sums, byteFloor)
	_, top := climbGo(&whole)
	return top
}

// climbGo adds to the sums until one passes the limit. It returns the number of residues taken,
// and in its lowest byte the highest sum. That may be one from before the call.
func climbGo(j *diagonalJob) (int, int32) {
	top, column := int(slices.Max(j.sums)), j.column
	for i, code := range j.residues {
		sums, scores := j.sums, j.scores[int(code)*j.rowBytes+column:]
		for len(sums) > 0 {
			if top+j.best < 0 {
				done := addBelow(sums, scores, top)
				sums, scores = sums[done:], scores[done:]
			}
			n := min(wordBytes, len(sums))
			for d, score := range scores[:n] {
				sum := min(max(int(sums[d])+int(score), byteFloor), math.MaxInt8)
				sums[d], top = int8(sum), max(top, sum)
			}
			sums, scores = sums[n:], scores[n:]
		}
		if top > int(j.limit) || top == math.MaxInt8 {
			return i + 1, int32(top)
		}
		if column++; column == j.period {
			column = 0
		}
	}
	return len(j.residues), int32(top)
}

const wordBytes = 8

// addBelow adds eight scores at a time in an ordinary register, up to the first eight of which a sum
// would pass top. It returns the number done. Every sum must be negative, before and after.
func addBelow(sums, scores []int8, top int) (done int) {
	const ones, signs = 0x0101010101010101, 0x8080808080808080
	bytesOf := func(s []int8) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)) }
	to, from, margin := bytesOf(sums), bytesOf(scores)[:len(sums)], ones*uint64(-1-top)
	for ; done+wordBytes <= len(to); done += wordBytes {
		// With signs flipped both count from the floor, and a total keeps its sign bit if it is above that.
		word := to[done : done+wordBytes]
		total := (binary.LittleEndian.Uint64(word) ^ signs) + (binary.LittleEndian.Uint64(from[done:done+wordBytes]) ^ signs)
		above := total & signs
		if total &= above - above>>7; (total+margin)&signs != 0 {
			break
		}
		binary.LittleEndian.PutUint64(word, total|signs)
	}
	return done
}
