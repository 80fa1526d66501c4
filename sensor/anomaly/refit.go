package anomaly

import (
	"context"
	"math"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// refit replaces the states that were found on the way by those of Baum-Welch, with their number
// chosen by BIC. Symbols keep a state each unless fewer, hidden ones do better.
func (s *state) refit(ctx context.Context, data []Series, spec hmm.Spec) error {
	const mostHidden = 8 // for symbols
	sample, err := s.sample(data)
	if err != nil {
		return err
	}
	most := s.Options.States
	spec.States, spec.Restarts, spec.Iterations, spec.Tolerance = 1, 4, 60, new(0.1)
	if s.Options.Symbols {
		spec.Emission, most = emit.Categorical{Symbols: s.symbolNames()}, min(most, mostHidden)
	} else {
		spec.Emission, spec.MinVariance = emit.Gaussian{}, leastDeviation*leastDeviation
	}
	choice, err := hmm.Choose(ctx, sample, spec, min(most, sample.Rows()/20), hmm.BIC)
	if err != nil {
		return err
	}
	if s.Options.Symbols {
		if bic, err := s.bic(sample); err != nil || bic < choice.Best.BIC {
			return err
		}
	}
	s.adopt(choice.Best.Model, float64(sample.Rows()))
	return nil
}

// sample takes evenly spread pieces of the data. Numbers are measured in their column's unit.
func (s *state) sample(data []Series) (*hmm.Data, error) {
	const pieceRows, mostRows, mostValues = 500, 40_000, 400_000
	width, total := s.Options.Width, 0
	for _, d := range data {
		total += d.rows(width)
	}
	share := float64(min(mostRows, mostValues/width)) / float64(total)
	var values []float64
	var symbols []int32
	var lengths []int
	owed := 0.0
	for _, d := range data {
		for start := 0; start < d.rows(width); start += pieceRows {
			rows := min(pieceRows, d.rows(width)-start)
			if owed += share * float64(rows); owed <= 0 {
				continue
			}
			owed, lengths = owed-float64(rows), append(lengths, rows)
			if s.Options.Symbols {
				symbols = s.appendCodes(symbols, d.Symbols[start:start+rows])
				continue
			}
			for i, x := range d.Values[start*width:][:rows*width] {
				c := &s.Columns[i%width]
				g := &c.Gauges[rangeGauge]
				values = append(values, (g.tame(x)-g.Mean)/c.unit())
			}
		}
	}
	if s.Options.Symbols {
		return hmm.Symbols(symbols, lengths...)
	}
	return hmm.Numbers(values, width, lengths...)
}

func (s *state) appendCodes(codes []int32, names []string) []int32 {
	for _, name := range names {
		code, known := s.index[name]
		if !known {
			code = hmm.Missing
		}
		codes = append(codes, int32(code))
	}
	return codes
}

func (s *state) symbolNames() (names []string) {
	for _, symbol := range s.Symbols {
		names = append(names, symbol.Name)
	}
	return names
}

// bic is that of the present model of symbols, in which only the moves that were made are parameters.
func (s *state) bic(sample *hmm.Data) (float64, error) {
	m, err := s.plainModel()
	if err != nil {
		return 0, err
	}
	parameters := len(s.Symbols) - 2*s.Chain.states()
	for _, moves := range s.Chain.Moves {
		for _, count := range moves {
			if count > 0 {
				parameters++
			}
		}
	}
	logLik, err := m.Score(sample)
	return float64(parameters)*math.Log(float64(sample.Rows())) - 2*logLik, err
}

// adopt turns a model of the sample into counts of so many rows.
func (s *state) adopt(m *hmm.Model, rows float64) {
	ch := chain{Weights: m.Stationary(), Moves: m.Transitions(), Belief: m.Stationary()}
	for i, share := range ch.Weights {
		ch.Weights[i] = max(share*rows, 1)
		scale(ch.Moves[i], ch.Weights[i])
	}
	s.Chain = ch
	switch family := m.Emission().(type) {
	case emit.Categorical:
		for i := range s.Symbols {
			s.Symbols[i].Counts = nil
			for j, weight := range ch.Weights {
				s.Symbols[i].Counts = append(s.Symbols[i].Counts, weight*family.Probabilities[j][i])
			}
		}
	case emit.Gaussian:
		for k := range s.Columns {
			c := &s.Columns[k]
			c.levels = levels{}
			for j := range ch.Weights {
				c.Means = append(c.Means, c.Gauges[rangeGauge].Mean+family.Means[j][k]*c.unit())
				c.Variances = append(c.Variances, family.Variances[j][k]*c.unit()*c.unit())
			}
		}
	}
}
