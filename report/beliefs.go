package report

import (
	"math"

	"github.com/gohmm/hmm"
)

// beliefs are the probabilities of each shade, as [means] gives them.
type beliefs struct {
	times              []float64
	smoothed, filtered []byte
	logLik             float64
}

func (s *study) findBeliefs() error {
	const size = 600_000 // bytes
	b, rows := &s.beliefs, s.Data.Rows()
	run := runFor(rows, size/(8+2*len(s.keys)))
	for from := 0; from < rows; from += run {
		b.times = append(b.times, s.Timeline.Times[(from+min(from+run, rows)-1)/2])
	}
	posterior, err := s.Model.Posterior(s.Data, hmm.Workers(s.Workers))
	if err != nil {
		return err
	}
	smoothed, filtered := newMeans(s.colouring, run), newMeans(s.colouring, run)
	err = eachFiltered(s.Model, s.Data, func(row int, belief []float64) {
		smoothed.add(posterior.At(row))
		filtered.add(belief)
	})
	b.smoothed, b.filtered, b.logLik = smoothed.finish(), filtered.finish(), posterior.LogLik
	return err
}

// eachFiltered visits the probabilities of the states at each row, given the rows so far.
func eachFiltered(m *hmm.Model, d *hmm.Data, visit func(row int, belief []float64)) (err error) {
	f, values, width := m.NewFilter(), d.Values(), d.Columns()
	for sequence := range d.Sequences() {
		f.Reset()
		for row, end := d.Bounds(sequence); row < end; row++ {
			var belief []float64
			switch first := d.At(row, 0); {
			case values != nil:
				belief, err = f.Update(values[row*width:][:width]...)
			case math.IsNaN(first):
				belief, err = f.UpdateSymbol(hmm.Missing)
			default:
				belief, err = f.UpdateSymbol(int32(first))
			}
			if err != nil {
				return err
			}
			visit(row, belief)
		}
	}
	return nil
}

// means averages the probabilities of states by shade, over runs of rows, in 255ths.
type means struct {
	colouring
	sums      []float64
	rows, run int
	done      []byte
}

func newMeans(c colouring, run int) *means {
	return &means{colouring: c, sums: make([]float64, len(c.keys)), run: run}
}

func (m *means) add(probabilities []float64) {
	for state, p := range probabilities {
		m.sums[m.shadeOf[state]] += p
	}
	if m.rows++; m.rows == m.run {
		m.finish()
	}
}

// finish ends the present run, and gives all so far, runs × shades.
func (m *means) finish() []byte {
	for shade := 0; shade < len(m.sums) && m.rows > 0; shade++ {
		m.done = append(m.done, byte(math.Round(255*m.sums[shade]/float64(m.rows))))
	}
	clear(m.sums)
	m.rows = 0
	return m.done
}
