package reps

import (
	"math"
	"slices"
)

// A stay is the steps that a path spends in one state, from one up to another.
type stay struct {
	state    int32
	from, to int
}

// runs gives the stays of each stretch that a path spends in the ring.
func (p path) runs() (runs [][]stay) {
	for step, state := range p.states {
		if state == p.phases {
			continue
		}
		if step == 0 || p.states[step-1] == p.phases {
			runs = append(runs, nil)
		}
		run := &runs[len(runs)-1]
		if step == 0 || p.states[step-1] != state {
			*run = append(*run, stay{state: state, from: step})
		}
		(*run)[len(*run)-1].to = step + 1
	}
	return runs
}

// turns finds the repetitions of about one period.
func (m motion) turns(period, states int) (found []Repetition, err error) {
	s := m.swing(period)
	var p path
	if states == 1 {
		p = s.threshold()
	} else if p, err = s.align(states); err != nil {
		return nil, err
	}
	runs, phases := p.runs(), int(p.phases)
	rest := m.restingPhase(s, p, runs)
	far := (rest + p.phases/2) % p.phases
	if !m.outgrowsJitter(s, p, rest, far) {
		return nil, nil
	}
	means := s.means(p)
	depths := s.depths(means[rest], means[far])
	slack := phases / 4 // a run may begin a little after the resting phase, and end a little before it
	for _, run := range runs {
		for first := (int(rest-run[0].state)+phases+slack)%phases - slack; first+phases-slack < len(run); first += phases {
			start, end := run[0].from, run[len(run)-1].to-1
			if first >= 0 {
				start = run[first].middle()
			}
			if first+phases < len(run) {
				end = run[first+phases].middle()
			}
			if start, end, deep := trim(depths, start, run[first+phases/2], end); deep && s.wasSeen(start, end) {
				found = append(found, Repetition{s.frames[start], s.frames[end]})
			}
		}
	}
	for i := 1; i < len(found); i++ {
		if before, after := &found[i-1], &found[i]; after.Start-before.End <= period/4 { // no pause to speak of
			before.End = (before.End + after.Start) / 2
			after.Start = before.End
		}
	}
	return found, nil
}

// depths says how far each step is along the way from one pose to another, whose length is 1.
func (s swing) depths(from, to []float64) []float64 {
	depths, length := make([]float64, len(s.frames)), squaredDistance(from, to)
	for step := range depths {
		for k, x := range s.plain[step*s.width:][:s.width] {
			depths[step] += x * (to[k] - from[k]) / length
		}
	}
	return depths
}

// trim cuts any rest off both ends of a turn, and tells whether it goes over a third of the usual way.
func trim(depths []float64, start int, far stay, end int) (from, to int, deep bool) {
	const resting = 0.1
	top := slices.Max(depths[far.from:far.to])
	before, after := slices.Min(depths[start:far.from+1]), slices.Min(depths[far.to-1:end+1])
	for from = far.from; from > start && depths[from] > before+resting*(top-before); {
		from--
	}
	for to = far.to - 1; to < end && depths[to] > after+resting*(top-after); {
		to++
	}
	return max(from-1, start), min(to+1, end), top-(before+after)/2 > 0.35
}

// outgrowsJitter tells whether two phases differ by well over the jitter, in some column.
func (m motion) outgrowsJitter(s swing, p path, a, b int32) bool {
	return slices.ContainsFunc(m.columns, func(c column) bool {
		var atA, atB []float64
		for step, t := range s.frames {
			switch p.states[step] {
			case a:
				atA = append(atA, c.values[t])
			case b:
				atB = append(atB, c.values[t])
			}
		}
		slices.Sort(atA)
		slices.Sort(atB)
		return atA != nil && atB != nil && math.Abs(atA[len(atA)/2]-atB[len(atB)/2]) > 2*c.noise
	})
}

func (y stay) middle() int { return (y.from + y.to - 1) / 2 }

// wasSeen tells whether enough of some steps were not lost.
func (s swing) wasSeen(from, to int) bool {
	seen := 0
	for _, yes := range s.seen[from : to+1] {
		if yes {
			seen++
		}
	}
	return float64(seen) > 0.3*float64(to+1-from)
}

// restingPhase picks the end of the movement that is held longer, and is nearer the poses before
// and after each run.
func (m motion) restingPhase(s swing, p path, runs [][]stay) int32 {
	var apart, held [2]float64
	for _, run := range runs {
		if len(run) < int(p.phases) {
			continue
		}
		before, after := s.frames[max(run[0].from-1, 0)], s.frames[min(run[len(run)-1].to+1, len(s.frames)-1)]
		for end, state := range [2]int32{0, p.phases / 2} {
			stays := slices.DeleteFunc(slices.Clone(run), func(y stay) bool { return y.state != state })
			for _, y := range stays {
				held[end] += float64(min(y.to-y.from, s.perTurn))
			}
			first, last := s.frames[stays[0].middle()], s.frames[stays[len(stays)-1].middle()]
			apart[end] += float64(len(run)) * (1.1*m.distance(before, first) + m.distance(after, last))
		}
	}
	lead := func(x [2]float64) float64 { return (x[1] - x[0]) / (x[1] + x[0] + 1e-9) }
	if lead(held) > lead(apart) {
		return p.phases / 2
	}
	return 0
}

func (m motion) distance(a, b int) float64 {
	total := 0.0
	for _, c := range m.columns {
		total += (c.values[a] - c.values[b]) * (c.values[a] - c.values[b])
	}
	return math.Sqrt(total)
}
