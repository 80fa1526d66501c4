package reps

import (
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// A path gives each step of a swing its phase, from 0, or else the state after the last phase,
// which stands for rest and for any other movement.
type path struct {
	states []int32
	phases int32
}

// ring goes through the phases in order. It can be left and joined anywhere, at a cost.
func ring(phases, perTurn int) (*hmm.Model, error) {
	const leave = 0.0025
	p := hmm.Params{Start: slices.Repeat([]float64{1 / float64(phases+1)}, phases+1)}
	scores := emit.Scores{}
	for state := range phases + 1 {
		row := make([]float64, phases+1)
		if state < phases {
			onward := min(float64(phases)/float64(perTurn), 0.8)
			if state%(phases/2) == 0 {
				onward /= 2 // people pause at the ends of a movement
			}
			row[state], row[(state+1)%phases], row[phases] = (1-leave)*(1-onward), (1-leave)*onward, leave
		} else {
			row = append(slices.Repeat([]float64{leave}, phases), 1-leave*float64(phases))
		}
		p.Transitions, scores.Columns = append(p.Transitions, row), append(scores.Columns, state)
	}
	p.Emission = scores
	return hmm.New(p)
}

// align finds the phases by Viterbi training. It starts from the angle of the main movement.
func (s swing) align(phases int) (path, error) {
	model, err := ring(phases, s.perTurn)
	if err != nil {
		return path{}, err
	}
	p, places := path{phases: int32(phases)}, s.main()
	for step, place := range places {
		before, after := places[max(step-s.perTurn/4, 0)], places[min(step+s.perTurn/4, len(places)-1)]
		turn := math.Atan2((before-after)/2, place) / (2 * math.Pi)
		state := int32(math.Round((turn+1)*float64(phases))) % p.phases
		if math.Hypot((before-after)/2, place) < 0.5 {
			state = p.phases
		}
		p.states = append(p.states, state)
	}
	for range 4 {
		data, err := hmm.Numbers(s.scores(p), phases+1)
		if err != nil {
			return p, err
		}
		best, err := model.Decode(data)
		if err != nil {
			return p, err
		}
		p.states = best.States
	}
	return p, nil
}

// means gives each state's mean under a path. That of the last state is 0.
func (s swing) means(p path) [][]float64 {
	means, counts := make([][]float64, p.phases+1), make([]float64, p.phases+1)
	for state := range means {
		means[state] = make([]float64, s.width)
	}
	for step, state := range p.states {
		if state < p.phases && s.seen[step] {
			counts[state]++
			for k, x := range s.at(step) {
				means[state][k] += (x - means[state][k]) / (counts[state] + 0.5)
			}
		}
	}
	return means
}

// scores says how well each step fits each state. The tails are heavy, so that a wrong pose costs little.
func (s swing) scores(p path) []float64 {
	means, states := s.means(p), int(p.phases)+1
	scores := make([]float64, len(p.states)*states)
	usual, count := 1e-12, 1.0
	for step, state := range p.states {
		for j, mean := range means {
			scores[step*states+j] = squaredDistance(s.at(step), mean)
		}
		if state < p.phases {
			usual, count = usual+scores[step*states+int(state)], count+1
		}
	}
	usual /= count
	score := func(distance float64) float64 { return -2 * math.Log(distance+0.3*usual) }
	anyOther := score(6 * usual)
	for step, seen := range s.seen {
		row := scores[step*states:][:states]
		for j, distance := range row {
			if row[j] = 0; seen {
				row[j] = score(distance)
			}
		}
		if seen {
			row[p.phases] = max(row[p.phases], anyOther)
		}
		row[p.phases] -= 0.2 // staying outside the ring would otherwise be too much cheaper than going round
	}
	return scores
}

// threshold stands in for align where there is no model: a step is at one end of the main movement or
// the other, once that has swung past half its usual size.
func (s swing) threshold() path {
	p, state := path{phases: 2}, int32(2)
	for _, place := range s.main() {
		if place > 0.5 {
			state = 0
		} else if place < -0.5 {
			state = 1
		}
		p.states = append(p.states, state)
	}
	return p
}
