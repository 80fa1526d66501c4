package reps

import "math"

// A swing is the part of a motion that goes to and fro at about one period. It has the same
// number of steps to a period, however fast the movement and the camera are.
type swing struct {
	values  []float64 // steps × width
	plain   []float64 // the same, with the slow changes left in and nothing clipped
	width   int
	frames  []int // of each step
	seen    []bool
	perTurn int // steps in a period
}

func (s swing) at(step int) []float64 { return s.values[step*s.width:][:s.width] }

func (m motion) swing(period int) swing {
	const mostSteps = 16
	stride := max(float64(period)/mostSteps, 1)
	s := swing{width: len(m.columns), perTurn: int(math.Round(float64(period) / stride))}
	for t := 0.0; int(t) < m.frames(); t += stride {
		s.frames, s.seen = append(s.frames, int(t)), append(s.seen, m.seen[int(t)])
	}
	s.values, s.plain = make([]float64, len(s.frames)*s.width), make([]float64, len(s.frames)*s.width)
	band := make([]float64, len(s.frames))
	for k, c := range m.columns {
		smooth, trend := averages(medians(c.values, period/12), period/10), averages(c.values, 3*period)
		for step, t := range s.frames {
			band[step] = smooth[t] - trend[t]
		}
		scale := weigh(band, s.perTurn/2, c.noise)
		for step, t := range s.frames {
			s.values[step*s.width+k], s.plain[step*s.width+k] = band[step], smooth[t]*scale
		}
	}
	return s
}

// weigh clips a column's outliers, and sizes it by how well it turns about in half a period.
// Stretches in which it does not, such as rests, have no say in its size.
func weigh(band []float64, half int, noise float64) (scale float64) {
	const clip = 3
	fitness, sizes, stretches := 1e-9, 0.0, 0.0
	for from := 0; from+half < len(band); from += 2 * half {
		power, opposed, pairs := 1e-18, 0.0, 0.0
		for step := from; step < min(from+6*half, len(band)-half); step++ {
			a, b := band[step], band[step+half]
			power, opposed, pairs = power+(a*a+b*b)/2, opposed-a*b, pairs+1
		}
		fit := max(opposed/(power+pairs*noise*noise), 0)
		fitness, sizes, stretches = fitness+fit*fit, sizes+fit*fit*math.Sqrt(power/pairs), stretches+1
	}
	size, weight := sizes/fitness+1e-9, fitness/max(stretches, 1)
	for step, x := range band {
		band[step] = weight * max(-clip, min(x/size, clip))
	}
	return weight / size
}

// main gives each step's place along the direction of most movement, with a mean square of 1.
// The direction is found by power iteration.
func (s swing) main() []float64 {
	places, direction := make([]float64, len(s.frames)), make([]float64, s.width)
	origin, furthest := make([]float64, s.width), 0.0
	for step := range places {
		if d := squaredDistance(s.at(step), origin); d > furthest {
			furthest = d
			copy(direction, s.at(step))
		}
	}
	for range 12 {
		power := 1e-300
		for step := range places {
			places[step] = 0
			for k, x := range s.at(step) {
				places[step] += x * direction[k]
			}
			power += places[step] * places[step]
		}
		clear(direction)
		for step := range places {
			places[step] *= math.Sqrt(float64(len(places)) / power)
			for k, x := range s.at(step) {
				direction[k] += x * places[step]
			}
		}
	}
	return places
}
