package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm/report/chart"
)

// stays gives the lengths of each state's stays on the drawn path, and counts apart those that a sequence's end cut short.
func (s *study) stays() (lengths [][]float64, cut []int) {
	lengths, cut = make([][]float64, s.Model.States()), make([]int, s.Model.States())
	for sequence := range s.Data.Sequences() {
		from, to := s.Data.Bounds(sequence)
		for row := from + 1; row < to; row++ {
			if state := s.drawn[from]; s.drawn[row] != state {
				lengths[state], from = append(lengths[state], float64(row-from)), row
			}
		}
		cut[s.drawn[from]]++
	}
	return lengths, cut
}

// stayCDF is the probability that a stay lasts at most x steps, given a state's row of durations, which
// may be empty, and its probability of staying.
func stayCDF(durations []float64, stay float64) func(x float64) float64 {
	if len(durations) == 0 {
		durations = []float64{1}
	}
	last := len(durations) - 1
	return func(x float64) float64 {
		if steps := int(x); steps <= last {
			return floats.Sum(durations[:steps])
		}
		return 1 - durations[last]*math.Pow(stay, math.Floor(x)-float64(last))
	}
}

func (s *study) stayCards() (cards []card) {
	p, dwell := s.Model.Params(), s.Model.Dwell()
	staying := make([]float64, s.Model.States())
	for _, e := range edges(p) {
		if e.From == e.To {
			staying[e.From] = e.Probability
		}
	}
	lengths, cut := s.stays()
	for shade, state := range s.states {
		key, own := s.keys[shade], lengths[state]
		if len(own) == 0 {
			cards = append(cards, card{Caption: fmt.Sprintf("No stay in %s ends within the data. The model expects one to last %s.", short(key.Name), steps(dwell[state]))})
			continue
		}
		var durations []float64
		if p.Durations != nil {
			durations = p.Durations[state]
		}
		longest := bulk(own).high
		b := binsFor(1, max(longest, min(2*dwell[state], 10*longest), 4), len(own), true)
		c := newCard(key.Name, chart.Axis{Label: "length of stay, in steps", Whole: true}, chart.Axis{Label: "% of its " + counted(len(own), "stay")},
			b.histogram(own, key, stayCDF(durations, staying[state]))...)
		c.Caption = fmt.Sprintf("On average %s in the data, and %s in the model.", steps(stat.Mean(own, nil)), steps(dwell[state]))
		if cut[state] > 0 {
			c.Caption += fmt.Sprintf(" Left out: %s at the end of a sequence.", counted(cut[state], "stay"))
		}
		cards = append(cards, c)
	}
	return cards
}
