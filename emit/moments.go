package emit

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// columnSums is the statistics of one state, or component, whose columns are independent:
// weighted sums of each column's distance from a centre, and of its square. The centre is the
// present mean, so a mean far from zero costs no digits.
//
// It holds what kernel.Moments adds to, then the weight of the incomplete observations, and
// then their weight in each column.
type columnSums []float64

func columnSumsSize(columns int) int { return 2 + 3*columns }

func columnSumsAt(sums []float64, i, columns int) columnSums {
	return sums[i*columnSumsSize(columns):][:columnSumsSize(columns)]
}

// accumulateColumns adds a batch to the columnSums of each row of weights.
func accumulateColumns(sums []float64, b *Batch, weights Matrix, centres [][]float64) {
	x, complete := b.completePart(weights)
	columns := len(centres[0])
	for i, centre := range centres {
		s := columnSumsAt(sums, i, columns)
		kernel.Moments(s, x, centre, complete.Row(i))
		partial := s[1+2*columns:]
		for _, j := range b.Incomplete {
			w, seen := weights.Row(i)[j], false
			for d, c := range centre {
				if diff := b.at(d, j) - c; !math.IsNaN(diff) {
					s[1+2*d] += w * diff
					s[2+2*d] += w * diff * diff
					partial[1+d] += w
					seen = true
				}
			}
			if seen {
				partial[0] += w
			}
		}
	}
}

func (s columnSums) columns() int { return (len(s) - 2) / 3 }

// weight is that of the observations with at least one value.
func (s columnSums) weight() float64 { return s[0] + s[1+2*s.columns()] }

// column gives the weight of column d, how far its mean lies from the centre, and its variance.
func (s columnSums) column(d int) (weight, shift, variance float64) {
	weight = s[0] + s[2+2*s.columns()+d]
	shift = s[1+2*d] / weight
	return weight, shift, s[2+2*d]/weight - shift*shift
}
