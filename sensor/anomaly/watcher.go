package anomaly

import (
	"cmp"
	"math"
	"slices"
)

const (
	warmUp       = 150  // rows that a gauge learns from before it is heeded
	settling     = 40   // rows that the model learns from before its signals go to a gauge
	blockRows    = 100  // rows between the chores of fading, splitting and setting the threshold
	highestScore = 1000 // a change in a column that never changed would score without bound
	cyclesKept   = 14   // the least recall, in cycles
)

// A Result is the verdict on one row, from that row and the ones before it.
type Result struct {
	// Score is about 1 where a row begins to be clearly unusual. It is 0 for a missing row and
	// during the first 150.
	Score float64
	Alarm bool
	// Cause and Column say what gave the score. Column counts from 0.
	Cause  Cause
	Column int
	// State is the likeliest state before the row. Expected is the column's usual value in that
	// state or, if the cause is Cycle, at that time. It is NaN for symbols.
	State    int
	Expected float64
}

// A Watcher follows one stream, in constant memory. It is for one goroutine at a time.
type Watcher struct{ state state }

// state is all of a Watcher. What it exports is saved.
type state struct {
	Options Options `json:"options"`
	Frozen  bool    `json:"frozen"` // nothing is learnt

	Chain   chain    `json:"chain"`
	Columns []column `json:"columns"`
	Symbols []symbol `json:"symbols,omitempty"`
	Move    gauge    `json:"move"` // of how unlikely the change of state is
	Tally   tally    `json:"tally"`

	Clock     clock   `json:"clock"`
	Rows      int64   `json:"rows"`
	Adrift    bool    `json:"adrift"` // the last row does not tell the state: it was missing, or long ago
	Threshold float64 `json:"threshold"`
	Hushed    int     `json:"hushed"`     // rows until the next alarm may come
	LastAlarm float64 `json:"last_alarm"` // its score

	index       map[string]int // of Symbols
	allowance   float64        // scales scores down for the chances that many columns have
	calibrating bool           // the gauges learn, and the model does not

	// These last for one row.
	result            Result
	from              int // the likeliest state before it
	column            int // the one being judged
	muted             bool
	phase, forgetting float64
}

// New returns a Watcher that learns as it goes.
func New(o Options) (*Watcher, error) {
	o = o.withDefaults()
	if err := o.check(); err != nil {
		return nil, err
	}
	o.Columns = slices.Clone(o.Columns)
	w := &Watcher{state{Options: o, Columns: make([]column, o.Width)}}
	s := &w.state
	for k := range s.Columns {
		if o.Period > 0 {
			s.Columns[k].Cycle = newCycle(o.Period)
		}
	}
	s.derive()
	s.setThreshold()
	return w, nil
}

// derive works out what is not saved.
func (s *state) derive() {
	s.allowance = math.Pow(float64(s.Options.Width), -usualSlope)
	if s.Options.Symbols {
		s.index = make(map[string]int, len(s.Symbols))
	}
	for i, symbol := range s.Symbols {
		s.index[symbol.Name] = i
	}
}

// Options returns the options in force, with their defaults filled in.
func (w *Watcher) Options() Options {
	o := w.state.Options
	o.Columns = slices.Clone(o.Columns)
	return o
}

// Rows is how many rows have been taken in.
func (w *Watcher) Rows() int64 { return w.state.Rows }

// Threshold is the least score of an alarm, at present.
func (w *Watcher) Threshold() float64 { return w.state.Threshold }

// SetPolicy changes which scores become alarms.
func (w *Watcher) SetPolicy(p Policy) error {
	p.HoldOff = cmp.Or(p.HoldOff, DefaultHoldOff)
	if err := p.check(); err != nil {
		return err
	}
	if s := &w.state; p != s.Options.Policy {
		s.Options.Policy = p
		s.setThreshold()
	}
	return nil
}

// Learn makes a Watcher of a trained model go on learning, as one from [New] does.
func (w *Watcher) Learn() { w.state.Frozen = false }

func (s *state) setThreshold() {
	p := s.Options.Policy
	perRow := p.FalseAlarms
	if p.PerTime {
		perRow *= s.Clock.Step
	}
	if s.Threshold = cmp.Or(p.Threshold, 1); perRow > 0 {
		s.Threshold = min(s.Tally.threshold(perRow*blockRows), highestScore)
	}
}

