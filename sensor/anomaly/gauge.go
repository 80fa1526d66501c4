package anomaly

import "math"

// A gauge follows the running average of one signal, and knows how far that usually strays from
// its mean. It learns from each excursion only once that is over, so a slow drift cannot drag the
// limits along with it.
type gauge struct {
	Rows   float64 `json:"rows"` // learnt from, fading
	Mean   float64 `json:"mean"`
	Spread float64 `json:"spread"` // the signal's mean distance from Mean
	Level  float64 `json:"level"`  // the running average
	Low    float64 `json:"low"`    // the usual limits of Level
	High   float64 `json:"high"`
	Peak   float64 `json:"peak"` // the furthest Level of the present excursion
}

// A dial is the settings of a gauge.
type dial struct {
	cause    Cause
	rows     float64 // in the running average
	margin   float64 // how many times further than its limit a level strays to read 1
	growth   float64 // the most that one excursion multiplies a limit by
	spreads  float64 // a limit is taken to be at least so many spreads from the mean,
	least    float64 // and at least so far
	oneSided bool    // only a high level counts
}

// read takes in a value of the signal, and says how far the level has strayed.
func (g *gauge) read(d *dial, x float64) float64 {
	if g.Rows == 0 {
		*g = gauge{Mean: x, Level: x, Low: x, High: x, Peak: x}
	}
	if d.rows == 1 {
		g.Level = x
	} else {
		rows := d.rows
		if g.Rows < rows {
			rows = g.Rows + 1
		}
		g.Level += (g.tame(x) - g.Level) / rows
	}
	strayed, limit := g.Level-g.Mean, g.High-g.Mean
	if strayed < 0 {
		if d.oneSided {
			return 0
		}
		strayed, limit = -strayed, g.Mean-g.Low
	}
	return strayed / (d.margin * larger(larger(limit, d.spreads*g.Spread), d.least+resolution(g.Mean)))
}

// larger is max without its care for NaN, which costs several times the comparison.
func larger(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// isWarm tells whether the gauge has seen enough to be heeded.
func (g *gauge) isWarm(d *dial) bool { return g.Rows >= warmUp+2*(d.rows-1) }

// resolution is a distance from x that rounding cannot explain.
func resolution(x float64) float64 { return 1e-12*math.Abs(x) + 1e-100 }

// tame keeps one wild value from spoiling an average.
func (g *gauge) tame(x float64) float64 {
	const limitsAway = 4
	reach := limitsAway * larger(larger(g.High-g.Mean, g.Mean-g.Low), g.Spread)
	if reach == 0 || math.Abs(x-g.Mean) < reach {
		return x
	}
	return g.Mean + math.Copysign(reach, x-g.Mean)
}

// learn follows read. After an alarm, the excursion so far is learnt from as if it were over.
func (g *gauge) learn(d *dial, x, forgetting float64, alarmed bool) {
	if (g.Level > g.Mean) != (g.Peak > g.Mean) {
		g.widen(d)
		g.Peak = g.Level
	} else if math.Abs(g.Level-g.Mean) > math.Abs(g.Peak-g.Mean) {
		g.Peak = g.Level
	}
	if alarmed || !g.isWarm(d) {
		g.widen(d)
		g.Peak = max(g.Low, min(g.Level, g.High))
	}
	g.Rows += 1 - g.Rows*forgetting
	step := (g.tame(x) - g.Mean) / g.Rows
	g.Spread += math.Abs(step) - g.Spread/g.Rows
	g.Mean += step
	if g.Rows < d.rows { // an average of a few rows strays further than a full one will
		g.Low, g.High, g.Peak = g.Mean, g.Mean, g.Mean
	}
	if d.cause == Cycle {
		forgetting = larger(forgetting, 0.25/g.Rows) // the first knots were rough
	}
	// The limits close in, but not on a level that stays at one of them.
	if g.Peak < g.High {
		g.High += (g.Mean - g.High) * forgetting
	}
	if g.Peak > g.Low {
		g.Low += (g.Mean - g.Low) * forgetting
	}
}

// widen moves a limit towards the peak, but only so far: one outlier must not hide the next.
func (g *gauge) widen(d *dial) {
	limit := &g.High
	if g.Peak >= g.Low && g.Peak <= g.High {
		return
	} else if g.Peak < g.Low {
		limit = &g.Low
	}
	const youth = 15 // the first limits are mere guesses, and give way more easily
	reach := max(math.Abs(*limit-g.Mean), max(d.spreads, 1)*g.Spread, d.least) * (d.growth + youth/(g.Rows+1))
	if reach == 0 || math.Abs(g.Peak-g.Mean) < reach {
		*limit = g.Peak
	} else {
		*limit = g.Mean + math.Copysign(reach, g.Peak-g.Mean)
	}
}

// rest forgets the recent past.
func (g *gauge) rest() { g.Level, g.Peak = g.Mean, g.Mean }
