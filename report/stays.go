package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm/report/chart"
)

// stays are those of one state on the drawn path.
type stays struct {
	lengths []float64 // of those that end before their sequence does
	rooms   []int     // of all: the rows from their start to the end of their sequence
}

func (s *study) stays() []stays {
	all := make([]stays, s.Model.States())
	for sequence := range s.Data.Sequences() {
		from, to := s.Data.Bounds(sequence)
		for row := from + 1; row <= to; row++ {
			if own := &all[s.drawn[from]]; row == to {
				own.rooms = append(own.rooms, to-from)
			} else if s.drawn[row] != s.drawn[from] {
				own.lengths, own.rooms, from = append(own.lengths, float64(row-from)), append(own.rooms, to-from), row
			}
		}
	}
	return all
}

// expected gives the distribution of s.lengths, from a state's row of durations, which may be empty, and
// its probability of staying. It allows for long stays being the likelier to be cut short.
func (s stays) expected(durations []float64, staying float64) (cdf func(float64) float64, mean float64) {
	if len(durations) == 0 {
		durations = []float64{1}
	}
	rooms, last := slices.Sorted(slices.Values(s.rooms)), len(durations)
	sums, lasting := []float64{0}, durations[last-1]
	for length := 1; len(rooms) > 0 && (length <= last || lasting > 1e-9); length++ {
		p := lasting * (1 - staying)
		if length < last {
			p = durations[length-1]
		} else {
			lasting *= staying
		}
		for len(rooms) > 0 && rooms[0] <= length {
			rooms = rooms[1:]
		}
		weight := p * float64(len(rooms))
		sums, mean = append(sums, sums[length-1]+weight), mean+weight*float64(length)
	}
	total := sums[len(sums)-1]
	return func(x float64) float64 { return sums[min(int(x), len(sums)-1)] / total }, mean / total
}

func (s *study) stayCards() (cards []card) {
	p, dwell := s.Model.Params(), s.Model.Dwell()
	staying := make([]float64, s.Model.States())
	for _, e := range edges(p) {
		if e.From == e.To {
			staying[e.From] = e.Probability
		}
	}
	all := s.stays()
	for shade, state := range s.states {
		key, own := s.keys[shade], all[state].lengths
		if len(own) == 0 {
			caption := fmt.Sprintf("No stay in %s ends within the data.", short(key.Name))
			if !outlasts(dwell[state], s.Training) {
				caption += fmt.Sprintf(" The model expects one to last %s.", steps(dwell[state]))
			}
			cards = append(cards, card{Caption: caption})
			continue
		}
		var durations []float64
		if p.Durations != nil {
			durations = p.Durations[state]
		}
		cdf, mean := all[state].expected(durations, staying[state])
		longest := bulk(own).high
		b := binsFor(1, max(longest, min(2*mean, 10*longest), 4), len(own), true)
		c := newCard(key.Name, chart.Axis{Label: "length of stay, in steps", Whole: true}, chart.Axis{Label: "% of its " + counted(len(own), "stay")}, b.histogram(own, key, cdf)...)
		c.Caption = fmt.Sprintf("On average %s in the data, and %s in the model.", steps(stat.Mean(own, nil)), steps(mean))
		if math.Abs(mean-dwell[state]) > dwell[state]/20 {
			c.Caption += fmt.Sprintf(" Both count only stays that end before their sequence does; of all stays, the model's mean is %s.", steps(dwell[state]))
		}
		cards = append(cards, c)
	}
	return cards
}
