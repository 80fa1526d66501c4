package chart

import (
	"math"
	"strconv"
	"time"
)

// An Axis covers its marks, and chooses round numbers to name.
type Axis struct {
	Label   string
	Dates   bool      // its numbers are seconds since 1970, in UTC
	Whole   bool      // it names only whole numbers
	Include []float64 // further values to cover
	Ticks   []Tick    // if given, in place of round numbers
}

// A Tick is a named place on an axis.
type Tick struct {
	At   float64
	Name string
}

type span struct{ low, high float64 }

var noSpan = span{math.Inf(1), math.Inf(-1)}

func (s *span) cover(values ...float64) {
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		}
	}
}

// A scale maps a span of values onto pixels.
type scale struct {
	span
	from, to float64
	ticks    []Tick
}

// place puts an infinite value at the edge.
func (s scale) place(v float64) float64 {
	return s.from + (s.to-s.from)*min(max((v-s.low)/(s.high-s.low), 0), 1)
}

// scale leaves a share of the span free at each end, unless that end is 0.
func (a Axis) scale(s span, from, to, free float64) scale {
	if s.cover(a.Include...); s.low > s.high {
		s = span{0, 1}
	}
	room := (s.high - s.low) * free
	if s.low == s.high {
		room = max(math.Abs(s.low)*1e-6, 1)
	}
	if s.high += room; s.low != 0 {
		s.low -= room
	}
	return scale{span: s, from: from, to: to}
}

// ticks gives about so many.
func (a Axis) ticks(s span, count int) (ticks []Tick) {
	const longestName = 120
	for _, t := range a.Ticks {
		ticks = append(ticks, Tick{t.At, clipped(t.Name, longestName, textSize)})
	}
	rough := (s.high - s.low) / float64(count)
	switch {
	case ticks != nil:
		return ticks
	case a.Dates:
		return dateTicks(s, rough)
	case a.Whole:
		rough = max(rough, 1)
	}
	step := roundStep(rough)
	return multiples(s, step, func(v float64) string { return numberName(v, step, max(-s.low, s.high)) })
}

// roundStep is the nearest of 1, 2 and 5 times a power of ten.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, pair := range [][2]float64{{1, 2}, {2, 5}, {5, 10}} {
		if rough/power < math.Sqrt(pair[0]*pair[1]) {
			return pair[0] * power
		}
	}
	return 10 * power
}

func multiples(s span, step float64, name func(float64) string) (ticks []Tick) {
	const slack = 1e-9 // for a tick at the very end
	first := math.Ceil(s.low/step - slack)
	for i := 0.0; i <= math.Floor(s.high/step+slack)-first && i < 100; i++ {
		v := (first + i) * step
		ticks = append(ticks, Tick{v, name(v)})
	}
	return ticks
}

func numberName(v, step, largest float64) string {
	last := int(math.Floor(math.Log10(step) + 1e-9)) // the place of the last digit that matters
	if last >= 6 || largest >= 1e15 || largest < 1e-4 {
		return strconv.FormatFloat(v, 'g', int(math.Floor(math.Log10(largest)))-last+1, 64)
	}
	return strconv.FormatFloat(v, 'f', max(-last, 0), 64)
}

const minute, hour, day, month = 60, 3600, 86400, 86400 * 365.25 / 12

func dateTicks(s span, rough float64) []Tick {
	step, layout := roundStep(rough), "15:04:05.000"
	switch {
	case rough > 14*day:
		return calendarTicks(s, rough/month)
	case rough >= 1:
		step = firstAbove(rough, 2, 5, 15, 30, minute, 2*minute, 5*minute, 15*minute, 30*minute, hour, 3*hour, 6*hour, 12*hour, day, 2*day, 7*day, 14*day)
		if layout = "15:04"; step < minute {
			layout = time.TimeOnly
		}
	}
	return multiples(s, step, func(v float64) string {
		if math.Mod(v, day) == 0 {
			return date(v).Format(time.DateOnly)
		}
		return date(v).Format(layout)
	})
}

func calendarTicks(s span, months float64) (ticks []Tick) {
	step, layout := int(firstAbove(months, 1, 2, 3, 6, 12)), "2006-01"
	if step == 12 {
		step, layout = 12*int(roundStep(max(months/12, 1))), "2006"
	}
	for count := date(s.low).Year() * 12 / step * step; ; count += step {
		t := time.Date(0, time.Month(count+1), 1, 0, 0, 0, 0, time.UTC)
		if at := float64(t.Unix()); at > s.high {
			return ticks
		} else if at >= s.low {
			ticks = append(ticks, Tick{at, t.Format(layout)})
		}
	}
}

// firstAbove gives the first step that is at least rough, or else the last.
func firstAbove(rough float64, steps ...float64) (step float64) {
	for _, step = range steps {
		if step >= rough {
			break
		}
	}
	return step
}

func date(seconds float64) time.Time { return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC() }
