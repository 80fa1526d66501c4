package domains

import (
	"math"
	"sort"

	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

const samples = 200

// segment is a domain of one sampled alignment. Ranges count from 1, in the region, and include both ends.
type segment struct {
	sample               int
	from, to             int
	modelStart, modelEnd int
}

// sampler draws alignments from a Forward matrix, from the end backwards.
type sampler struct {
	model    *Model
	x        *simd.Matrix
	random   Random
	rows     []sampledRow
	endings  []float32 // running sums by stripe, for the rows in which some domain ended
	segments []segment
	// changes[i*size+x] is how the odds of residue x, less 1 and summed over samples, change at row i.
	changes []float64
}

// sampledRow remembers a row's choices, since most samples pass through the same cells.
type sampledRow struct {
	// From the match state at position k, the draws from low up to high go on along the diagonal.
	k         int
	low, high int64
	// The draws below these stay in the states C and J.
	stayC, stayJ int64
	endings      int // where the row's running sums end, or 0
}

// sample returns the domains of all the samples. It sets null2 to each residue's log odds
// under the composition of the domains that cover it.
func (s *sampler) sample(m *Model, x *simd.Matrix, seed uint32, null2 []float64) []segment {
	length, mode := len(null2), x.Mode()
	s.model, s.x, s.random = m, x, NewRandom(seed)
	s.rows, s.changes = zeroed(s.rows, length+1), zeroed(s.changes, (length+2)*m.size)
	s.endings, s.segments = s.endings[:0], s.segments[:0]
	for i := 1; i <= length; i++ {
		before, here := &x.Forward[i-1], &x.Forward[i]
		e := math.Ldexp(float64(here.E), int(here.Exponent-before.Exponent))
		c, j := float64(before.C*mode.Loop), float64(before.J*mode.Loop)
		s.rows[i].stayC, s.rows[i].stayJ = share(c, c+e*float64(mode.Finish)), share(j, j+e*float64(mode.Again))
	}
	for sample := range samples {
		s.path(sample)
	}
	var excess, odds [maxCodes]float64
	for i, code := range x.Residues() {
		for r, change := range s.changes[(i+1)*m.size:][:m.size] {
			excess[r] += change
			odds[r] = 1 + excess[r]/samples
		}
		if int(code) >= m.size {
			m.fillAmbiguous(&odds)
		}
		null2[i] = math.Log(odds[code])
	}
	return s.segments
}

func (s *sampler) draw() Random {
	s.random = s.random.Next()
	return s.random
}

func (s *sampler) path(sample int) {
	i := len(s.rows) - 1
	for int64(s.draw()) < s.rows[i].stayC {
		i--
	}
	for s.x.Forward[i].E > 0 { // as it is, unless nothing in the region can match
		d := s.domain(i)
		d.sample, i = sample, d.from-1
		s.segments = append(s.segments, d)
		if f := &s.x.Forward[i]; s.draw().Fraction()*float64(f.N+f.J) < float64(f.N) {
			return
		}
		for int64(s.draw()) < s.rows[i].stayJ {
			i--
		}
	}
}

// domain samples the domain that ends in row i.
func (s *sampler) domain(i int) segment {
	links, d := s.model.Links, segment{to: i}
	state, k := s.ending(i)
	var odds [maxCodes]float64 // summed over the positions that emit
	for state != Flank {
		switch state {
		case Match:
			d.modelEnd = max(d.modelEnd, k)
			last := k
			state, i, k = s.matches(i, k)
			s.model.addOdds(&odds, k, last, 1)
		case Insert:
			last := i
			for state == Insert {
				i--
				m, inserted, _ := s.x.Cells(i, k)
				state = s.matchOr(Insert, m, inserted*links[k].II)
			}
			// HMMER counts an insertion as one more use of its position's match state.
			s.model.addOdds(&odds, k-1, k, float64(last-i))
		default:
			k--
			m, _, deleted := s.x.Cells(i, k)
			state = s.matchOr(Delete, m*links[k].MD, deleted*links[k].DD)
		}
	}
	d.from, d.modelStart = i+1, k+1
	// As in HMMER, the composition does not apply to the domain's first residue.
	size, perResidue := s.model.size, 1/float64(d.to-i)
	on, off := s.changes[(d.from+1)*size:][:size], s.changes[(d.to+1)*size:][:size]
	for x, total := range odds[:size] {
		on[x] += total*perResidue - 1
		off[x] -= total*perResidue - 1
	}
	return d
}

// addOdds adds the odds of the positions after one, up to last, so many times.
func (m *Model) addOdds(odds *[maxCodes]float64, after, last int, times float64) {
	low, high := m.oddsUpTo[after*m.size:][:m.size], m.oddsUpTo[last*m.size:][:m.size]
	for x := range odds[:m.size] {
		odds[x] += times * (high[x] - low[x])
	}
}

func (s *sampler) matchOr(other State, match, rest float32) State {
	if s.draw().Fraction()*float64(match+rest) < float64(match) || rest == 0 {
		return Match
	}
	return other
}

// matches follows a diagonal back from a match cell, and returns the state and the cell before the run.
func (s *sampler) matches(i, k int) (before State, row, position int) {
	rows, r := s.rows, s.random
	for {
		r = r.Next()
		known := &rows[i]
		if known.k == k && known.low <= int64(r) && int64(r) < known.high {
			i, k = i-1, k-1
			continue
		}
		i, k = i-1, k-1
		t := &s.model.Links[k]
		m, inserted, deleted := s.x.Cells(i, k)
		begun := float64(s.x.Forward[i].B) * float64(s.model.Links[k+1].Entry)
		matched := begun + float64(m*t.MM)
		emitted := matched + float64(inserted*t.IM)
		total := emitted + float64(deleted*t.DM)
		known.k, known.low, known.high = k+1, share(begun, total), share(matched, total)
		switch draw := int64(r); {
		case draw < known.low || total == 0:
			before = Flank
		case draw < known.high:
			continue
		case draw < share(emitted, total):
			before = Insert
		default:
			before = Delete
		}
		s.random = r
		return before, i, k
	}
}

// ending picks the match or delete cell of row i that a domain ends in.
// The cells are taken in HMMER's order: in stripes of four lanes, first the matches and then the deletions.
func (s *sampler) ending(i int) (state State, position int) {
	length := s.model.Len()
	stripes := max(2, (length+3)/4)
	if s.rows[i].endings == 0 {
		s.endings = append(s.endings, make([]float32, stripes)...)
		s.rows[i].endings = len(s.endings)
		s.x.FoldEnds(i, s.endings[len(s.endings)-stripes:])
	}
	sums := s.endings[s.rows[i].endings-stripes:][:stripes]
	goal := min(float32(s.draw().Fraction())*sums[stripes-1], math.Nextafter32(sums[stripes-1], 0))
	q := sort.Search(stripes-1, func(q int) bool { return sums[q] > goal })
	if q > 0 {
		goal -= sums[q-1]
	}
	state, position = Match, 1
	for _, kind := range [...]State{Match, Delete} {
		for k := q + 1; k <= length && goal >= 0; k += stripes {
			cell, _, deleted := s.x.Cells(i, k)
			if kind == Delete {
				cell = deleted
			}
			if cell > 0 {
				state, position, goal = kind, k, goal-cell
			}
		}
	}
	return state, position
}
