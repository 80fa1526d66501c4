package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

const testCodes = 6

// sample is a random model, and a sequence with some gapped copies of its consensus.
type sample struct {
	nodes    []Node
	scores   Scores
	residues []byte
}

func newSample(r *rand.Rand, length, copies int) sample {
	s := sample{nodes: make([]Node, length+1), scores: make(Scores, testCodes)}
	for code := range s.scores {
		s.scores[code] = make([]float32, length+1)
	}
	consensus, stickiness := make([]byte, length), r.Float64()
	for k := 1; k <= length; k++ {
		if mi, md, ii, dd := r.Float64()/10, r.Float64()/5, r.Float64()*0.9, math.Pow(r.Float64(), stickiness); k < length {
			s.nodes[k] = Node{MM: 1 - mi - md, MI: mi, MD: md, IM: 1 - ii, II: ii, DM: 1 - dd, DD: dd}
		}
		s.nodes[k].Entry = (0.1 + r.Float64()) / float64(length*length)
		for code := range s.scores {
			s.scores[code][k] = -2.5 * r.Float32()
		}
		consensus[k-1] = byte(r.IntN(testCodes - 1))
		s.scores[consensus[k-1]][k], s.scores[testCodes-1][k] = 1+r.Float32()/2, float32(math.Inf(-1))
	}
	noise := func() {
		for range 1 + r.IntN(12) {
			s.residues = append(s.residues, byte(r.IntN(testCodes)))
		}
	}
	for noise(); copies > 0; copies-- {
		for k, pieces := r.IntN(length), 1+r.IntN(4); k < length && pieces > 0; pieces-- {
			end := min(length, k+4+r.IntN(14))
			s.residues, k = append(s.residues, consensus[k:end]...), end+r.IntN(12)
		}
		noise()
	}
	return s
}

// eachSample covers every number of stripes and bands that the kernels treat differently.
// prepare works out what is wanted, and returns the check of one path.
func eachSample(t *testing.T, prepare func(s sample) (check func(p *path))) {
	r, growth := rand.New(rand.NewPCG(1, 2)), 0.125
	if testing.Short() {
		growth = 3
	}
	for length := 1; length < 640; length += 1 + int(growth*float64(length)) {
		for copies := range 3 {
			check := prepare(newSample(r, length, copies))
			for _, p := range supported() {
				if check(p); t.Failed() {
					t.Fatalf("on path %s, with %d positions and %d copies", p.name, length, copies)
				}
			}
		}
	}
}

// textbook is the Plan 7 recursion, in logarithms. join makes it Viterbi or Forward.
type textbook struct {
	join                      func(a, b float64) float64
	weigh                     func(probability float64) float64
	score                     func(nats float32) float64
	loop, move, again, finish float64
}

// run allows residue i in a match state only if allow does.
func (b textbook) run(s sample, allow func(i, k int) bool) float64 {
	nothing := math.Inf(-1)
	type cell struct{ m, i, d float64 }
	row, weights := make([]cell, len(s.nodes)), make([]Node, len(s.nodes))
	for k, n := range s.nodes {
		row[k] = cell{nothing, nothing, nothing}
		weights[k] = Node{b.weigh(n.Entry), b.weigh(n.MM), b.weigh(n.MI), b.weigh(n.MD), b.weigh(n.IM), b.weigh(n.II), b.weigh(n.DM), b.weigh(n.DD)}
	}
	n, j, c := 0.0, nothing, nothing
	for i, code := range s.residues {
		begin, end, diagonal := b.join(n, j)+b.move, nothing, row[0]
		for k := 1; k < len(row); k++ {
			above, left, t, u := row[k], row[k-1], weights[k-1], weights[k]
			row[k] = cell{
				b.score(s.scores[code][k]) + b.join(b.join(begin+u.Entry, diagonal.m+t.MM), b.join(diagonal.i+t.IM, diagonal.d+t.DM)),
				b.join(above.m+u.MI, above.i+u.II),
				b.join(left.m+t.MD, left.d+t.DD),
			}
			if allow != nil && !allow(i+1, k) {
				row[k].m = nothing
			}
			diagonal, end = above, b.join(end, b.join(row[k].m, row[k].d))
		}
		n, j, c = n+b.loop, b.join(j+b.loop, end+b.again), b.join(c+b.loop, end+b.finish)
	}
	return c + b.move
}

// best is the textbook Viterbi of a filter, with scores in whole units.
func best(s sample, scale float64) textbook {
	weigh := func(p float64) float64 { return math.Round(scale * math.Log(p)) }
	return textbook{
		join: math.Max, weigh: weigh, score: func(nats float32) float64 { return math.Round(scale * float64(nats)) },
		move: weigh(3 / float64(len(s.residues)+3)), again: weigh(0.5), finish: weigh(0.5),
	}
}

func all(mode Mode) textbook {
	log := func(p float32) float64 { return math.Log(float64(p)) }
	return textbook{
		join: func(a, b float64) float64 {
			if a < b {
				a, b = b, a
			}
			if !(b > a-30) {
				return a
			}
			return a + math.Log(1+math.Exp(b-a))
		},
		weigh: math.Log, score: func(nats float32) float64 { return float64(nats) },
		loop: log(mode.Loop), move: log(mode.Move), again: log(mode.Again), finish: log(mode.Finish),
	}
}

