package anomaly

import "math"

// A cycle is a column's usual value through a period, as a line through evenly spaced knots.
type cycle struct {
	Knots   []float64 `json:"knots"`
	Weights []float64 `json:"weights"` // the rows that each knot has learnt from
	// The mean errors of the knots, and of the column's mean, as forecasts.
	Error      float64 `json:"error"`
	PlainError float64 `json:"plain_error"`
}

// newCycle has a knot for each half hour of a day, and for each hour of a week.
func newCycle(period float64) *cycle {
	knots := 48
	if period == 7*Day {
		knots = 7 * 24
	}
	return &cycle{Knots: make([]float64, knots), Weights: make([]float64, knots)}
}

// around gives the knots on either side of a phase, and the share of the second.
func (y *cycle) around(phase float64) (before, after int, share float64) {
	place := phase * float64(len(y.Knots))
	before = min(int(place), len(y.Knots)-1)
	return before, (before + 1) % len(y.Knots), place - float64(before)
}

func (y *cycle) at(phase float64) float64 {
	before, after, share := y.around(phase)
	return y.Knots[before] + share*(y.Knots[after]-y.Knots[before])
}

// isReal tells whether the cycle forecasts the column much better than its mean does.
func (y *cycle) isReal() bool { return y.Error < 0.7*y.PlainError }

func (s *state) judgeCycle(c *column, x float64) {
	y := c.Cycle
	before, after, share := y.around(s.phase)
	known, g := s.Clock.Cycles >= 1, &c.Gauges[rangeGauge]
	for _, knot := range [...]int{before, after} {
		if y.Weights[knot] == 0 {
			if !s.learnsModel() {
				return
			}
			y.Knots[knot], y.Weights[knot], known = g.tame(x), leastWeight, false
		}
	}
	residual := g.tame(x) - y.at(s.phase)
	if known {
		// The first cycle gave the knots, and the second shows how far the column strays from them.
		s.muted = s.Clock.Cycles < 2 || !y.isReal()
		s.judge(c, cycleGauge, residual)
		s.judge(c, cycleLevelGauge, residual)
		s.muted, residual = false, c.Gauges[cycleGauge].tame(residual)
	}
	if !s.learnsModel() {
		return
	}
	if known {
		rate := 1 / c.Gauges[cycleGauge].Rows
		y.Error += (math.Abs(residual) - y.Error) * rate
		y.PlainError += (math.Abs(g.tame(x)-g.Mean) - y.PlainError) * rate
	}
	y.follow(before, 1-share, residual)
	y.follow(after, share, residual)
}

func (y *cycle) follow(knot int, share, residual float64) {
	y.Weights[knot] += share
	y.Knots[knot] += residual * share / y.Weights[knot]
}

// turn lets the knots forget a little, once a cycle.
func (y *cycle) turn() {
	const cyclesRemembered = 7
	for knot, weight := range y.Weights {
		if weight > leastWeight {
			y.Weights[knot] *= 1 - 1.0/cyclesRemembered
		}
	}
}
