package cli

import (
	"cmp"
	"errors"
	"math"
	"strconv"

	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/table"
)

// A watchedTable is a table with the settings of its watchers.
type watchedTable struct {
	*table.Reader
	flags   *watchFlags
	options anomaly.Options
	// seconds is what the clock's numbers are multiplied by. NaN sets them aside.
	seconds float64
}

// read streams a table, for watchers like an earlier one or else like the model, if there is either.
func (f *watchFlags) read(path string, earlier *anomaly.Watcher, use func(*watchedTable, *table.Rows) error) error {
	if earlier == nil && f.model != nil {
		earlier = f.model.NewWatcher()
	}
	var want table.Shape
	o := f.options
	if earlier != nil {
		o = earlier.Options()
		want = table.Shape{Kind: table.Numbers, Names: o.Columns, Width: o.Width}
	}
	if o.Symbols {
		want = table.Shape{Kind: table.Symbols, Names: o.Columns}
	}
	want.Sequence = o.Sequence
	return f.in.read(path, want, func(r *table.Reader) error {
		first, err := r.Next()
		if err != nil {
			return err
		}
		t := &watchedTable{Reader: r, flags: f, options: o, seconds: secondsPerTick(r, first)}
		if earlier == nil {
			err = t.settleOptions(first)
		} else {
			err = t.matchClock(earlier)
		}
		if err != nil {
			return err
		}
		if f.options.PerTime && !(t.options.Dated && t.seconds > 0) {
			return wrongCall("a budget by time needs a column of dates, in any training too; give one by rows, such as --false-alarms 1/5000")
		}
		t.seconds = cmp.Or(t.seconds, 1)
		return use(t, first)
	})
}

// secondsPerTick recognises dates, and counts since 1970. Otherwise it is 0.
func secondsPerTick(r *table.Reader, first *table.Rows) float64 {
	if r.HasDates() {
		return 1
	}
	if first.Clock == nil {
		return 0
	}
	return table.EpochUnit(first.Clock[0])
}

func (t *watchedTable) settleOptions(first *table.Rows) error {
	o := &t.options
	o.Width, o.Columns, o.Symbols, o.Dated = t.Width(), t.Columns(), t.Kind() == table.Symbols, t.seconds > 0
	o.Sequence = t.SequenceColumn()
	switch period := t.flags.period; {
	case period == nil && o.Dated:
		o.Period = anomaly.Day
	case period == nil && first.Clock != nil && !o.Symbols:
		warn(t.ErrorAt(0, -1, errors.New("the times are not dates, so no cycle is followed; --period gives its length in their unit")).Error())
	case period == nil || period.length == 0:
	case o.Symbols:
		return wrongCall("--period is for numbers, not symbols")
	case period.isSeconds && !o.Dated:
		return wrongCall("--period is a time, but the table has no dates; name their column with --time, or give a number of rows")
	case !period.isSeconds && o.Dated:
		return wrongCall("the table has dates, so give --period as a time, such as day, week or 8h")
	default:
		o.Period = period.length
	}
	if _, err := anomaly.New(*o); err != nil {
		return t.ErrorAt(0, -1, err)
	}
	return nil
}

// matchClock sets aside times that are not of the kind that an earlier watcher knows.
func (t *watchedTable) matchClock(earlier *anomaly.Watcher) error {
	if t.options.Dated == (t.seconds > 0) {
		return nil
	}
	if t.seconds = math.NaN(); t.options.Dated && earlier.Cyclic() != nil {
		return t.ErrorAt(0, -1, errors.New("the model follows a cycle by the date and time, and the table has none; --time names their column"))
	}
	return nil
}

func (t *watchedTable) newWatcher() (*anomaly.Watcher, error) {
	if t.flags.model == nil {
		w, err := anomaly.New(t.options)
		if err != nil {
			return nil, err
		}
		return w, t.flags.adjust(w)
	}
	w := t.flags.model.NewWatcher()
	return w, t.flags.adjust(w)
}

// adjust lets the flags that were given override what a watcher came with.
func (f *watchFlags) adjust(w *anomaly.Watcher) error {
	policy, given := w.Options().Policy, f.options.Policy
	if given.HoldOff = cmp.Or(given.HoldOff, policy.HoldOff); given.Threshold > 0 || given.FalseAlarms > 0 {
		policy = given
	}
	if policy.HoldOff = given.HoldOff; f.learn {
		w.Learn()
	}
	return w.SetPolicy(policy)
}

func (t *watchedTable) time(rows *table.Rows, row int) float64 {
	if rows.Clock == nil {
		return math.NaN()
	}
	return rows.Clock[row] * t.seconds
}

// lineInFile is the line that a message would name. Rows.Line counts through all the files of a folder.
func (t *watchedTable) lineInFile(rows *table.Rows, row int) int {
	place, _ := errors.AsType[*table.Error](t.ErrorAt(rows.Line(row), -1, nil))
	return place.Line
}

func (t *watchedTable) symbol(rows *table.Rows, row int) string {
	if code := rows.Symbols[row]; code != table.Missing {
		return t.Symbols()[code]
	}
	return ""
}

func (t *watchedTable) update(w *anomaly.Watcher, rows *table.Rows, row int) (anomaly.Result, error) {
	if rows.Symbols != nil {
		return w.UpdateSymbol(t.time(rows, row), t.symbol(rows, row))
	}
	width := t.options.Width
	result, err := w.Update(t.time(rows, row), rows.Values[row*width:][:width]...)
	if err == nil {
		return result, nil
	}
	column := -1
	if e, ok := errors.AsType[*anomaly.ValueError](err); ok {
		column = e.Column
	}
	return result, t.ErrorAt(rows.Line(row), column, err)
}

// blocks visits the first rows, which have been read, and then the rest.
func (t *watchedTable) blocks(first *table.Rows, visit func(*table.Rows) error) error {
	if err := visit(first); err != nil {
		return err
	}
	return eachBlock(t.Reader, visit)
}

func watchedNames(o anomaly.Options) []string {
	names := o.Columns
	for k := len(names); k < o.Width; k++ {
		names = append(names, "column"+strconv.Itoa(k+1))
	}
	return names
}
