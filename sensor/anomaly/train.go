package anomaly

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gohmm/hmm"
)

// A Series is a recording of normal behaviour.
type Series struct {
	Values  []float64 // row by row, with NaN for a missing value
	Symbols []string  // instead of Values
	Times   []float64 // optional, one for each row
}

// Training says how to run [Train]. The same Seed gives the same model for any Workers.
type Training struct {
	Options
	Seed    uint64
	Workers int // the default is one per core
}

// leastTrainingRows is the fewest rows that [Train] takes.
const leastTrainingRows = 200

// Train learns what is normal. It watches the data once, fits the states again by Baum-Welch,
// and then goes through the data to see how far each signal strays under those states.
func Train(ctx context.Context, data []Series, t Training) (*Model, error) {
	w, err := New(t.Options)
	if err != nil {
		return nil, err
	}
	s := &w.state
	if err := w.replay(ctx, data, nil); err != nil {
		return nil, err
	}
	if err := s.checkEnough(data); err != nil {
		return nil, err
	}
	if err := s.refit(ctx, data, hmm.Spec{Seed: t.Seed, Workers: t.Workers}); err != nil {
		return nil, err
	}

	s.calibrating, s.Move = true, gauge{}
	for k := range s.Columns {
		clear(s.Columns[k].Gauges[:levelGauge]) // those that measured the earlier states
	}
	for range 2 { // the second time, the first rows too meet settled gauges
		if err := w.replay(ctx, data, nil); err != nil {
			return nil, err
		}
	}

	s.calibrating, s.Frozen, s.Tally = false, true, tally{}
	m := &Model{}
	err = w.replay(ctx, data, func(r Result) {
		s.Tally.Peak = max(s.Tally.Peak, r.Score)
		if m.rows++; m.rows%blockRows == 0 {
			s.Tally.close(1)
		}
	})
	if err != nil {
		return nil, err
	}
	s.restart()
	s.setThreshold()
	s.Rows = 0
	m.state = *s
	return m, nil
}

func (d Series) rows(width int) int { return len(d.Symbols) + len(d.Values)/width }

// replay takes each series from its start.
func (w *Watcher) replay(ctx context.Context, data []Series, visit func(Result)) error {
	width := w.state.Options.Width
	for i, d := range data {
		rows := d.rows(width)
		if len(d.Values)%width != 0 || d.Times != nil && len(d.Times) != rows || d.Values != nil && d.Symbols != nil {
			return fmt.Errorf("series %d: its values, symbols and times do not make whole rows", i+1)
		}
		w.state.restart()
		for row := range rows {
			if row%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			r, err := w.take(d, row)
			if err != nil {
				return fmt.Errorf("series %d, row %d: %w", i+1, row+1, err)
			}
			if visit != nil {
				visit(r)
			}
		}
	}
	return nil
}

func (w *Watcher) take(d Series, row int) (Result, error) {
	time, width := float64(row), w.state.Options.Width
	if d.Times != nil {
		time = d.Times[row]
	}
	if d.Symbols != nil {
		return w.UpdateSymbol(time, d.Symbols[row])
	}
	return w.Update(time, d.Values[row*width:][:width]...)
}

// restart keeps what has been learnt, for another stream.
func (s *state) restart() {
	s.Clock.Running, s.Clock.Time, s.Hushed, s.Tally.Peak = false, 0, 0, 0
	s.Move.rest()
	for k := range s.Columns {
		c := &s.Columns[k]
		c.Repeats = 0
		for i := range c.Gauges {
			c.Gauges[i].rest()
		}
	}
}

func (s *state) checkEnough(data []Series) error {
	seen := make([]int, s.Options.Width)
	for _, d := range data {
		for i, x := range d.Values {
			if !math.IsNaN(x) {
				seen[i%len(seen)]++
			}
		}
		for _, name := range d.Symbols {
			if name != "" {
				seen[0]++
			}
		}
	}
	for k, count := range seen {
		if count >= leastTrainingRows {
			continue
		}
		problem := fmt.Sprintf("has %d values, and training needs at least %d", count, leastTrainingRows)
		if s.Options.Columns != nil {
			return fmt.Errorf("column %q %s", s.Options.Columns[k], problem)
		} else if len(seen) > 1 {
			return fmt.Errorf("column %d %s", k+1, problem)
		}
		return errors.New("the data " + problem)
	}
	return nil
}
