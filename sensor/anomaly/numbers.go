package anomaly

import (
	"fmt"
	"math"
	"slices"
)

// largest is the greatest size of a number: its square, over the least variance, is still a number.
const largest = 1e100

// A column is all that is known of one column of numbers, or of the symbols.
type column struct {
	levels
	Gauges  [columnGauges]gauge `json:"gauges"`
	Cycle   *cycle              `json:"cycle,omitempty"`
	First   []float64           `json:"first,omitempty"` // the values so far, until there are enough to start from
	Last    float64             `json:"last"`
	Repeats float64             `json:"repeats"` // of Last, so far
	Longest float64             `json:"longest"` // the usual limit of Repeats

	// These last for one row.
	value float64 // NaN if it is missing, or not to be learnt from
	pull  float64
}

// Update takes in the next row of numbers, in which NaN is a missing value. Time places the row in
// its cycle and shows gaps; if it is NaN, the row comes one usual step after the last.
// After an error the Watcher is unchanged.
func (w *Watcher) Update(time float64, row ...float64) (Result, error) {
	s := &w.state
	if err := s.checkRow(row); err != nil {
		return Result{}, err
	}
	s.begin(time)
	if s.Chain.states() == 0 {
		s.Chain.enter(s.addState(), 0)
	}
	s.Chain.predict()
	seen := 0
	for k, x := range row {
		c := &s.Columns[k]
		if c.value = x; !math.IsNaN(x) && c.Gauges[rangeGauge].Rows == 0 {
			c.gather(x)
		}
		if !math.IsNaN(c.value) {
			seen++
			c.pull = c.fit(&s.Chain, x)
		}
	}
	s.Chain.weigh()
	if seen > 0 {
		s.judgeNumbers()
		if s.learnsModel() {
			s.learnNumbers()
		}
	}
	return s.end(seen > 0), nil
}

func (s *state) checkRow(row []float64) error {
	if s.Options.Symbols {
		return errWantsSymbols
	}
	if len(row) != len(s.Columns) {
		return fmt.Errorf("the row has %d numbers, and the watcher takes %d", len(row), len(s.Columns))
	}
	for k, x := range row {
		if math.Abs(x) > largest {
			return &ValueError{k, x}
		}
	}
	return nil
}

// ValueError is about a number that is too large to be watched.
type ValueError struct {
	Column int // from 0
	Value  float64
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("%g is too large; numbers must lie between %g and %g", e.Value, -largest, largest)
}

// gather sets a column's first values aside, and then starts from the middle ones.
// A sensor that has just been switched on may read anything.
func (c *column) gather(x float64) {
	const enough = 5
	if c.First, c.value = append(c.First, x), math.NaN(); len(c.First) < enough {
		return
	}
	slices.Sort(c.First)
	low, median, high := c.First[1], c.First[2], c.First[3]
	g := gauge{Rows: 1, Mean: median, Spread: (high - low) / 2, Level: median, Low: low, High: high, Peak: median}
	c.Gauges[rangeGauge], c.First = g, nil
	g.Low, g.High = median, median
	c.Gauges[levelGauge] = g
	for j := range c.Means {
		c.Means[j], c.Variances[j] = median, g.Spread*g.Spread
	}
}

func (s *state) judgeNumbers() {
	excused, moved, furthest := s.excuse()/float64(len(s.Columns)), 0, -1.0
	for k := range s.Columns {
		c := &s.Columns[k]
		if math.IsNaN(c.value) {
			continue
		}
		if d := c.distance(s.from, c.value); d > furthest {
			moved, furthest = k, d
		}
		if s.column = k; s.judgeRepeats(c, c.value) {
			c.value = math.NaN()
		} else {
			s.judgeValue(c, excused)
		}
	}
	// When all columns move to another state together, each one explains the others.
	if len(s.Columns) > 1 && !s.Adrift && (s.Move.Rows > 0 || s.Rows >= settling) {
		expected := 0.0
		for j, belief := range s.Chain.Belief {
			expected += belief * s.Chain.predicted[j]
		}
		s.column = moved
		s.consult(&s.Move, &moveDial, -math.Log(expected))
	}
}

func (s *state) judgeValue(c *column, excused float64) {
	x, g := c.value, &c.Gauges[rangeGauge]
	wakes := g.Spread == 0 && x != g.Mean && g.Rows >= settling
	s.judge(c, rangeGauge, x)
	s.judge(c, levelGauge, x)
	if c.Cycle != nil {
		s.judgeCycle(c, x)
	}
	if g.Rows >= settling {
		s.judgeSurprise(c, c.surprise(&s.Chain)-excused)
		s.judge(c, pullGauge, c.pull)
	}
	// A constant start says nothing of what follows it.
	if wakes && s.learnsModel() {
		c.Gauges, c.value = [columnGauges]gauge{}, math.NaN()
	}
}

// judgeRepeats notices a value that has stuck, once, and says whether it is still stuck. The rows
// of such a stretch say nothing of how much the column usually varies.
func (s *state) judgeRepeats(c *column, x float64) (stuck bool) {
	usual := max(4*c.Longest, 50)
	if x != c.Last {
		if !s.Frozen {
			c.Longest = max(c.Longest*(1-s.forgetting), c.Repeats)
		}
		c.Last, c.Repeats = x, 0
		return false
	}
	c.Repeats++
	if g := &c.Gauges[rangeGauge]; c.Repeats < usual || g.Spread == 0 || g.Rows < warmUp {
		return false
	}
	if c.Repeats < usual+1 {
		s.note(Stuck, stuckScore)
	}
	return true
}

// stuckScore is the score of the row at which a value is found to have stuck.
const stuckScore = 1.5

// learnNumbers gives the row to the states that explain it, or else to a new one.
func (s *state) learnNumbers() {
	hasValue := false
	for k := range s.Columns {
		hasValue = hasValue || !math.IsNaN(s.Columns[k].value)
	}
	switch {
	case !hasValue:
	case s.Options.States > 1 && s.isNovel():
		s.open()
	default:
		s.Chain.count()
		for k := range s.Columns {
			if c := &s.Columns[k]; !math.IsNaN(c.value) {
				c.follow(&s.Chain, c.value)
			}
		}
	}
}

// isNovel tells whether every state is far from the row in some column.
func (s *state) isNovel() bool {
	far := 12 + float64(min(len(s.Columns)-1, 16)) // among more columns, one is sooner far by chance
	for j := range s.Chain.states() {
		near := true
		for k := 0; k < len(s.Columns) && near; k++ {
			c := &s.Columns[k]
			near = math.IsNaN(c.value) || c.distance(j, c.value) <= far
		}
		if near {
			return false
		}
	}
	return true
}