func (s *state) learnsModel() bool { return !s.Frozen && !s.calibrating }

// begin starts on a row.
func (s *state) begin(time float64) {
	watched, gap := s.Clock.tick(time)
	if gap {
		s.Chain.loseTrack()
		s.Adrift = true
	}
	s.from = likeliest(s.Chain.Belief)
	s.result, s.column = Result{State: s.from, Expected: math.NaN()}, 0
	s.forgetting = 1 / float64(s.Options.Recall)
	period := s.Options.Period
	if period == 0 {
		return
	}
	s.phase = s.Clock.phase(period)
	s.forgetting = min(s.forgetting, s.Clock.Step/period/cyclesKept)
	if !s.learnsModel() {
		return
	}
	before := math.Floor(s.Clock.Cycles)
	if s.Clock.Cycles += min(watched/period, 1); s.Clock.Cycles >= before+1 {
		for k := range s.Columns {
			s.Columns[k].Cycle.turn()
		}
	}
}

// excuse is the part of a row's surprise that comes only of not knowing the state before it.
func (s *state) excuse() float64 {
	if !s.Adrift {
		return 0
	}
	return -math.Log(s.Chain.predicted[likeliest(s.Chain.Belief)])
}

// judge shows a signal to one of a column's gauges.
func (s *state) judge(c *column, gauge int, x float64) { s.consult(&c.Gauges[gauge], &dials[gauge], x) }

func (s *state) judgeSurprise(c *column, surprise float64) {
	s.judge(c, surpriseGauge, surprise)
	s.judge(c, burstGauge, surprise)
	s.judge(c, likelihoodGauge, surprise)
}

func (s *state) consult(g *gauge, d *dial, x float64) {
	score := g.read(d, x) * s.allowance
	if g.isWarm(d) && !s.muted {
		s.note(d.cause, score)
	}
	// A cycle that has been fitted to these very rows would make its gauges too sure of it.
	if s.learnsModel() || s.calibrating && d.cause != Cycle {
		if s.muted && d.rows == 1 { // this is the time to meet the sharp edges of a cycle
			g.Low, g.High = min(g.Low, g.tame(x)), max(g.High, g.tame(x))
		}
		// What comes soon after an alarm belongs to the same event, and should not raise another.
		// A gauge of single rows takes it in only now and then, so that a short burst changes little.
		sameEvent := s.Hushed > 0 && (d.rows > 1 || score >= 1 && s.Hushed%10 == 1)
		g.learn(d, x, s.forgetting, sameEvent || score >= 1 && s.isAlarm(score))
	}
}

// note makes a score the row's, if it is the highest so far.
func (s *state) note(cause Cause, score float64) {
	r := &s.result
	if !(score > r.Score) || r.Score == highestScore {
		return
	}
	r.Score, r.Cause, r.Column = min(score, highestScore), cause, s.column
	switch c := &s.Columns[s.column]; {
	case cause == Cycle:
		r.Expected = c.Cycle.at(s.phase)
	case !s.Options.Symbols:
		r.Expected = c.Means[s.from]
	}
}

func (s *state) isAlarm(score float64) bool {
	return score >= s.Threshold && (s.Hushed == 0 || min(score, highestScore) >= 2*s.LastAlarm)
}

// end finishes a row.
func (s *state) end(informative bool) Result {
	r := &s.result
	if r.Alarm = s.isAlarm(r.Score); r.Alarm {
		s.Hushed, s.LastAlarm = s.Options.HoldOff, r.Score
	}
	s.Hushed, s.Adrift = max(s.Hushed-1, 0), !informative
	s.Rows++
	if !s.Frozen {
		s.Tally.Peak = max(s.Tally.Peak, r.Score)
	}
	if s.Rows%blockRows == 0 && !s.Frozen {
		s.doChores()
	}
	return *r
}

func (s *state) doChores() {
	kept := 1 - blockRows*s.forgetting
	if s.Tally.Peak > 0 {
		const longer = 10 // rare scores take more rows to count
		s.Tally.close(1 - (1-kept)/longer)
	}
	s.setThreshold()
	if s.calibrating {
		return
	}
	s.Chain.fade(kept)
	for _, symbol := range s.Symbols {
		symbol.fade(kept)
	}
	if !s.Options.Symbols {
		s.split()
	}
}
