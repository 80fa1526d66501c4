package lattice

import "math"

// Sums is the forward-backward algorithm on a lattice.
//
// The way back finds, for each unit, the probability of each way to go on from it. The way forward
// only multiplies those, so nothing can overflow.
type Sums struct {
	l *Lattice
	// suffix[i] is the weight of all paths from unit i on.
	suffix [Size + 1]scaled
	steps  [Size]step
	reach  [Size + 1]float64 // the probability that a word begins at each unit
	states [Size][States]float64
}

// step is the chance of each state at a unit, given that a word begins there (Single, First,
// Begin) or that a long word is past its second unit (goOn, for Middle against End).
type step struct{ single, first, begin, goOn float64 }

// scaled is value * exp(-cost/PerNat). The value is kept from 1 to a few thousand.
type scaled struct {
	value float64
	cost  int
}

var nothing = scaled{0, 1 << 30}

func (s scaled) times(c Cost) scaled {
	if c == Never {
		return nothing
	}
	return scaled{s.value, s.cost + int(c)}
}

// at is the value on the scale of a cost that is not above its own.
func (s scaled) at(cost int) float64 { return s.value * decay(s.cost-cost) }

func tidy(value float64, cost int) scaled {
	for value > 4096 {
		value, cost = value*decay(8*PerNat), cost-8*PerNat
	}
	return scaled{value, cost}
}

// Run weighs all paths through a lattice, which must not change while the results are in use.
func (s *Sums) Run(l *Lattice) {
	prepareDecay()
	s.l = l
	s.backward()
	s.forward()
}

func (s *Sums) backward() {
	l, n := s.l, len(s.l.Keys)
	s.suffix[n] = scaled{1, 0}
	second, middle, inside := nothing, nothing, nothing
	for i := n - 1; i >= 0; i-- {
		row, after := &l.Rows[l.Keys[i]], s.suffix[i+1]
		single, first, begin := after.times(row[Single]), second.times(row[First]), middle.times(row[Begin])
		cost, sum := min(single.cost, first.cost, begin.cost), 0.0
		for end, edge := range l.From(i) {
			path := s.suffix[end].times(edge)
			if path.cost < cost {
				sum, cost = sum*decay(cost-path.cost), path.cost
			}
			sum += path.at(cost)
		}
		a, b, c := single.at(cost), first.at(cost), begin.at(cost)
		sum += a + b + c
		s.suffix[i] = tidy(sum, cost)

		second, middle = after.times(row[Second]), inside.times(row[Middle])
		last := after.times(row[End])
		cost = min(middle.cost, last.cost)
		goOn, stop := middle.at(cost), last.at(cost)
		inside = tidy(goOn+stop, cost)
		share := 1 / max(sum, math.SmallestNonzeroFloat32)
		s.steps[i] = step{a * share, b * share, c * share, goOn / max(goOn+stop, math.SmallestNonzeroFloat32)}
	}
}

func (s *Sums) forward() {
	n := len(s.l.Keys)
	clear(s.reach[:n+1])
	s.reach[0] = 1
	var before [States]float64
	for i := range n {
		reach, step := s.reach[i], &s.steps[i]
		p := [States]float64{
			Single: reach * step.single, First: reach * step.first, Second: before[First], Begin: reach * step.begin,
			Middle: before[Begin] + before[Middle]*step.goOn, End: before[Middle] * (1 - step.goOn),
		}
		s.states[i], before = p, p
		s.reach[i+1] += p[Single] + p[Second] + p[End]
		for end, cost := range s.l.From(i) {
			s.reach[end] += s.Path(i, end, int(cost))
		}
	}
}

// States is the probability that a unit is spelled in each state. The rest is that of edges.
func (s *Sums) States(i int) *[States]float64 { return &s.states[i] }

// Path is the probability of one way through units [start, end), as a word, that has the given cost.
func (s *Sums) Path(start, end, cost int) float64 {
	from, to := s.suffix[start], s.suffix[end]
	if s.reach[start] == 0 {
		return 0
	}
	return s.reach[start] * to.value / from.value * math.Exp(float64(from.cost-to.cost-cost)/PerNat)
}

// Spelled is the probability that units [start, end) are a word that the states spell.
func (s *Sums) Spelled(start, end int) float64 {
	total := 0
	for i := start; i < end; i++ {
		cost := s.l.Rows[s.l.Keys[i]][StateAt(i-start, end-start)]
		if cost == Never {
			return 0
		}
		total += int(cost)
	}
	return s.Path(start, end, total)
}

// Word is the probability that units [start, end) are a word.
func (s *Sums) Word(start, end int) float64 {
	p := s.Spelled(start, end)
	if cost := s.l.Edge(start, end); cost != Never {
		p += s.Path(start, end, int(cost))
	}
	return min(p, 1)
}
