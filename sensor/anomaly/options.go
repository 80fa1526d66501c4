package anomaly

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Limits.
const (
	maxColumns = 1000
	maxStates  = 64
	maxSymbols = 256 // beyond so many, a new symbol takes the place of the rarest
)

// The defaults of [Options].
const (
	DefaultStates       = 8
	DefaultSymbolStates = 32
	DefaultRecall       = 20_000
	DefaultHoldOff      = 100
)

// Day is the Period of a daily cycle, if times are in seconds.
const Day = 24 * 60 * 60

// Options says what a stream holds, and how to watch it. The zero value is for one column of numbers.
type Options struct {
	Width   int      `json:"width"`             // numbers in a row; by default one, or one for each of Columns
	Columns []string `json:"columns,omitempty"` // their names, which are optional
	Symbols bool     `json:"symbols,omitempty"` // a row is one symbol
	// Sequence records the column that tells streams apart, for whoever feeds the Watcher later.
	Sequence string `json:"sequence,omitempty"`

	// States is the most states that the model may have.
	States int `json:"states"`
	// Period is the length of a cycle that numbers may follow, in the unit of the rows' times, or 0.
	Period float64 `json:"period,omitempty"`
	// Dated records that times are seconds since 1970, for whoever feeds the Watcher later.
	Dated bool `json:"dated,omitempty"`
	// Recall is about how many rows are remembered. With a Period it is at least 14 cycles.
	Recall int `json:"recall"`

	Policy
}

// Policy says which scores become alarms.
type Policy struct {
	// Threshold is the least score of an alarm. The default is 1.
	Threshold float64 `json:"threshold,omitempty"`
	// FalseAlarms, if not 0, sets the threshold so that the scores that have been learnt from
	// would give about so many alarms per row, or per unit of time if PerTime is set.
	FalseAlarms float64 `json:"false_alarms,omitempty"`
	PerTime     bool    `json:"per_time,omitempty"`
	// HoldOff is how many rows pass from one alarm to the next, unless the score doubles.
	HoldOff int `json:"hold_off"`
}

func (o Options) withDefaults() Options {
	o.Width = cmp.Or(o.Width, len(o.Columns), 1)
	if o.Symbols {
		o.States, o.Period = cmp.Or(o.States, DefaultSymbolStates), 0
	}
	o.States, o.Recall = cmp.Or(o.States, DefaultStates), cmp.Or(o.Recall, DefaultRecall)
	o.HoldOff = cmp.Or(o.HoldOff, DefaultHoldOff)
	return o
}

func (o Options) check() error {
	switch {
	case o.Width < 1 || o.Width > maxColumns:
		return fmt.Errorf("a row has %d columns, and must have from 1 to %d", o.Width, maxColumns)
	case o.Columns != nil && len(o.Columns) != o.Width:
		return fmt.Errorf("there are %d names for %d columns", len(o.Columns), o.Width)
	case o.Symbols && (o.Width > 1 || o.Period != 0):
		return errors.New("symbols come in one column, and have no period")
	case o.States < 1 || o.States > maxStates:
		return fmt.Errorf("states must be from 1 to %d", maxStates)
	case o.Recall < 2*warmUp:
		return fmt.Errorf("recall must be at least %d rows", 2*warmUp)
	case !isAmount(o.Period):
		return errors.New("the period must be a number from 0 up")
	}
	return o.Policy.check()
}

func (p Policy) check() error {
	switch {
	case !isAmount(p.Threshold) || !isAmount(p.FalseAlarms) || p.HoldOff < 1:
		return errors.New("the threshold, the false alarms and the hold-off must not be negative")
	case p.Threshold > 0 && p.FalseAlarms > 0:
		return errors.New("give a threshold or a budget of false alarms, not both")
	}
	return nil
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }
