package anomaly

import "math"

// degrees of freedom of Student's t, which numbers follow within a state. With 7, the density
// needs no call to math.Pow.
const degrees = 7

// leastDeviation is the least standard deviation of a state, in units of its column.
const leastDeviation = 0.03

// levels is what a column's numbers are like in each state.
type levels struct {
	Means     []float64 `json:"means"`
	Variances []float64 `json:"variances"`

	fits []float64 // of the latest value, in each state, for a column of unit spread
}

// unit is the size against which a column's distances are measured.
func (c *column) unit() float64 {
	g := &c.Gauges[rangeGauge]
	return larger(g.Spread, resolution(g.Mean))
}

// floor is added to every variance, so that a state of equal values is not too sure of itself.
func (c *column) floor() float64 {
	least := leastDeviation * c.unit()
	return least * least
}

// fit multiplies the chain's fits by those of a value. It returns the value's pull: on which side of
// the predicted states it lies, and how far, with little say for a value that is far from them.
func (c *column) fit(ch *chain, x float64) (pull float64) {
	if len(c.fits) != len(c.Means) {
		c.fits = make([]float64, len(c.Means))
	}
	unit, floor, best := c.unit(), c.floor(), 0.0
	for j, mean := range c.Means {
		const furthest = 1e6 // deviations; no fit is then too small for a float
		variance, d := c.Variances[j]+floor, x-mean
		deviation := math.Sqrt(variance)
		if math.Abs(d) > furthest*deviation {
			d = math.Copysign(furthest*deviation, d)
		}
		// The density is u⁴ / deviation, but for a constant. One division serves it and the pull.
		shared := deviation / (degrees*variance + d*d)
		u := degrees * deviation * shared
		c.fits[j] = u * u * u * (degrees * shared * unit)
		pull += ch.predicted[j] * d * shared
		if ch.fits[j] *= c.fits[j]; ch.fits[j] > best {
			best = ch.fits[j]
		}
	}
	scale(ch.fits, 1/best)
	return pull
}

// surprise is minus the log-density of the latest value, given the past and the other columns.
func (c *column) surprise(ch *chain) float64 {
	total := 0.0
	for j, belief := range ch.Belief {
		total += belief / c.fits[j]
	}
	return math.Log(total)
}

// distance is the squared distance of a value from a state, in standard deviations.
func (c *column) distance(state int, x float64) float64 {
	d := x - c.Means[state]
	return d * d / (c.Variances[state] + c.floor())
}

// follow moves each state towards a value, by its share of the row. The chain has counted the row.
func (l *levels) follow(ch *chain, x float64) {
	for j, belief := range ch.Belief {
		share, d := belief/ch.Weights[j], x-l.Means[j]
		l.Means[j] += share * d
		l.Variances[j] = (1 - share) * (l.Variances[j] + share*d*d)
	}
}

// pooled gives the moments of two states together, in which the first has the given share.
func (l *levels) pooled(i, j int, share float64) (mean, variance float64) {
	d := l.Means[i] - l.Means[j]
	return l.Means[j] + share*d, share*l.Variances[i] + (1-share)*(l.Variances[j]+share*d*d)
}
