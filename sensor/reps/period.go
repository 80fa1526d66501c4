package reps

import (
	"cmp"
	"math"
	"slices"
)

// The frames that a repetition may take.
const (
	shortestPeriod = 8
	longestPeriod  = 2000
)

// A rhythm is a lag at which a motion resembles itself.
type rhythm struct {
	period   int
	clarity  float64 // from 0 to 1
	evidence float64 // the clarity beside what chance gives, which is less for many periods and columns
}

// rhythms gives the three best, in order.
func (m motion) rhythms() []rhythm {
	width := len(m.columns)
	poses := make([]float64, width*m.frames())
	total, squares := 0.0, 1e-300
	for k, c := range m.columns {
		power := 0.0
		for t, x := range c.values {
			poses[t*width+k], power = x, power+x*x
		}
		total, squares = total+power, squares+power*power
	}
	heeded := total * total / squares // how many columns have a real say
	var all, peaks []rhythm
	for lag := shortestPeriod; lag <= min(m.frames()*3/5, longestPeriod); lag += 1 + lag/25 {
		clarity, periods := m.resemblance(poses, lag), float64(m.frames()-lag)/float64(lag)
		all = append(all, rhythm{lag, clarity, clarity * math.Sqrt(periods*heeded)})
	}
	for _, r := range all {
		if !slices.ContainsFunc(all, func(other rhythm) bool {
			return other.evidence > r.evidence && 3*max(r.period, other.period) < 4*min(r.period, other.period)
		}) {
			peaks = append(peaks, r)
		}
	}
	slices.SortStableFunc(peaks, func(a, b rhythm) int { return cmp.Compare(b.evidence, a.evidence) })
	return peaks[:min(len(peaks), 3)]
}

// resemblance says how much closer poses are after a lag than after half of it. It judges each
// stretch of three lags by itself, so that a rest or a cut to another camera spoils only its own.
func (m motion) resemblance(poses []float64, lag int) float64 {
	stride := 1 + min(lag/16, m.frames()/300)
	whole, half := m.distances(poses, lag, stride), m.distances(poses, lag/2, stride)
	reach, total := 3*lag/(2*stride), 0.0
	steps := len(whole) - 1
	for i := range steps {
		from, to := max(i-reach, 0), min(i+reach+1, steps)
		pairs, halfPairs := whole[to].pairs-whole[from].pairs, half[to].pairs-half[from].pairs
		apart := (half[to].distance - half[from].distance) / halfPairs
		if pairs*float64(stride) > float64(lag)/2 && apart > 1e-6 {
			closer := max(1-(whole[to].distance-whole[from].distance)/pairs/apart, 0)
			total += closer * closer
		}
	}
	return total / float64(steps)
}

type runningSum struct{ distance, pairs float64 }

// distances adds up, every stride frames, how far apart the poses are that lie half a lag either side.
func (m motion) distances(poses []float64, lag, stride int) []runningSum {
	width := len(m.columns)
	sums := make([]runningSum, 1, m.frames()/stride+2)
	var sum runningSum
	for t := 0; t < m.frames(); t += stride {
		if first := t - lag/2; first >= 0 && first+lag < m.frames() && m.seen[first] && m.seen[first+lag] {
			sum.distance += math.Sqrt(squaredDistance(poses[first*width:][:width], poses[(first+lag)*width:][:width]))
			sum.pairs++
		}
		sums = append(sums, sum)
	}
	return sums
}

func squaredDistance(a, b []float64) (total float64) {
	b = b[:len(a)]
	for k, x := range a {
		total += (x - b[k]) * (x - b[k])
	}
	return total
}
