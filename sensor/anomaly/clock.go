package anomaly

import (
	"cmp"
	"math"
)

// A clock knows the time of the latest row, and the usual step between rows.
type clock struct {
	Running bool    `json:"running"`
	Time    float64 `json:"time"`
	Step    float64 `json:"step"`   // 0 until it is known
	Cycles  float64 `json:"cycles"` // that have been watched, not counting gaps
}

// gapSteps is the most usual steps that may pass between rows without making a gap.
const gapSteps = 5

// tick moves the clock on. It returns how much time has been watched, and whether there was a gap.
func (c *clock) tick(time float64) (watched float64, gap bool) {
	if !(math.Abs(time) <= largest) {
		if time = 0; c.Running {
			time = c.Time + cmp.Or(c.Step, 1)
		}
	}
	passed, running := time-c.Time, c.Running
	c.Time, c.Running = time, true
	if !running || passed < 0 {
		return 0, true
	}
	if c.Step == 0 {
		c.Step = passed
	}
	watched = min(passed, gapSteps*c.Step)
	c.Step += (watched - c.Step) / 64
	return watched, watched < passed
}

// phase says how far through a period the clock is, from 0 to 1.
func (c *clock) phase(period float64) float64 {
	cycles := c.Time / period
	if math.IsInf(cycles, 0) {
		return 0
	}
	return cycles - math.Floor(cycles)
}
