package table

import (
	"math"
	"slices"
)

func (p *plan) chooseClock() {
	p.clock = p.time
	for i, profile := range p.profiles {
		// A month or an hour goes round, so its order says nothing.
		if p.clock == none && profile.role == roleTime && !p.isTaken(i) && (profile.text || isClockName(p.names[i]) || p.unnamed) {
			p.clock = i
		}
	}
}

// joinClock takes a date and the time of day right after it for one clock, as loggers write them.
func (p *plan) joinClock(head *Block, o *Options) {
	p.timeOfDay = none
	if p.clock == none || !o.Clock {
		return
	}
	firstTime := func(i int) []byte {
		if i < 0 || i >= len(p.names) || p.profiles[i].role != roleTime || !p.profiles[i].text || i != p.time && p.isTaken(i) {
			return nil
		}
		return head.Columns[i].at(0, nil)
	}
	for _, i := range []int{p.clock, p.clock - 1} {
		if date := firstTime(i); isDate(date) && !slices.Contains(date, ':') && !math.IsNaN(readTimeOfDay(firstTime(i+1))) {
			p.clock, p.timeOfDay = i, i+1
			return
		}
	}
}

func isClockName(name string) bool {
	return !slices.Contains([]string{"quarter", "month", "week", "day", "hour"}, fold(name))
}