// checkFilter allows a filter to overflow, or to round up, only where a score is beyond doubt.
func checkFilter(t *testing.T, got, want, sure float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9 && !(math.IsInf(got, 1) && want > sure) && !math.IsInf(want, -1) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUngappedIsTheTextbooks(t *testing.T) {
	var scratch Scratch
	eachSample(t, func(s sample) func(*path) {
		length := float64(len(s.nodes) - 1)
		for k := 1; k < len(s.nodes); k++ {
			s.nodes[k] = Node{Entry: 2 / (length * (length + 1)), MM: 1}
		}
		target, want := NewTarget(s.residues), best(s, byteScale).run(s, nil)/byteScale-flankCost
		return func(p *path) {
			checkFilter(t, newUngapped(p, s.scores).Score(target, &scratch), want, float64(55-target.moveCost)/byteScale-flankCost)
		}
	})
}

func TestViterbiIsTheTextbooks(t *testing.T) {
	var scratch Scratch
	eachSample(t, func(s sample) func(*path) {
		target, want := NewTarget(s.residues), best(s, wordScale).run(s, nil)/wordScale-flankCost
		return func(p *path) {
			v := newViterbi(p, s.nodes, s.scores)
			checkFilter(t, v.Score(target, math.Inf(1), &scratch), want, 20)
			if early := v.Score(target, want-2, &scratch); early < want-2 {
				t.Errorf("stopped at %v, short of %v", early, want-2)
			}
		}
	})
}

// Short segments joined by cheap deletions are where skipping the carry between lanes would go wrong.
func TestViterbiFollowsLongDeletions(t *testing.T) {
	var scratch Scratch
	r := rand.New(rand.NewPCG(5, 6))
	for range 150 {
		s := newSample(r, 30+r.IntN(70), 0)
		for k := 1; k < len(s.nodes)-1; k++ {
			s.nodes[k].MD, s.nodes[k].DD, s.nodes[k].DM = r.Float64()/2, 1-r.Float64()/3, r.Float64()
		}
		want := best(s, wordScale).run(s, nil)/wordScale - flankCost
		for _, p := range supported() {
			checkFilter(t, newViterbi(p, s.nodes, s.scores).Score(NewTarget(s.residues), math.Inf(1), &scratch), want, 20)
		}
	}
}

func TestForwardIsTheTextbooks(t *testing.T) {
	var x Matrix
	eachSample(t, func(s sample) func(*path) {
		mode := MultiHit(len(s.residues))
		want := all(mode).run(s, nil)
		return func(p *path) {
			m := newModel(p, s.nodes, s.scores)
			if got, full := x.Score(m, mode, s.residues), x.Fill(m, mode, s.residues); got != full || math.Abs(got-want) > 1e-4 {
				t.Errorf("got %v and %v, want %v", got, full, want)
			}
		}
	})
}

func (s sample) decode(p *path, x *Matrix) (score float64) {
	if score = x.Fill(newModel(p, s.nodes, s.scores), SingleHit(len(s.residues)), s.residues); !math.IsInf(score, -1) {
		x.Reverse()
	}
	return score
}

// The probability of a cell is what the sequence loses when the cell is forbidden.
func TestPosteriorsAreTheTextbooks(t *testing.T) {
	var x Matrix
	eachSample(t, func(s sample) func(*path) {
		whole := s.decode(&plainGo, &x)
		var top float32
		var row, position int
		for i := 1; i <= len(s.residues); i++ {
			for k := 1; k < len(s.nodes); k++ {
				if matched, _, _ := x.Cells(i, k); matched > top {
					top, row, position = matched, i, k
				}
			}
		}
		want := 1 - math.Exp(all(x.Mode()).run(s, func(i, k int) bool { return i != row || k != position })-whole)
		return func(p *path) {
			if math.IsInf(s.decode(p, &x), -1) {
				return
			}
			if got, _, _ := x.Cells(row, position); !(math.Abs(float64(got)-want) < 1e-4) {
				t.Errorf("cell %d, %d has %v, want %v", row, position, got, want)
			}
			for i := 1; i <= len(s.residues); i++ {
				n, j, c := x.Outside(i)
				total := n + j + c
				for k := 1; k < len(s.nodes); k++ {
					matched, inserted, _ := x.Cells(i, k)
					total += matched + inserted
				}
				if !(math.Abs(float64(total)-1) < 1e-4) {
					t.Errorf("the states of residue %d add up to %v", i, total)
				}
			}
		}
	})
}

func TestAccumulateIsItsTwin(t *testing.T) {
	var x Matrix
	eachSample(t, func(s sample) func(*path) {
		ends := func(p *path) []Flanks {
			flanks := make([]Flanks, len(s.residues)+1)
			s.decode(p, &x)
			x.Accumulate(flanks)
			return flanks
		}
		want := ends(&plainGo)
		return func(p *path) {
			for i, got := range ends(p) {
				if !(math.Abs(float64(got.E-want[i].E)) < 1e-3) {
					t.Errorf("row %d ends with %v, want %v", i, got.E, want[i].E)
				}
			}
		}
	})
}
